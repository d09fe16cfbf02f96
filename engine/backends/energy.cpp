#include "backends/energy.hpp"

#include <dlfcn.h>

#include <fstream>
#include <set>

namespace gpscope {
namespace {

namespace fs = std::filesystem;

template <class Value>
std::optional<Value> valueIn(const fs::path& path) {
  Value value{};
  return std::ifstream(path) >> value ? std::optional(value) : std::nullopt;
}

std::optional<double> joulesIn(const fs::path& path) {
  const std::optional microjoules = valueIn<double>(path);
  return microjoules ? std::optional(*microjoules / 1e6) : std::nullopt;
}

/// NVML comes with the driver. Each of its functions returns 0 for success.
template <class... Arguments>
bool callNvml(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

std::optional<double> joulesOfCard(const std::string& busId) {
  static const bool isStarted = callNvml("nvmlInit_v2");
  void* card = nullptr;
  unsigned long long millijoules = 0;
  const bool isRead = isStarted && callNvml("nvmlDeviceGetHandleByPciBusId_v2", busId.c_str(), &card) &&
                      callNvml("nvmlDeviceGetTotalEnergyConsumption", card, &millijoules);
  return isRead ? std::optional(static_cast<double>(millijoules) / 1e3) : std::nullopt;
}

std::vector<EnergyCounter> ifAllReadable(std::vector<EnergyCounter> counters) {
  if (std::ranges::any_of(counters, [](const EnergyCounter& each) { return !each.joules(); }))
    counters.clear();
  return counters;
}

}  // namespace

std::vector<EnergyCounter> processorCounters(const fs::path& powercap) {
  std::vector<EnergyCounter> counters;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(powercap, absent)) {
    const fs::path& zone = entry.path();
    // The other zones are parts of a package, or the same package by another route.
    if (zone.filename().string().starts_with("intel-rapl:") &&
        valueIn<std::string>(zone / "name").value_or("").starts_with("package"))
      counters.push_back({[zone] { return joulesIn(zone / "energy_uj"); },
                          joulesIn(zone / "max_energy_range_uj").value_or(0)});
  }
  return ifAllReadable(std::move(counters));
}

std::vector<EnergyCounter> countersOf(const DeviceChoice& device) {
  std::vector<EnergyCounter> counters;
  if (device.kind != DeviceChoice::Kind::gpu) {
    counters = processorCounters();
    if (counters.empty() || !device.needsGpu()) return counters;
  }
  for (const int card : std::set(device.gpus.begin(), device.gpus.end()))
    counters.push_back({[busId = requireGpu(card).busId] { return joulesOfCard(busId); }});
  return ifAllReadable(std::move(counters));
}

void EnergyMeter::start() {
  atStart_.clear();
  for (const EnergyCounter& counter : counters_) atStart_.push_back(counter.joules());
}

std::optional<double> EnergyMeter::joulesEach(Index runs) const {
  std::optional<double> total;
  for (std::size_t i = 0; const std::optional<double>& before : atStart_) {
    const auto& [read, wrapsAt] = counters_[i++];
    const std::optional<double> now = read();
    if (!before || !now) return std::nullopt;
    const double used = *now - *before + (*now < *before ? wrapsAt : 0);
    if (used <= 0) return std::nullopt;
    total = total.value_or(0) + used / static_cast<double>(runs);
  }
  return total;
}

}  // namespace gpscope
