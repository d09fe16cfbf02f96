#include <filesystem>
#include <utility>

#include "app/commands.hpp"
#include "app/output.hpp"
#include "app/shared_options.hpp"
#include "core/errors.hpp"
#include "ui/launch.hpp"

namespace gpscope::app {
namespace {

class WindowCommand : public Command {
 public:
  void declare(const Options& options) override {
    options.argument("FILE", "Data or a project to open in the window", launch_.path,
                     Options::Presence::optional);
    options.value({"--screenshot", "OUT.png", "Save the window once it has a result, and exit"},
                  launch_.screenshot);
    data_.declare(options);
    model_.declare(options);
    declareRunOptions(options, launch_.run);
  }

  void run() override {
    if (launch_.path.empty() && data_.anyGiven()) throw InputError("Data options need a FILE to apply to.");
    requireSeparate({launch_.path, data_.targetsPath()}, {launch_.screenshot});
    launch_.inputPaths = {data_.targetsPath()};
    requireExtensionOfFormat(launch_.screenshot, "png");
    const OptimiserOptions& optimiser = model_.optimiser();
    if (model_.namesOptimiser()) launch_.optimiser = optimiser;
    std::error_code ignored;
    if (launch_.path == kStandardStream || std::filesystem::is_fifo(launch_.path, ignored))
      launch_.source = Source(std::exchange(launch_.path, {})).rereadable();
    if (!launch_.path.empty()) launch_.source = Source(launch_.path);
    launch_.read = [&](const ProgressObserver& onProgress) {
      return data_.open(*launch_.source, optimiser.seed, onProgress);
    };
    launch_.adjustModel = [&](Model model) { return model_.appliedTo(std::move(model)); };
    ui::runWindow(launch_);
  }

 private:
  ui::Launch launch_;
  DataArguments data_;
  ModelArguments model_;
};

}  // namespace

NamedCommand windowCommand() {
  return {"", "Exact Gaussian-process regression. Without a command, this opens the window.",
          std::make_unique<WindowCommand>()};
}

}  // namespace gpscope::app
