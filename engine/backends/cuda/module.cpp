#include "backends/cuda/cuda_backend.hpp"
#include "backends/cuda/cuda_probes.hpp"
#include "backends/gpu_module.hpp"

namespace gpscope::cuda {
namespace {

std::string versionOf(auto getProperty) {
  int major = 0;
  int minor = 0;
  check(getProperty(MAJOR_VERSION, &major));
  check(getProperty(MINOR_VERSION, &minor));
  return std::to_string(major) + "." + std::to_string(minor);
}

std::string libraryVersions() {
  return "CUDA " + std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION % 1000 / 10) +
         ", cuBLAS " + versionOf(cublasGetProperty) + ", cuSOLVER " + versionOf(cusolverGetProperty);
}

class CudaModule : public GpuModule {
 public:
  GpuSurvey survey() const override {
    int count = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
      return {{}, std::string("CUDA reports: ") + cudaGetErrorString(status)};
    }
    GpuSurvey survey{{}, {}, libraryVersions()};
    for (int device = 0; device < count; ++device) {
      cudaDeviceProp properties{};
      check(cudaGetDeviceProperties(&properties, device));
      std::array<char, 32> busId{};
      check(cudaDeviceGetPCIBusId(busId.data(), busId.size(), device));
      survey.gpus.push_back({properties.name, properties.totalGlobalMem, properties.major, properties.minor,
                             doublePrecisionRate(device), busId.data()});
    }
    return survey;
  }

  std::unique_ptr<Backend> open(int device, const BackendOptions& options) const override {
    return std::make_unique<CudaBackend>(device, options);
  }

  void enablePeerAccess(int device, int peer) const override { cuda::enablePeerAccess(device, peer); }

  std::unique_ptr<ProbeRig> makeRig(int device, const ProbeSetting& setting, std::span<const double> x,
                                    std::span<const double> y) const override {
    return cuda::makeRig(device, setting, x, y);
  }
};

}  // namespace
}  // namespace gpscope::cuda

extern "C" [[gnu::visibility("default")]] const gpscope::GpuModule* gpscopeGpuModule() {
  static const gpscope::cuda::CudaModule module;
  return &module;
}
