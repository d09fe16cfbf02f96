#include "tuning/comparison.hpp"

#include <cmath>

#include "backends/energy.hpp"
#include "gp/prediction.hpp"

namespace gpscope {
namespace {

constexpr Index kMostPoints = 1000;
constexpr double kLongRunSeconds = 5;

// The gradient comes last and overwrites the factor, so another pass starts from nothing again.
DeviceRun runOnce(DeviceId device, Regressor& regressor, const Matrix& points, Monitor& monitor) {
  regressor.prepare({});
  DeviceRun run{device};
  monitor.drain();
  const double start = monitor.seconds();
  const auto endPhase = [&](std::size_t phase) {
    run.seconds.at(phase) = monitor.seconds() - start - run.totalSeconds();
  };
  run.logLikelihood = regressor.solve({}, monitor).logLikelihood;
  endPhase(0);
  Posterior posterior = posteriorAt(regressor, points, Spread::variance, monitor);
  endPhase(1);
  regressor.solve({Inverse::gradient}, monitor);
  endPhase(2);
  run.lanes = regressor.method().lanes;

  run.mean = std::move(posterior.mean);
  for (const double variance : posterior.variance) run.deviation.push_back(std::sqrt(variance));
  run.events = monitor.drain();
  for (TraceEvent& event : run.events) {
    event.start -= start;
    event.end -= start;
    event.graph = nullptr;
  }
  return run;
}

double largestDifference(std::span<const double> a, std::span<const double> b) {
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) largest = std::fmax(largest, std::abs(a[i] - b[i]));
  return largest;
}

}  // namespace

RunOptions denseOn(DeviceId device, RunOptions options) {
  options.device = {device.isGpu() ? DeviceChoice::Kind::gpu : DeviceChoice::Kind::cpu,
                    {std::max(device.gpu, 0)}};
  options.solver = SolverKind::dense;
  options.cpu.arithmetic = Arithmetic::automatic;
  return options;
}

DeviceRun runOn(DeviceId device, const Observations& rows, const Model& model, const RunOptions& options,
                Monitor& monitor) {
  Regressor regressor(denseOn(device, options));
  regressor.condition(rows, model);
  std::vector<Index> places = sequence(rows.count());
  std::erase_if(places, [&](Index row) { return row % divideRoundingUp(rows.count(), kMostPoints) != 0; });
  const Matrix points = selectRows(rows.inputs, places);
  regressor.prepare({});
  EnergyMeter meter(countersOf(regressor.method().device));
  meter.start();
  DeviceRun run = runOnce(device, regressor, points, monitor);
  Index runs = 1;
  if (run.totalSeconds() < kLongRunSeconds) {
    meter.start();
    runs = std::ssize(timeWarmRuns(
        meter.canMeasure() ? EnergyMeter::lengthened({}) : Repeats(), [] {},
        [&] { run = runOnce(device, regressor, points, monitor); }));
  }
  run.joules = meter.joulesEach(runs);
  return run;
}

Disagreement disagreement(const DeviceRun& a, const DeviceRun& b) {
  return {std::abs(a.logLikelihood - b.logLikelihood), largestDifference(a.mean, b.mean),
          largestDifference(a.deviation, b.deviation)};
}

}  // namespace gpscope
