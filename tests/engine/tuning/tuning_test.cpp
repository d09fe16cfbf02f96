#include <cmath>
#include <numeric>

#include "data/csv_writer.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"
#include "support/problems.hpp"
#include "tuning/comparison.hpp"
#include "tuning/probes.hpp"
#include "tuning/sweeps.hpp"

namespace gpscope::test {
namespace {

DeviceId testedDevice() { return openBackend()->device(); }

/// Entry `i` of a probe's result by its definition, beside what was computed. For Cholesky, of L Lᵀ.
std::pair<double, double> checked(const ProbeSetting& setting, const Values& x, const Values& y,
                                  const Values& z, Index i) {
  const Index n = setting.size;
  const Index row = std::max(i % n, i / n);
  const Index column = std::min(i % n, i / n);
  double sum = 0;
  switch (setting.probe) {
    case Probe::dot: return {std::inner_product(x.begin(), x.end(), y.begin(), 0.0), z[0]};
    case Probe::product: return {x[i] * y[i], z[i]};
    case Probe::function: return {std::log(y[i] + std::sin(x[i])), z[i]};
    case Probe::gemm:
      for (Index k = 0; k < n; ++k) sum += x[i % n + k * n] * y[k + i / n * n];
      return {sum, z[i]};
    case Probe::cholesky:
      for (Index k = 0; k <= column; ++k) sum += z[row + k * n] * z[column + k * n];
      return {x[row + column * n], sum};
    default: return {x[i], z[i]};
  }
}

Fitted smallFit() {
  Random random(1);
  const Values x = uniformValues(150, 3, random);
  return Fitted(tableOf({x, noisy(mapped(x, [](double u) { return std::sin(u); }), 0.1, 1)}),
                {"rbf(variance=1, length=1)", "0.01", {}, {Optimiser::none}, PriorMean::zero});
}

Sweep sweepOf(const std::vector<std::pair<Index, double>>& times) {
  Sweep sweep{"cpu", "=A \"fast\", new chip"};
  for (const auto& [rows, seconds] : times)
    sweep.points.push_back({rows, rows, 3, seconds, seconds / 2, 2 * seconds, 1e6});
  return sweep;
}

}  // namespace

TEST_CASE("Each probe computes what it is named for", "[model]") {
  ProbeSetting setting{static_cast<Probe>(GENERATE(range(0, 7))), GENERATE(Precision::fp32, Precision::fp64),
                       0};
  setting.size = setting.isOnMatrices() ? 601 : 70'001;
  CAPTURE(setting.probe, setting.precision);
  const auto [x, y] = probeInputs(setting);
  const auto rig = makeRig(testedDevice(), setting, x, y);
  for (int run = 0; run < 2; ++run) {
    rig->prepare();
    rig->run();
  }
  const Values z = rig->result();
  const double tolerance = setting.precision == Precision::fp32 ? 1e-5 : 1e-12;
  for (Index i = setting.entries() - 1; i >= 0; i -= 4999) {
    const auto [expected, actual] = checked(setting, x, y, z, i);
    REQUIRE_THAT(actual, WithinAbs(expected, tolerance * std::max(1.0, expected)));
  }
}

TEST_CASE("A probe's rate is its work over its median time") {
  const std::vector<ProbeResult> results{{{}, {Probe::product, Precision::fp32, 1000}, {1e-6, 9e-6, 2e-6}},
                                         {{0}, {Probe::gemm, Precision::fp64, 1000}, {0.5}}};
  CHECK_THAT(results[0].rate(), WithinRel(6.0));
  CHECK(ceilingOf(results, {0}) == 4);
  CHECK_FALSE(ceilingOf(results, {}));
}

TEST_CASE("A comparison runs every phase in full, and gets the textbook's results", "[model]") {
  const Fitted fitted = smallFit();
  const Observations& rows = fitted.dataset.training;
  Monitor monitor(Tracing::on);
  DeviceRun run = runOn(testedDevice(), rows, fitted.result.model, runOptions({.count = 3}), monitor);
  const Reference reference(fitted.result.model.kernel, rows.inputs, targetsOf(rows), Values(150, 0.01));
  CHECK(error(run.mean, reference.mean(rows.inputs)) < 1e-10);
  CHECK(std::ranges::count(run.events, TaskKind::factor,
                           [](const TraceEvent& event) { return event.cost.kind; }) == 3);
  const DeviceRun onCpu = runOn({}, rows, fitted.result.model, {}, monitor);
  run.mean[7] += 0.5;
  CHECK_THAT(disagreement(run, onCpu).mean, WithinAbs(0.5, 1e-10));
  CHECK(disagreement(run, onCpu).logLikelihood < 1e-9);
}

TEST_CASE("A sweep steps through its values", "[model]") {
  const Fitted fitted = smallFit();
  const auto valuesOf = [&](Varied varied) {
    Monitor monitor;
    std::vector<Index> values;
    runSweep({varied, Workload::predict, 200}, {testedDevice(), "", 0, ""}, fitted.dataset.training,
             fitted.result.model, {}, monitor,
             [&](const Sweep& sweep) { values.push_back(sweep.points.back().value); });
    return values;
  };
  CHECK(valuesOf(Varied::rows) == std::vector<Index>{64, 96, 128, 192, 200});
  CHECK(valuesOf(Varied::tiles) == std::vector<Index>{1, 2, 3, 4, 6});
  CHECK(valuesOf(Varied::streams).empty() != testedDevice().isGpu());
}

TEST_CASE("The crossover is where the challenger takes the lead for good") {
  const Sweep linear = sweepOf({{1, 1}, {10, 10}, {100, 100}, {1000, 1000}});
  CHECK_THAT(crossover(linear, sweepOf({{1, 0.5}, {10, 30}, {100, 30}, {1000, 30}})).value(),
             WithinRel(30.0, 1e-12));
  CHECK_FALSE(crossover(linear, sweepOf({{10, 30}, {100, 300}})));
}

TEST_CASE("Sweeps read back from their CSV") {
  std::vector<Sweep> sweeps{sweepOf({{64, 1e-4}, {96, 0.1 / 3}}), sweepOf({{64, 2}})};
  const std::vector<Sweep> read = sweepsIn(parseTable(toCsv(sweepColumns(sweeps))));
  for (Sweep& sweep : sweeps) sweep.hardware.insert(0, "'");
  CHECK(read == sweeps);
  CHECK_THROWS_WITH(sweepsIn(parseTable("x,y\n1,2\n")), mentions("no column \"device\""));
}

}  // namespace gpscope::test
