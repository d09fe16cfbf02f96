#include "engine/tiles/solver_fixture.hpp"

namespace gpscope::test {
namespace {

struct ResidueFixture : SolverFixture {
  explicit ResidueFixture(std::size_t memoryLimit = BackendOptions().memoryLimit)
      : SolverFixture({4, memoryLimit, Arithmetic::int8}) {}
};

}  // namespace

TEST_CASE_METHOD(ResidueFixture,
                 "With INT8 products, random kernels, sizes and tiles agree with the reference", "[.int8]") {
  for (int trial = 0; trial < 30; ++trial) {
    const Index rows = 40 + random.below(90);
    const Index tileSize = 5 + random.below(30);
    const std::string kernel = randomKernel(2, random);
    CAPTURE(trial, rows, tileSize, kernel);
    const auto problem = OwnedProblem::random(kernel, rows, 2, random);
    solver.load(problem.view(), {.size = tileSize});
    checkEverything(problem, random.normalMatrix(1 + random.below(80), 2));
    CHECK(drainCounts()[TaskKind::convert] > 0);
  }
}

TEST_CASE_METHOD(ResidueFixture, "With INT8 products, rows of very different scale keep their digits",
                 "[.int8]") {
  auto problem = OwnedProblem::random("linear(variance=1) + rbf(variance=1, length=1)", 100, 2, random);
  for (double& noise : problem.noise) noise = random.logUniform(0.05, 1e9);
  Matrix points = random.normalMatrix(20, 2);
  for (double& value : points.values()) value *= random.logUniform(1e-3, 1e3);
  solver.load(problem.view(), {.size = 12});
  checkEverything(problem, points);
}

TEST_CASE_METHOD(ResidueFixture, "A matrix that may not be positive definite stays in double precision",
                 "[.int8]") {
  auto problem = OwnedProblem::random(kRbf, 100, 2, random);
  problem.noise[77] = -5;
  solver.load(problem.view(), {.size = 10});
  CHECK(solver.solve({}, monitor).failedRow == 77);
  CHECK(drainCounts()[TaskKind::convert] == 0);
}

TEST_CASE("Residues give way when their memory is needed", "[.int8]") {
  Random random(1);
  const auto problem = OwnedProblem::random(kRbf, 128, 2, random);
  ResidueFixture roomy;
  roomy.solver.load(problem.view(), {.size = 16});
  ResidueFixture tight(static_cast<std::size_t>(roomy.backend->allocatedBytes()) + 10'000);
  tight.solver.load(problem.view(), {.size = 16});
  tight.solve({});
  CHECK(tight.drainCounts()[TaskKind::convert] > 0);
  tight.checkEverything(problem, random.normalMatrix(60, 2));
}

}  // namespace gpscope::test
