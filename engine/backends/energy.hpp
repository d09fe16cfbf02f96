#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "backends/devices.hpp"
#include "core/index.hpp"
#include "core/stopwatch.hpp"

namespace gpscope {

/// What a device has used since some moment, whoever was using it.
struct EnergyCounter {
  std::function<std::optional<double>()> joules;
  double wrapsAt = 0;  ///< if it starts again from 0
};

/// One for each processor package, by RAPL. None unless all can be read, which usually takes root's leave.
std::vector<EnergyCounter> processorCounters(const std::filesystem::path& powercap = "/sys/class/powercap");

/// Those of all that a named device computes on, or none if one is missing. A card's is NVML's.
std::vector<EnergyCounter> countersOf(const DeviceChoice& device);

class EnergyMeter {
 public:
  /// A card's counter moves only about ten times a second.
  static constexpr double kShortestSeconds = 1;
  static Repeats lengthened(const Repeats& repeats) {
    return {std::max(repeats.budgetSeconds, kShortestSeconds), repeats.fewest,
            std::numeric_limits<std::size_t>::max()};
  }

  explicit EnergyMeter(std::vector<EnergyCounter> counters = {}) : counters_(std::move(counters)) {}

  bool canMeasure() const { return !counters_.empty(); }
  void start();
  /// Of the runs since start(). Nothing if a counter fails or has not moved.
  std::optional<double> joulesEach(Index runs) const;

 private:
  std::vector<EnergyCounter> counters_;
  std::vector<std::optional<double>> atStart_;
};

}  // namespace gpscope
