// The program as a Unix process: standard streams, signals, limits and its environment.

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "app/program.hpp"
#include "core/files.hpp"
#include "support/catch.hpp"

namespace gpscope::test {
namespace {

/// A directory with data.csv and model.gpscope.
struct FittedDirectory {
  FittedDirectory() {
    REQUIRE(runScript("gpscope generate sine --n 2000 --out data.csv && "
                      "gpscope fit data.csv --optimizer none --save model.gpscope")
                .status == 0);
  }

  /// Runs a shell script, in which `gpscope` is the program under test.
  Exit runScript(const std::string& script) const {
    return Program(directory, {}, {"sh", "-c", R"(gpscope() { "$0" "$@"; }; )" + script}).wait();
  }

  ScratchFolder directory;
};

}  // namespace

TEST_CASE_METHOD(FittedDirectory, "Output to /dev/stdout is appended where standard output is") {
  const Exit exit =
      runScript("echo earlier >log && gpscope generate sine --n 3 --out /dev/stdout >>log; cat log");
  CHECK(exit.out == "earlier\n" + runScript("gpscope generate sine --n 3").out);
}

TEST_CASE_METHOD(FittedDirectory, "A dash is standard input or output, for tables, projects and figures") {
  const std::string expected = runScript("gpscope predict model.gpscope data.csv").out;
  CHECK(
      runScript("cat data.csv | gpscope fit - --optimizer none --save - | gpscope predict - data.csv --out -")
          .out == expected);
  CHECK(runScript("gpscope fit data.csv --optimizer none --save /dev/stdout | gpscope predict - data.csv")
            .out == expected);
  CHECK(runScript("gpscope predict model.gpscope - <data.csv").out == expected);
  CHECK(runScript("cat model.gpscope | gpscope fit /dev/stdin --optimizer none --json").json()["rows"] ==
        2000);
  CHECK(runScript("gpscope plot model.gpscope --out - --format pdf").out.starts_with("%PDF"));
  CHECK(runScript("cat model.gpscope | gpscope - --screenshot -").out.starts_with("\x89PNG"));
  CHECK_THAT(runScript("gpscope predict - - </dev/null").err, mentions("Only one input"));
  CHECK_THAT(runScript("gpscope fit data.csv --save - --json").err, mentions("Two outputs"));
  CHECK(directory.names() == std::vector<std::string>{"data.csv", "model.gpscope"});
}

TEST_CASE_METHOD(FittedDirectory, "A screenshot does not replace the window's input") {
  const std::string before = readFile(directory.path("data.csv"));
  const Exit exit = runScript("gpscope data.csv --screenshot ./data.csv");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, mentions("would be overwritten"));
  CHECK(readFile(directory.path("data.csv")) == before);
}

TEST_CASE_METHOD(FittedDirectory, "Ctrl-C ends a command that is blocked on a full pipe") {
  REQUIRE(mkfifo(directory.path("fifo").c_str(), 0600) == 0);
  pollfd reader{open(directory.path("fifo").c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), POLLIN, 0};
  const Program program(directory, {"predict", "model.gpscope", "data.csv", "--out", "fifo"});
  REQUIRE(poll(&reader, 1, -1) == 1);
  program.interrupt();
  CHECK(program.wait().status == 130);
  close(reader.fd);
}

TEST_CASE_METHOD(FittedDirectory, "A range of excluded rows is checked before it is expanded") {
  const Exit exit = runScript("gpscope fit data.csv --exclude 1-2000000000");
  CHECK_THAT(exit.err, mentions("no row 2000000000 to exclude: data.csv has 2,000 rows"));
  CHECK(runScript("gpscope fit data.csv --optimizer none --exclude 5-20,1-10,8 --json").json()["rows"] ==
        1980);
}

TEST_CASE_METHOD(FittedDirectory, "OMP_NUM_THREADS limits the default thread count") {
  CHECK_THAT(runScript("export OMP_NUM_THREADS=1,4; gpscope devices").out, mentions("; 1 thread;"));
}

TEST_CASE_METHOD(FittedDirectory, "An outdated NVIDIA driver is reported with the version that is needed") {
  const Exit exit =
      runScript(R"(export LD_LIBRARY_PATH="${0%/*}/outdated-driver"; gpscope fit data.csv --device gpu)");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, mentions("supports only CUDA 12.4; CUDA 13 needs driver 580 or later"));
}

}  // namespace gpscope::test
