#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "backends/gpu_module.hpp"

namespace gpscope {

struct DeviceChoice {
  enum class Kind { automatic, cpu, gpu, hybrid };

  Kind kind = Kind::automatic;
  std::vector<int> gpus{0};  ///< a card that is named twice counts as two, with half of its memory each

  bool needsGpu() const { return kind == Kind::gpu || kind == Kind::hybrid; }
  bool isTeam() const { return kind == Kind::hybrid || gpus.size() > 1; }
  bool operator==(const DeviceChoice&) const = default;
};

/// `auto`, `cpu`, `gpu` or `hybrid`; the last two may name cards, as in `gpu:0,1`. Throws InputError.
DeviceChoice parseDevice(std::string_view text);
std::string toString(const DeviceChoice& device);

/// The first call loads the CUDA module, which can take a second. Any thread may call it.
const GpuSurvey& surveyGpus();

// These throw InputError, with the reason, if that card is not there.
const GpuInfo& requireGpu(int index);
std::unique_ptr<Backend> openGpu(int index, const BackendOptions& options = {});
/// The options hold for each.
std::vector<std::unique_ptr<Backend>> openGpus(std::span<const int> indices, const BackendOptions& options);

/// Likewise, for any device.
std::unique_ptr<Backend> openDevice(DeviceId device, const BackendOptions& options = {});
std::unique_ptr<ProbeRig> makeRig(DeviceId device, const ProbeSetting& setting, std::span<const double> x,
                                  std::span<const double> y);

/// Whether this process has paid for starting CUDA.
bool hasOpenedGpu();

struct DeviceInfo {
  DeviceId id;
  std::string name;
  std::size_t memoryBytes = 0;
  std::string details;
};

/// A line each for the scheduler, the CPU's kernels and CUDA, as they were loaded.
std::string describeLibraries();

/// The CPU, and then each GPU.
std::vector<DeviceInfo> listDevices();

}  // namespace gpscope
