#include <cmath>

#include "engine/tiles/solver_fixture.hpp"

namespace gpscope::test {
namespace {

/// The CPU, which takes to single precision however few the rows.
struct EagerCpu : CpuBackend {
  bool wantsSinglePrecision(Index /*rows*/) const override { return true; }
};

struct MixedPrecision {
  /// The CPU's first 384 columns are exact.
  static Index rows(Index more) { return more + (deviceUnderTest() == "cpu" ? 400 : 0); }

  Solution meanAt(const Matrix& at) {
    return solver.solve({Inverse::weights, at.view(), Spread::none, {}, /*needsLikelihood=*/false}, monitor);
  }

  void load(const OwnedProblem& problem) { solver.load(problem.view(), {.size = 32}); }

  std::unique_ptr<Backend> backend = deviceUnderTest() == "cpu"
                                         ? std::make_unique<EagerCpu>()
                                         : openBackend({.arithmetic = Arithmetic::int8});
  TiledSolver solver{*backend};
  Monitor monitor{Tracing::on};
  Random random{11};
  Matrix points = random.normalMatrix(70, 3);
};

TEST_CASE_METHOD(MixedPrecision, "Refined weights give the mean of double precision", "[solver]") {
  int refined = 0;
  for (int trial = 0; trial < 9; ++trial) {
    const std::string kernel = randomKernel(3, random);
    auto problem = OwnedProblem::random(kernel, rows(100 + random.below(200)), 3, random);
    const double noiseScale = random.logUniform(0.03, 10);
    for (double& noise : problem.noise) noise *= noiseScale;
    if (trial % 3 == 0)
      std::ranges::transform(problem.inputs.column(0), problem.targets.values().begin(),
                             [](double x) { return std::sin(x); });
    CAPTURE(trial, kernel, noiseScale);
    load(problem);
    const Solution solution = meanAt(points);
    REQUIRE(solution.outcome == Outcome::done);
    CHECK(error(solution.mean.values(), problem.reference().mean(points)) < 1e-9);
    CHECK(std::isnan(solution.logLikelihood) == (solution.refinements > 0));
    refined += solution.refinements > 0 ? 1 : 0;
  }
  CHECK(refined >= 6);
}

TEST_CASE_METHOD(MixedPrecision, "Several targets, and many inputs, are refined from a kept kernel",
                 "[solver]") {
  const auto [targets, inputs, length] =
      GENERATE(table<Index, Index, double>({{3, 3, 1}, {10, 60, 9}, {1, 60, 9}, {2, 60, 1}}));
  CAPTURE(targets, inputs, length);
  auto problem = OwnedProblem::random("rbf(variance=1, length=1)", rows(203), inputs, random);
  problem.kernel.terms[0].lengths[0].value = length;
  problem.targets = random.normalMatrix(rows(203), targets);
  const Matrix at = selectRows(problem.inputs, sequence(40));
  solver.load(problem.view(), {.size = 80});
  const Solution solution = meanAt(at);
  CHECK(solution.refinements > 0);
  for (Index target = 0; target < targets; ++target)
    CHECK(error(solution.mean.column(target), problem.reference(target).mean(at)) < 1e-9);
  CHECK(error(solver.solve({.points = at.view()}, monitor).mean.column(0), problem.reference().mean(at)) <
        1e-11);
}

TEST_CASE_METHOD(MixedPrecision,
                 "Refined weights suit a model with far too little noise, outside the data too", "[solver]") {
  auto problem = OwnedProblem::random("rbf(variance=1, length=0.7)", rows(500), 3, random);
  problem.targets = random.normalMatrix(rows(500), 1);
  std::ranges::fill(problem.noise, GENERATE(1e-2, 3e-3, 1e-3, 1e-4));
  for (double& value : points.values()) value *= 2;
  load(problem);
  const std::vector<double> expected = problem.reference().mean(points);
  const Matrix means = meanAt(points).mean;
  for (std::size_t i = 0; const double mean : means.values())
    CHECK_THAT(mean, WithinAbs(expected[i++], 1e-9));
}

TEST_CASE_METHOD(MixedPrecision, "Nothing but a mean comes from the factor in low precision", "[solver]") {
  const auto problem = OwnedProblem::random(kRbf, rows(200), 3, random);
  const Reference reference = problem.reference();
  load(problem);
  REQUIRE(meanAt(points).refinements > 0);
  monitor.drain();
  CHECK(error(meanAt(points).mean.values(), reference.mean(points)) < 1e-9);
  CHECK(std::ranges::count(monitor.drain(), TaskKind::factor,
                           [](const TraceEvent& event) { return event.cost.kind; }) == 0);

  const Solution full = solver.solve({Inverse::gradient, points.view()}, monitor);
  CHECK(full.refinements == 0);
  CHECK(error(full.logLikelihood, reference.logLikelihood()) < 1e-13);
  CHECK(error(full.variance, reference.variance(points)) < 1e-13);
  CHECK(error(problem.gradientIn(full), reference.gradient()) < 1e-11);
}

TEST_CASE_METHOD(MixedPrecision, "Where low precision will not do, full precision takes over", "[solver]") {
  // Too little noise is seen beforehand. A scale beyond the range of floats is found out by trying.
  const auto [variance, noise] =
      GENERATE(std::pair(1.0, 1e-8), std::pair(1e90, 1e88), std::pair(1e-90, 1e-92));
  CAPTURE(variance);
  auto problem = OwnedProblem::random("matern12(variance=1, length=1)", rows(150), 3, random);
  problem.kernel.terms[0].variance.value = variance;
  std::ranges::fill(problem.noise, noise);
  load(problem);
  const Solution solution = meanAt(points);
  CHECK(error(solution.mean.values(), problem.reference().mean(points)) < 1e-9);
  if (variance == 1 || deviceUnderTest() == "cpu")
    CHECK(error(solution.logLikelihood / problem.reference().logLikelihood(), 1) < 1e-11);
}

}  // namespace
}  // namespace gpscope::test
