#include <set>
#include <thread>

#include "core/errors.hpp"
#include "engine/tiles/solver_fixture.hpp"

namespace gpscope::test {
namespace {

std::vector<double> withoutFixed(const Kernel& kernel, const std::vector<double>& gradient) {
  std::vector<double> free;
  for (std::size_t i = 0; const ParameterId id : parameterIds(kernel)) {
    if (!parameterAt(kernel, id).fixed) free.push_back(gradient[i]);
    ++i;
  }
  free.push_back(gradient.back());
  return free;
}

}  // namespace

TEST_CASE("The naive reference agrees with scikit-learn") {
  for (const KnownCase& known : knownCases()) {
    const Reference reference = known.problem.reference();
    CHECK(error(reference.logLikelihood(), known.logLikelihood) < 1e-12);
    CHECK(error(reference.mean(known.points), known.mean) < 1e-12);
    CHECK(error(reference.covariance(known.points).values(), known.covariance.values()) < 1e-12);
    CHECK(error(withoutFixed(known.problem.kernel, reference.gradient()), known.gradient) < 1e-9);
  }
}

TEST_CASE_METHOD(SolverFixture, "Every kernel agrees with scikit-learn, however it is tiled", "[solver]") {
  const Index tiles = GENERATE(1, 5, 100);  // of 37 rows: whole, ragged, and more tiles than rows
  for (const KnownCase& known : knownCases()) {
    CAPTURE(tiles, known.expression);
    solver.load(known.problem.view(), {.count = tiles});
    const Solution solution = solve({Inverse::gradient, known.points.view(), Spread::covariance});
    CHECK_THAT(solution.logLikelihood, WithinAbs(known.logLikelihood, 1e-10));
    CHECK(error(solution.mean.values(), known.mean) < 1e-10);
    CHECK(error(solver.covariance(monitor).values(), known.covariance.values()) < 1e-10);
    const std::vector<double> gradient =
        withoutFixed(known.problem.kernel, known.problem.gradientIn(solution));
    REQUIRE(gradient.size() == known.gradient.size());
    for (std::size_t i = 0; i < gradient.size(); ++i)
      CHECK_THAT(gradient[i], WithinAbs(known.gradient[i], 1e-8));
  }
}

TEST_CASE_METHOD(SolverFixture, "Random kernels, sizes and tiles agree with the reference", "[solver]") {
  for (int trial = 0; trial < 60; ++trial) {
    const Index rows = 2 + random.below(70);
    const Index inputs = 1 + random.below(4);
    const Index tileSize = 3 + random.below(rows);
    const std::string kernel = randomKernel(inputs, random);
    CAPTURE(trial, rows, tileSize, kernel);
    const auto problem = OwnedProblem::random(kernel, rows, inputs, random);
    solver.load(problem.view(), {.size = tileSize});
    checkEverything(problem, random.normalMatrix(1 + random.below(50), inputs));
  }
}

TEST_CASE_METHOD(SolverFixture, "Sizes around the edges of strips and blocks agree with the reference",
                 "[solver]") {
  const auto [rows, tiles] = GENERATE(table<Index, TileChoice>({{1, {}},
                                                                {64, {}},
                                                                {129, {}},
                                                                {257, {.size = 128}},
                                                                {331, {.count = 1}},
                                                                {420, {.size = 200}},
                                                                {530, {}}}));
  CAPTURE(rows);
  const auto problem = OwnedProblem::random(kRbf, rows, 3, random);
  solver.load(problem.view(), tiles);
  checkEverything(problem, random.normalMatrix(rows / 2 + 1, 3));
}

TEST_CASE_METHOD(SolverFixture, "Many inputs agree with the reference, by products or by differences",
                 "[solver]") {
  // The first three take products. Then come a rough kernel, and lengths too short for the error to be
  // bounded.
  const std::string kernel = GENERATE("rbf(variance=1.3, length=6)", "matern32(variance=2, length=4)",
                                      "rq(variance=1, length=9, alpha=2)", "matern12(variance=1, length=6)",
                                      "rbf(variance=1, length=0.001)");
  CAPTURE(kernel);
  auto problem = OwnedProblem::random(kernel, 75, 51, random);
  if (Term& term = problem.kernel.terms[0]; term.kind == TermKind::matern32) {
    term.sharedLength = false;
    term.lengths.resize(51);
    for (Parameter& length : term.lengths) length.value = random.uniform(4, 6);
  }
  for (Index input = 0; input < 51; ++input)
    problem.inputs(9, input) = problem.inputs(40, input) + 1e-4 * random.normal();
  Matrix points = random.normalMatrix(21, 51);
  for (Matrix* each : {&problem.inputs, &points}) {
    for (double& value : each->column(3)) value += 1e9;
  }
  points(0, 0) = 1e30;
  solver.load(problem.view(), {.size = 33});
  checkEverything(problem, points);
}

TEST_CASE_METHOD(SolverFixture, "Several targets share one factor", "[solver]") {
  auto problem = OwnedProblem::random(kRbf, 45, 2, random);
  problem.targets = random.normalMatrix(45, 3);
  const Matrix points = random.normalMatrix(9, 2);
  solver.load(problem.view(), {.size = 8});
  const Solution cheap = solve({Inverse::weights, points.view(), Spread::none});
  const Solution full = solve({Inverse::gradient, points.view()});
  double likelihood = 0;
  std::vector<double> gradient(3);
  for (Index target = 0; target < 3; ++target) {
    const Reference reference = problem.reference(target);
    CHECK(error(cheap.mean.column(target), reference.mean(points)) < 1e-11);
    CHECK(error(full.mean.column(target), reference.mean(points)) < 1e-11);
    likelihood += reference.logLikelihood();
    std::ranges::transform(gradient, reference.gradient(), gradient.begin(), std::plus());
  }
  CHECK(error(full.logLikelihood, likelihood) < 1e-12);
  CHECK(error(problem.gradientIn(full), gradient) < 1e-10);
}

TEST_CASE_METHOD(SolverFixture, "Each component of a sum has its own posterior", "[solver]") {
  const auto problem = OwnedProblem::random(
      "linear(variance=0.5) + rbf(variance=2, length=3) * periodic(length=1, period=2) + "
      "constant(variance=1)",
      40, 2, random);
  const Matrix points = random.normalMatrix(11, 2);
  solver.load(problem.view(), {.count = 3});
  for (const Index component : {0, 1, 2}) {
    const Solution solution = solve({.points = points.view(), .component = component});
    CHECK(error(solution.mean.values(), problem.reference().mean(points, component)) < 1e-11);
    CHECK(error(solution.variance, problem.reference().variance(points, component)) < 1e-11);
  }
}

TEST_CASE_METHOD(SolverFixture, "The factor is kept between predictions, and not for a new problem",
                 "[solver]") {
  const auto problem = OwnedProblem::random(kRbf, 50, 2, random);
  const Matrix points = random.normalMatrix(7, 2);
  for (int load = 0; load < 2; ++load) {
    solver.load(problem.view(), {.count = 5});
    solve({.points = points.view()});
    CHECK(drainCounts()[TaskKind::factor] == 5);
    solve({.points = points.view()});
    CHECK(drainCounts()[TaskKind::factor] == 0);
  }
}

TEST_CASE_METHOD(SolverFixture, "The trace has the work that theory predicts, and no overlap in a lane",
                 "[solver]") {
  constexpr Index kRows = 240;
  const bool withGradient = GENERATE(false, true);
  solver.load(OwnedProblem::random(kRbf, kRows, 2, random).view(), {.count = 24});
  solve({withGradient ? Inverse::gradient : Inverse::none});
  std::vector<TraceEvent> events = monitor.drain();
  std::ranges::sort(events, {}, [](const TraceEvent& event) { return std::pair(event.start, event.end); });
  const std::set algebra{TaskKind::factor, TaskKind::solve, TaskKind::update};
  double flops = 0;
  std::map<int, double> freeAt;
  for (const TraceEvent& event : events) {
    flops += algebra.contains(event.cost.kind) ? event.cost.flops : 0;
    REQUIRE(event.start >= std::exchange(freeAt[event.lane], event.end));
    REQUIRE(event.end >= event.start);
    REQUIRE(event.device == backend->device());
  }
  CHECK_THAT(flops, WithinRel(std::pow(kRows, 3) / (withGradient ? 1 : 3), 0.1));
  CHECK(monitor.progress() > 0.9);
}

TEST_CASE_METHOD(SolverFixture, "A matrix that does not factor reports its row, and the next one works",
                 "[solver]") {
  const Index tiles = GENERATE(1, 4);
  auto problem = OwnedProblem::random(kRbf, 40, 2, random);
  problem.noise[27] = -5;
  solver.load(problem.view(), {.count = tiles});
  const Solution failed = solver.solve({Inverse::gradient}, monitor);
  CHECK(failed.outcome == Outcome::notPositiveDefinite);
  CHECK(failed.failedRow == 27);

  problem.noise[27] = 0.1;
  solver.load(problem.view(), {.count = tiles});
  checkEverything(problem, random.normalMatrix(4, 2));
}

TEST_CASE_METHOD(SolverFixture, "A run that is cancelled at any point leaves the solver usable", "[solver]") {
  const auto problem = OwnedProblem::random(kRbf, 150, 2, random);
  const Reference reference = problem.reference();
  const double cancelAt = GENERATE(0.0, 0.2, 0.7);
  solver.load(problem.view(), {.size = 5});
  Monitor cancelled;
  std::jthread canceller([&] {
    while (cancelled.progress() < cancelAt) std::this_thread::yield();
    cancelled.cancel();
  });
  if (cancelAt == 0) canceller.join();
  const Outcome outcome = solver.solve({Inverse::gradient}, cancelled).outcome;
  CHECK((outcome == Outcome::cancelled || (cancelAt > 0 && outcome == Outcome::done)));
  CHECK(error(solve({Inverse::weights}).weights.values(), reference.weights()) < 1e-10);
}

TEST_CASE_METHOD(SolverFixture, "Results do not depend on the order in which tasks happen to run",
                 "[solver]") {
  const auto problem = OwnedProblem::random(kRbf, 200, 3, random);
  std::set<std::vector<double>> gradients;
  for (int repeat = 0; repeat < 5; ++repeat) {
    solver.load(problem.view(), {.size = 16});
    gradients.insert(problem.gradientIn(solve({Inverse::gradient})));
  }
  CHECK(gradients.size() == 1);
}

TEST_CASE("Under a memory limit, points go in batches and what cannot fit is refused with its size",
          "[solver]") {
  Random random(3);
  Monitor monitor;
  SolverFixture fixture({.memoryLimit = 400'000}, {.hostMemoryLimit = 400'000});
  TiledSolver& solver = fixture.solver;
  const auto problem = OwnedProblem::random(kRbf, 100, 2, random);
  const Matrix points = random.normalMatrix(2001, 2);
  solver.load(problem.view());
  CHECK_THROWS_WITH(solver.solve({.points = points.view(), .spread = Spread::covariance}, monitor),
                    mentions("The covariance of 2,001 points") && mentions("MB of memory") &&
                        mentions("which is enough for"));
  const Solution solution = solver.solve({.points = points.view()}, monitor);
  CHECK(error(solution.mean.values(), problem.reference().mean(points)) < 1e-11);
  CHECK(error(solution.variance, problem.reference().variance(points)) < 1e-11);
  CHECK_THROWS_AS(solver.load(OwnedProblem::random(kRbf, 1000, 2, random).view()), ComputeError);
}

TEST_CASE("A gradient's memory is two triangles, whatever the number of parameters") {
  constexpr Index kRows = 1000;
  Random random(3);
  Monitor monitor;
  const auto backend = openBackend();
  TiledSolver solver(*backend);
  const std::string tenLengths = "(variance=1, length=[1,2,3,4,5,6,7,8,9,10])";
  solver.load(OwnedProblem::random("rbf" + tenLengths + " + matern32" + tenLengths, kRows, 10, random).view(),
              {.size = 48});
  CHECK(solver.solve({Inverse::gradient}, monitor).kernelGradient.size() == 22);
  CHECK(backend->allocatedBytes() < 1.1 * sizeof(double) * kRows * kRows);
}

TEST_CASE("Tile choices never drop a row, and impossible ones are refused") {
  for (const Index rows : {1, 7, 100, 1023}) {
    for (const Index count : {1, 3, 100, 5000}) {
      const Tiling tiling = chooseTiling(rows, {.count = count}, 64);
      CHECK(tiling.elements(tiling.tiles()) == Range{0, rows});
      CHECK(tiling.count() <= count);
    }
  }
  CHECK_THROWS_AS(chooseTiling(10, {.count = 0}, 64), InputError);
  CHECK_THROWS_WITH(chooseTiling(100'000, {.size = 2}, 64), mentions("at least 98"));
}

}  // namespace gpscope::test
