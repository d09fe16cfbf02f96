#include "support/catch_runner.hpp"

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

namespace {

bool hasSkipped = false;

}  // namespace

void skipTest(std::string_view reason) {
  hasSkipped = true;
  WARN("Skipped: " << reason);
  SUCCEED();
}

int runTests(int argc, char** argv) {
  // The user's own tuning must not decide what is tested.
  setenv("XDG_CACHE_HOME", "/nonexistent", 1);  // NOLINT(concurrency-mt-unsafe): there is one thread so far
  if (Catch::Session().run(argc, argv) != 0) return 1;
  return hasSkipped ? kSkippedStatus : 0;
}
