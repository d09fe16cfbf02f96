#include "backends/devices.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <oneapi/tbb/version.h>

#include <atomic>
#include <filesystem>
#include <ranges>

#include "backends/cpu/cpu_backend.hpp"
#include "backends/cpu/cpu_probes.hpp"
#include "core/errors.hpp"
#include "core/host_memory.hpp"
#include "core/modules.hpp"
#include "core/text.hpp"
#include "runtime/team.hpp"

namespace gpscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostCards = 16;

std::atomic<bool> anyGpuOpened = false;

struct LoadedModule {
  const GpuModule* module = nullptr;
  GpuSurvey survey;
};

/// Returns why the NVIDIA driver cannot run the CUDA module, unless it can.
std::optional<std::string> findDriverProblem() {
  constexpr int kMinCudaVersion = 13'000;
  void* driver = dlopen("libcuda.so.1", RTLD_LAZY);
  const auto getVersion =
      reinterpret_cast<int (*)(int*)>(driver != nullptr ? dlsym(driver, "cuDriverGetVersion") : nullptr);
  int version = 0;
  if (getVersion == nullptr || getVersion(&version) != 0) return "no NVIDIA driver (580 or later)";
  if (version >= kMinCudaVersion) return std::nullopt;
  return fmt::format("the NVIDIA driver supports only CUDA {}.{}; CUDA 13 needs driver 580 or later",
                     version / 1000, version % 1000 / 10);
}

LoadedModule loadModule() {
  const auto unavailable = [](std::string why) { return LoadedModule{nullptr, {{}, std::move(why)}}; };
  if (std::optional<std::string> problem = findDriverProblem()) return unavailable(std::move(*problem));
  const fs::path path = findModule("gpscope-cuda.so");
  if (path.empty()) {
    return unavailable(
        "GPScope was built without CUDA. Install CUDA 13, run cmake --preset default, and build again");
  }
  void* library = dlopen(path.c_str(), RTLD_NOW);
  void* entry = library != nullptr ? dlsym(library, "gpscopeGpuModule") : nullptr;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps this message for each thread
  if (entry == nullptr) return unavailable(fmt::format("the CUDA module does not load ({})", dlerror()));
  const GpuModule* module = reinterpret_cast<const GpuModule* (*)()>(entry)();
  try {
    return {module, module->survey()};
  } catch (const ComputeError& error) {
    return unavailable(error.what());
  }
}

const LoadedModule& loadedModule() {
  static const LoadedModule loaded = loadModule();
  return loaded;
}

const GpuModule& moduleFor(int index) {
  const auto& [gpus, whyNone, libraries] = surveyGpus();
  if (gpus.empty()) throw InputError(fmt::format("No GPU is available: {}.", whyNone));
  if (index >= std::ssize(gpus)) {
    throw InputError(
        fmt::format("There is no gpu:{}: this machine has {}.", index, countOf(std::ssize(gpus), "GPU")));
  }
  return *loadedModule().module;
}

/// Empty unless it is a list of numbers.
std::vector<int> parseCards(std::string_view list) {
  std::vector<int> cards;
  for (const auto item : std::views::split(list, ',')) {
    const Index index = parseInteger({item.begin(), item.end()}).value_or(-1);
    if (index < 0 || index >= 1024) return {};
    cards.push_back(static_cast<int>(index));
  }
  return cards;
}

}  // namespace

DeviceChoice parseDevice(std::string_view text) {
  using Kind = DeviceChoice::Kind;
  if (text == "auto") return {Kind::automatic};
  if (text == "cpu") return {Kind::cpu};
  const std::string_view word = text.substr(0, text.find(':'));
  DeviceChoice device{word == "hybrid" ? Kind::hybrid : Kind::gpu};
  if (word != text) device.gpus = parseCards(text.substr(word.size() + 1));
  if ((word != "gpu" && word != "hybrid") || device.gpus.empty()) {
    throw InputError(fmt::format(
        "{} is not a device. Use auto, cpu, gpu, hybrid, or cards such as gpu:1 or gpu:0,1.", quote(text)));
  }
  if (device.gpus.size() > kMostCards) throw InputError(fmt::format("The limit is {} cards.", kMostCards));
  return device;
}

std::string toString(const DeviceChoice& device) {
  using Kind = DeviceChoice::Kind;
  if (!device.needsGpu()) return device.kind == Kind::cpu ? "cpu" : "auto";
  return nameOfTeam(device.gpus, device.kind == Kind::hybrid);
}

const GpuSurvey& surveyGpus() { return loadedModule().survey; }

std::unique_ptr<Backend> openGpu(int index, const BackendOptions& options) {
  std::unique_ptr<Backend> backend = moduleFor(index).open(index, options);
  anyGpuOpened = true;
  return backend;
}

std::vector<std::unique_ptr<Backend>> openGpus(std::span<const int> indices, const BackendOptions& options) {
  std::vector<std::unique_ptr<Backend>> backends;
  for (const int index : indices) {
    Backend& backend = *backends.emplace_back(openGpu(index, options));
    if (const auto sharers = std::ranges::count(indices, index); sharers > 1) backend.keepToShare(sharers);
  }
  for (const auto [index, peer] : std::views::cartesian_product(indices, indices))
    moduleFor(index).enablePeerAccess(index, peer);
  return backends;
}

bool hasOpenedGpu() { return anyGpuOpened; }

const GpuInfo& requireGpu(int index) {
  moduleFor(index);
  return surveyGpus().gpus[index];
}

std::unique_ptr<Backend> openDevice(DeviceId device, const BackendOptions& options) {
  return device.isGpu() ? openGpu(device.gpu, options) : std::make_unique<CpuBackend>(options);
}

std::unique_ptr<ProbeRig> makeRig(DeviceId device, const ProbeSetting& setting, std::span<const double> x,
                                  std::span<const double> y) {
  return device.isGpu() ? moduleFor(device.gpu).makeRig(device.gpu, setting, x, y)
                        : makeCpuRig(setting, x, y);
}

std::string describeLibraries() {
  const auto& [gpus, whyNone, libraries] = surveyGpus();
  return fmt::format("oneTBB {}\n{}\n{}", TBB_runtime_version(), CpuBackend::libraries(),
                     gpus.empty() ? "CUDA is not in use: " + whyNone : libraries);
}

std::vector<DeviceInfo> listDevices() {
  std::vector<DeviceInfo> devices{
      {{},
       CpuBackend::processorName(),
       totalHostMemory(),
       countOf(CpuBackend::defaultThreads(), "thread") + "; " + CpuBackend::libraries()}};
  for (int index = 0; const GpuInfo& gpu : surveyGpus().gpus) {
    devices.push_back({{index++},
                       gpu.name,
                       gpu.memoryBytes,
                       fmt::format("compute capability {}.{}", gpu.capabilityMajor, gpu.capabilityMinor)});
  }
  return devices;
}

}  // namespace gpscope
