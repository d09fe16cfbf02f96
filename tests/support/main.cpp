#include <fmt/format.h>

#include <filesystem>

#include "support/catch_runner.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

int main(int argc, char** argv) {
  using namespace gpscope;
  if (test::deviceUnderTest().starts_with("gpu") && surveyGpus().gpus.empty()) {
    fmt::print("Skipped: {}.\n", surveyGpus().whyNone);
    return kSkippedStatus;
  }
  if (argc > 1 && argv[1] == std::string_view("[published]") &&
      !std::filesystem::exists(test::publishedFile(""))) {
    fmt::print("Skipped: set GPSCOPE_TEST_DATA to the folder of published data sets.\n");
    return kSkippedStatus;
  }
  return runTests(argc, argv);
}
