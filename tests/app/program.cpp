#include "app/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "import/reader.hpp"

namespace gpscope::test {
namespace {

const std::string& outputOf(const Exit& exit) {
  if (exit.status != 0) throw std::runtime_error("gpscope failed: " + exit.err);
  return exit.out;
}

std::string programUnderTest() {
  if (const char* named = secure_getenv("GPSCOPE_TEST_PROGRAM")) return named;
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("gpscope");
}

}  // namespace

nlohmann::json Exit::json() const { return nlohmann::json::parse(outputOf(*this)); }
Table Exit::table() const { return parseTable(outputOf(*this), "the output"); }

Program::Program(const ScratchFolder& folder, const Arguments& arguments, const Arguments& launcher) {
  const std::string program = programUnderTest();
  Arguments words{"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-C", folder.path()};
  words.append_range(launcher);
  words.push_back(program);
  words.append_range(arguments);
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams_.write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams_.write("err", "").c_str(), O_WRONLY, 0);
  const int failure = posix_spawnp(&process_, "env", &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), program);
}

void Program::interrupt() const { kill(process_, SIGINT); }

Exit Program::wait() const {
  int status = 0;
  waitpid(process_, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), readFile(streams_.path("out")),
          readFile(streams_.path("err"))};
}

std::vector<double> valuesOf(const Table& table, std::string_view column) {
  return table.columns[table.resolve(column)].values;
}

}  // namespace gpscope::test
