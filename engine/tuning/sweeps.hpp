#pragma once

#include <functional>

#include "gp/benchmark.hpp"
#include "gp/regressor.hpp"

namespace gpscope {

enum class Varied { rows, tiles, streams, threads };
constexpr std::array<std::string_view, 4> kVariedNames{"rows", "tiles", "streams", "threads"};

struct SweepPlan {
  Varied varied = Varied::rows;
  Workload workload = Workload::fit;
  Index rows = 0;  ///< the most, if they are what varies
};

struct SweepPoint {
  Index value = 0;  ///< of what varies
  Index rows = 0;
  Index runs = 0;
  double median = 0;  ///< in seconds
  double fastest = 0;
  double slowest = 0;
  double flops = 0;
  std::optional<double> joules{};

  bool operator==(const SweepPoint&) const = default;
};

/// One device's times.
struct Sweep {
  std::string device;  ///< "gpu:0"
  std::string hardware;
  Varied varied = Varied::rows;
  Workload workload = Workload::fit;
  std::vector<SweepPoint> points{};  ///< by rising value

  bool operator==(const Sweep&) const = default;
};

/// Times a complete model on rows drawn from the data, and reports the sweep after each point. More rows are
/// not tried once a run takes seconds or does not fit. Throws ComputeError and Cancelled.
void runSweep(const SweepPlan& plan, const DeviceInfo& device, const Observations& data, const Model& model,
              const RunOptions& options, Monitor& monitor, const std::function<void(const Sweep&)>& report);

/// The value from which on `challenger` is faster, if it is slower before that. It is interpolated on log
/// scales.
std::optional<double> crossover(const Sweep& incumbent, const Sweep& challenger);

/// A row for each point, with the units in the names.
std::vector<Column> sweepColumns(std::span<const Sweep> sweeps);
/// From such a table. Throws InputError.
std::vector<Sweep> sweepsIn(const Table& table);

}  // namespace gpscope
