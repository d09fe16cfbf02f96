#include "gp/benchmark.hpp"

#include "backends/energy.hpp"
#include "core/errors.hpp"
#include "core/statistics.hpp"
#include "core/stopwatch.hpp"

namespace gpscope {
namespace {

double leastFlops(const BenchmarkCase& data, Workload workload) {
  const auto n = static_cast<double>(data.inputs.rows());
  const auto m = static_cast<double>(data.testPoints.rows());
  const std::array<double, kWorkloadNames.size()> afterFactor{0, m * n * n, m * n * (n + m),
                                                              2 * n * n * n / 3, 0};
  return n * n * n / 3 + afterFactor.at(static_cast<std::size_t>(workload));
}

double runOnce(Regressor& regressor, const Request& request, Monitor& monitor) {
  regressor.discardFactor();
  const Solution solution = regressor.attempt(request, monitor);
  if (solution.outcome != Outcome::done)
    throw ComputeError("The covariance matrix is not positive definite.");
  if (request.isMeanOnly()) return summarise(solution.mean.values()).mean;
  return solution.variance.empty() ? solution.logLikelihood : summarise(solution.variance).mean;
}

}  // namespace

Request requestFor(Workload workload, const Matrix& testPoints) {
  if (workload == Workload::fit) return {Inverse::weights};
  if (workload == Workload::gradient) return {Inverse::gradient};
  if (workload == Workload::mean)
    return {.points = testPoints.view(), .spread = Spread::none, .needsLikelihood = false};
  return {Inverse::none, testPoints.view(),
          workload == Workload::cov ? Spread::covariance : Spread::variance};
}

Kernel benchmarkKernel(Index inputs) {
  return {{{.kind = TermKind::rbf,
            .variance = {1.0},
            .lengths = std::vector<Parameter>(inputs, {2.0}),
            .inputs = sequence(inputs)}}};
}

Timing measure(Regressor& regressor, const BenchmarkCase& data, Workload workload, const Repeats& repeats,
               Monitor& monitor, Energy energy) {
  regressor.condition({data.inputs, data.targets}, {data.kernel, {data.noise}, PriorMean::zero});
  const Request request = requestFor(workload, data.testPoints);
  Timing timing{.seconds = {}, .flops = leastFlops(data, workload)};
  const auto run = [&] { timing.value = runOnce(regressor, request, monitor); };
  run();
  EnergyMeter meter(energy == Energy::measured ? countersOf(regressor.method().device)
                                               : std::vector<EnergyCounter>());
  meter.start();
  timing.seconds = timeWarmRuns(meter.canMeasure() ? EnergyMeter::lengthened(repeats) : repeats, [] {}, run);
  timing.joules = meter.joulesEach(std::ssize(timing.seconds));
  return timing;
}

}  // namespace gpscope
