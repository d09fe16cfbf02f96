#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backends/probe_rig.hpp"
#include "runtime/backend.hpp"

namespace gpscope {

struct GpuInfo {
  std::string name;
  std::size_t memoryBytes = 0;
  int capabilityMajor = 0;
  int capabilityMinor = 0;
  double flopsPerSecond = 0;  ///< in double precision
  std::string busId{};        ///< by which the driver knows it, however CUDA numbers the cards

  bool operator==(const GpuInfo&) const = default;
};

struct GpuSurvey {
  std::vector<GpuInfo> gpus;
  std::string whyNone;      ///< a clause that completes "No GPU is available: "
  std::string libraries{};  ///< with their versions
};

/// What the CUDA module exports, through `extern "C" const GpuModule* gpscopeGpuModule()`.
/// It is loaded at run time, so that one build starts everywhere and a CPU run never loads cuBLAS.
class GpuModule {
 public:
  GpuModule() = default;
  GpuModule(const GpuModule&) = delete;
  GpuModule& operator=(const GpuModule&) = delete;
  virtual ~GpuModule() = default;

  virtual GpuSurvey survey() const = 0;
  virtual std::unique_ptr<Backend> open(int device, const BackendOptions& options) const = 0;
  virtual void enablePeerAccess(int device, int peer) const = 0;
  virtual std::unique_ptr<ProbeRig> makeRig(int device, const ProbeSetting& setting,
                                            std::span<const double> x, std::span<const double> y) const = 0;
};

}  // namespace gpscope
