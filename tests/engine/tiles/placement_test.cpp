#include <set>
#include <thread>

#include "engine/tiles/solver_fixture.hpp"
#include "runtime/memory_demand.hpp"
#include "structured/sparse_solver.hpp"
#include "tiles/work_share.hpp"

namespace gpscope::test {
namespace {

constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

struct Mode {
  const char* name;
  std::size_t memoryLimit;
  Company company;
};

/// The limit leaves a card a third of the matrix of 250 rows.
std::vector<Mode> modes() {
  return {{"out of core", 100'000, {}},
          {"two cards", kUnlimited, {1}},
          {"three cards, out of core", 80'000, {2}},
          {"hybrid", kUnlimited, {0, 0.3}},
          {"hybrid on two cards, out of core", 100'000, {1, 0.3}}};
}

struct InEveryMode : SolverFixture {
  explicit InEveryMode(const Mode& mode) : SolverFixture({3, mode.memoryLimit}, mode.company), mode(mode) {}

  /// Its arithmetic, by the names of the lanes.
  std::map<std::string, double> drainFlops(TaskKind kind) {
    std::map<std::string, double> flops;
    for (const TraceEvent& event : monitor.drain()) {
      if (event.cost.kind == kind) flops[monitor.lanes().nameOf(event.lane)] += event.cost.flops;
    }
    return flops;
  }

  Mode mode;
};

InEveryMode inEveryMode() { return InEveryMode(modes()[GENERATE(0, 1, 2, 3, 4)]); }

TEST_CASE("Every placement agrees with the reference, and keeps to the card's limit", "[.team]") {
  InEveryMode run = inEveryMode();
  for (int trial = 0; trial < 5; ++trial) {
    const Index rows = trial == 0 ? 250 : 2 + run.random.below(200);
    const Index tileSize = 3 + run.random.below(6);
    const std::string kernel = randomKernel(2, run.random);
    CAPTURE(run.mode.name, trial, rows, tileSize, kernel);
    const auto problem = OwnedProblem::random(kernel, rows, 2, run.random);
    run.solver.load(problem.view(), {.size = tileSize});
    if (trial == 0)
      CHECK(run.solver.isStreamed() == (run.mode.memoryLimit < kUnlimited || run.team.helper != nullptr));
    run.checkEverything(problem, run.random.normalMatrix(1 + run.random.below(150), 2));
    CHECK(run.backend->allocatedBytes() <= 1.2 * static_cast<double>(run.mode.memoryLimit));
  }
}

TEST_CASE("Everything in one graph, with several targets, agrees with a card on its own", "[.team]") {
  InEveryMode run = inEveryMode();
  CAPTURE(run.mode.name);
  SolverFixture alone;
  auto problem = OwnedProblem::random(kRbf, 231, 3, run.random);
  problem.targets = run.random.normalMatrix(231, 2);
  const Matrix points = run.random.normalMatrix(301, 3);
  alone.solver.load(problem.view());
  const Solution expected = alone.solve({Inverse::gradient, points.view()});
  for (int repeat = 0; repeat < 2; ++repeat) {
    run.solver.load(problem.view(), {.size = 6});
    const Solution solution = run.solve({Inverse::gradient, points.view()});
    CHECK(error(solution.logLikelihood, expected.logLikelihood) < 1e-12);
    CHECK(error(solution.mean.values(), expected.mean.values()) < 1e-10);
    CHECK(error(solution.variance, expected.variance) < 1e-10);
    CHECK(error(problem.gradientIn(solution), problem.gradientIn(expected)) < 1e-10);
  }
}

TEST_CASE("Sparse tiles can be shared out too", "[.team]") {
  SolverFixture run({3}, GENERATE(Company{1}, Company{0, 0.3}));
  const auto problem = OwnedProblem::random("rbf(variance=1, length=0.05)", 150, 1, run.random);
  SparseSolver sparse(run.solver);
  sparse.load(problem.view(), {{.size = 8}, Reach{0, 0.5}});
  CHECK(error(problem.gradientIn(sparse.solve({Inverse::gradient}, run.monitor)),
              problem.reference().gradient()) < 1e-9);
}

TEST_CASE("After a cancellation or a matrix that does not factor, every placement is still right",
          "[.team]") {
  InEveryMode run = inEveryMode();
  CAPTURE(run.mode.name);
  auto problem = OwnedProblem::random(kRbf, 250, 2, run.random);
  const double noise = std::exchange(problem.noise[140], -5);
  run.solver.load(problem.view(), {.size = 6});
  CHECK(run.solver.solve({Inverse::gradient}, run.monitor).failedRow == 140);

  problem.noise[140] = noise;
  run.solver.load(problem.view(), {.size = 6});
  Monitor cancelled;
  const std::jthread canceller([&] {
    while (cancelled.progress() < 0.3) std::this_thread::yield();
    cancelled.cancel();
  });
  CHECK(run.solver.solve({Inverse::gradient}, cancelled).outcome != Outcome::notPositiveDefinite);
  CHECK(error(problem.gradientIn(run.solve({Inverse::gradient})), problem.reference().gradient()) < 1e-9);
}

TEST_CASE("Out of core, a tile leaves the card once, and comes back once for each later group of rows",
          "[.team]") {
  constexpr Index kRows = 240;
  constexpr double kTriangleBytes = 8.0 * kRows * (kRows + 8) / 2;
  // Eight slots of one block row each, so that six are finished at a time, in five groups.
  SolverFixture run({3, 8 * 8 * kRows * 8 + 25'000});
  run.solver.load(OwnedProblem::random(kRbf, kRows, 2, run.random).view(), {.size = 8});
  run.solve({});
  std::map<std::string, double> bytes;
  for (const TraceEvent& event : run.monitor.drain()) {
    const std::string lane = run.monitor.lanes().nameOf(event.lane);
    bytes[lane] += event.cost.bytes;
    if (!lane.starts_with("gpu:0 stream")) REQUIRE(event.cost.kind == TaskKind::transfer);
  }
  CHECK(bytes["gpu:0 out"] == kTriangleBytes);
  // The triangles above the last four groups: (1 + 4 + 9 + 16) / 25 of the whole.
  CHECK_THAT(bytes["gpu:0 in"], WithinRel(1.2 * kTriangleBytes, 0.05));
}

TEST_CASE("A request that outgrows the card is streamed, and the next problem is back on it", "[.team]") {
  SolverFixture run({3, 900'000});
  const auto problem = OwnedProblem::random(kRbf, 250, 2, run.random);
  run.solver.load(problem.view());
  run.solve({});
  CHECK(!run.solver.isStreamed());
  const Matrix points = run.random.normalMatrix(420, 2);
  run.solve({.points = points.view(), .spread = Spread::covariance});
  CHECK(run.solver.isStreamed());
  CHECK(error(run.solver.covariance(run.monitor).values(), problem.reference().covariance(points).values()) <
        1e-10);
  run.solver.load(problem.view());
  CHECK(!run.solver.isStreamed());
}

TEST_CASE("What cannot even be streamed is refused, with the memory that it needs", "[.team]") {
  Random random(3);
  const auto problem = OwnedProblem::random(kRbf, 600, 2, random);
  CHECK_THROWS_WITH(
      SolverFixture({3, 1'000'000}, {.hostMemoryLimit = 1'000'000}).solver.load(problem.view()),
      mentions("A fit of 600 rows") && mentions("of memory on the host") && mentions("enough for"));
  CHECK_THROWS_WITH(SolverFixture({3, 1'000'000}).solver.load(problem.view(), {.count = 2}),
                    mentions("Streaming 600 rows in tiles of 300") && mentions("on gpu:0"));
}

TEST_CASE("Two cards each hold and do about half", "[.team]") {
  constexpr Index kRows = 400;
  SolverFixture run({3}, {1});
  run.solver.load(OwnedProblem::random(kRbf, kRows, 2, run.random).view(), {.size = 8});
  run.solve({});
  std::array<double, 2> flops{};
  for (const TraceEvent& event : run.monitor.drain())
    flops.at(event.lane < run.team.firstLane(1) ? 0 : 1) += event.cost.flops;
  CHECK_THAT(flops[0], WithinRel(flops[1], 0.2));
  CHECK_THAT(run.backend->allocatedBytes(), WithinRel(run.others[0]->allocatedBytes(), 0.2));
}

TEST_CASE("Beside a card, the CPU factors the diagonal and takes its share of the updates", "[.team]") {
  InEveryMode run(modes()[3]);
  const auto problem = OwnedProblem::random(kRbf, 300, 2, run.random);
  run.solver.load(problem.view(), {.size = 10});
  run.solve({});
  const auto factoring = run.drainFlops(TaskKind::factor);
  CHECK((factoring.size() == 1 && factoring.contains("cpu critical")));
  run.solver.load(problem.view(), {.size = 10});
  run.solve({});
  CHECK_THAT(run.drainFlops(TaskKind::update)["cpu bulk"], WithinRel(0.3 * 300 * 300 * 300 / 3, 0.1));
  const double share = measureHelperShare(run.team);
  CHECK((share > 0 && share < 1));
}

TEST_CASE("The CPU's helper shares large operations among its cores", "[.team]") {
  SolverFixture run({3}, {0, 0.5});
  const auto problem = OwnedProblem::random(kRbf, 700, 3, run.random);
  run.solver.load(problem.view(), {.size = 232});
  CHECK(error(run.solve({Inverse::weights}).weights.values(), problem.reference().weights()) < 1e-10);
}

}  // namespace
}  // namespace gpscope::test
