#include <fmt/format.h>

#include <array>

#include "app/commands.hpp"
#include "app/interrupts.hpp"
#include "backends/devices.hpp"
#include "core/errors.hpp"
#include "ui/launch.hpp"

namespace gpscope::app {
namespace {

enum ExitStatus { kDone = 0, kFailed = 1, kBadInput = 2 };

std::string version() {
  return fmt::format("GPScope {}\nQt {}\n{}", GPSCOPE_VERSION, ui::qtVersion(), describeLibraries());
}

void run(int argc, char** argv) {
  installInterruptHandler();
  const std::array commands{windowCommand(),  inspectCommand(), fitCommand(),     predictCommand(),
                            plotCommand(),    suggestCommand(), compareCommand(), benchCommand(),
                            devicesCommand(), tuneCommand(),    generateCommand()};
  if (Command* command = parseCommandLine(argc, argv, commands, version)) command->run();
}

int fail(ExitStatus status, const char* message) {
  std::fprintf(stderr, "gpscope: %s\n", message);
  return status;
}

}  // namespace
}  // namespace gpscope::app

int main(int argc, char** argv) {
  using namespace gpscope::app;
  try {
    run(argc, argv);
    return kDone;
  } catch (const gpscope::InputError& error) {
    return fail(kBadInput, error.what());
  } catch (const std::bad_alloc&) {
    return fail(kFailed, "The system ran out of memory.");
  } catch (const std::exception& error) {
    return fail(kFailed, error.what());
  }
}
