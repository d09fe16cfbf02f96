#include "support/device.hpp"

#include <cstdlib>

#include "support/simulated_gpu.hpp"

namespace gpscope::test {

std::string deviceUnderTest() {
  const char* name = secure_getenv("GPSCOPE_TEST_DEVICE");
  return name != nullptr ? name : "cpu";
}

std::unique_ptr<Backend> openBackend(const BackendOptions& options) {
  if (deviceUnderTest() == "simulated") return std::make_unique<SimulatedGpu>(options);
  if (deviceUnderTest() == "cpu") return std::make_unique<CpuBackend>(options);
  return openGpu(parseDevice(deviceUnderTest()).gpus.front(), options);
}

RunOptions runOptions(const TileChoice& tiles) { return {parseDevice(deviceUnderTest()), tiles}; }

}  // namespace gpscope::test
