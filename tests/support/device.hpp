#pragma once

#include <memory>
#include <string>

#include "gp/regressor.hpp"

// A test body runs on the device that GPSCOPE_TEST_DEVICE names: cpu (the default), gpu, or simulated.
// Cases tagged [solver] run on all three, and those tagged [model] on the first two, [.int8] and [.team] on
// the last two, and [.cuda] on a real GPU alone.

namespace gpscope::test {

std::string deviceUnderTest();
std::unique_ptr<Backend> openBackend(const BackendOptions& options = {});
RunOptions runOptions(const TileChoice& tiles = {});

}  // namespace gpscope::test
