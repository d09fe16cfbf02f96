#pragma once

#include <functional>

#include "backends/devices.hpp"
#include "data/table.hpp"
#include "runtime/monitor.hpp"

namespace gpscope {

struct ProbeResult {
  DeviceId device;
  ProbeSetting setting;
  std::vector<double> seconds;  ///< of each run after the warm-up

  /// At the median time: GFLOP/s on matrices, and otherwise GB/s read and written.
  double rate() const;
  std::string_view unit() const { return setting.isOnMatrices() ? "GFLOP/s" : "GB/s"; }
};

/// Arrays x in [0, 1) and y in (1, 2]. For Cholesky, the lower triangle of x is that of a positive definite
/// matrix.
std::pair<std::vector<double>, std::vector<double>> probeInputs(const ProbeSetting& setting);

/// Times every probe in both precisions on each device, and reports each result as it comes. `scale` shrinks
/// the arrays and the time spent. Throws ComputeError and Cancelled.
void runProbes(std::span<const DeviceId> devices, Monitor& monitor,
               const std::function<void(ProbeResult)>& report, double scale = 1);

std::vector<Column> probeColumns(std::span<const ProbeResult> results);

/// The device's GEMM rate in double precision, in GFLOP/s, if it is among the results.
std::optional<double> ceilingOf(std::span<const ProbeResult> results, DeviceId device);

}  // namespace gpscope
