#pragma once

#include <array>

#include "gp/regressor.hpp"

namespace gpscope {

constexpr std::array<std::string_view, 3> kPhaseNames{"fit", "predict", "gradient"};

/// One device's run of a model: a fit, a prediction at some of the rows, and the gradient.
struct DeviceRun {
  DeviceId device;
  Lanes lanes{};
  std::array<double, kPhaseNames.size()> seconds{};
  std::vector<TraceEvent> events{};  ///< timed from the run's start, and without their graphs
  double logLikelihood = 0;
  std::vector<double> mean{};
  std::vector<double> deviation{};
  std::optional<double> joules{};

  double totalSeconds() const { return seconds[0] + seconds[1] + seconds[2]; }
};

/// Devices are compared on the dense solver, which is where they differ.
RunOptions denseOn(DeviceId device, RunOptions options);

/// A short run is repeated, so that it shows the device's speed and not its start. The monitor is tracing.
/// The options' own choice of device and solver does not count. Throws as Regressor does.
DeviceRun runOn(DeviceId device, const Observations& rows, const Model& model, const RunOptions& options,
                Monitor& monitor);

/// The largest differences between two runs' results.
struct Disagreement {
  double logLikelihood = 0;
  double mean = 0;
  double deviation = 0;
};

Disagreement disagreement(const DeviceRun& a, const DeviceRun& b);

}  // namespace gpscope
