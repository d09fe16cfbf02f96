#include "tiles/batch_solver.hpp"

#include "engine/tiles/solver_fixture.hpp"

namespace gpscope::test {
namespace {

/// Problems of one form, with their own values.
std::vector<OwnedProblem> problemsLike(const std::string& kernel, Index count, Index rows, Random& random) {
  std::vector<OwnedProblem> problems;
  for (Index i = 0; i < count; ++i) {
    Kernel& own = problems.emplace_back(OwnedProblem::random(kernel, rows, 2, random)).kernel;
    for (const ParameterId id : parameterIds(own)) parameterAt(own, id).value = random.uniform(0.5, 2);
  }
  return problems;
}

TEST_CASE("Each member of a batch agrees with the reference", "[solver]") {
  Random random(2);
  Monitor monitor;
  const auto backend = openBackend({.lanes = 2});
  BatchSolver solver(*backend);
  for (const auto [count, rows, pointCount] :
       {std::array<Index, 3>{1, 2, 0}, {11, 7, 1}, {140, 20, 0}, {4, 101, 0}, {9, 64, 9}, {5, 150, 70}}) {
    const std::string kernel = randomKernel(2, random);
    CAPTURE(count, rows, pointCount, kernel);
    const std::vector<OwnedProblem> problems = problemsLike(kernel, count, rows, random);
    const Matrix points = random.normalMatrix(count * pointCount, 2);
    std::vector<BatchMember> members;
    members.reserve(count);
    for (Index i = 0; i < count; ++i)
      members.push_back({problems[i].view(), points.view().rowBlock({i * pointCount, (i + 1) * pointCount})});
    for (Index i = 0; const Solution& solution : solver.solve(members, monitor)) {
      const Reference reference = problems[i].reference();
      const Matrix own(members[i++].points);
      CHECK(error(solution.logLikelihood, reference.logLikelihood()) < 1e-11);
      CHECK(error(solution.mean.values(), reference.mean(own)) < 1e-10);
      CHECK(error(solution.variance, reference.variance(own)) < 1e-10);
    }
  }
}

TEST_CASE("Members share their rows, keep to a memory limit, and fail one by one", "[solver]") {
  Random random(2);
  Monitor monitor;
  const auto backend = openBackend({.memoryLimit = 500'000});
  BatchSolver solver(*backend);
  std::vector<OwnedProblem> problems = problemsLike(kRbf, 20, 90, random);
  problems[6].noise[70] = -9;
  std::vector<BatchMember> members;
  for (OwnedProblem& each : problems) {
    each.inputs = problems[0].inputs;
    each.targets = problems[0].targets;
    members.push_back(
        {{problems[0].inputs.view(), problems[0].targets.view(), each.noise, each.view().kernel}});
  }
  const std::vector<Solution> solutions = solver.solve(members, monitor);
  CHECK(backend->allocatedBytes() < 500'000);
  CHECK(solutions[6].failedRow == 70);
  for (const Index i : {0, 5, 7, 19})
    CHECK(error(solutions[i].logLikelihood, problems[i].reference().logLikelihood()) < 1e-11);
  monitor.cancel();
  CHECK_THROWS_AS(solver.solve(members, monitor), Cancelled);
}

// An odd stride takes the libraries' routines, as every card but Hopper does.
TEST_CASE("A back end factors and solves a batch with an odd stride", "[solver]") {
  constexpr Index kSlab = 16;
  const auto backend = openBackend();
  const Buffer memory = backend->allocate(2 * kSlab, Memory::shared);
  double* first = memory.get();
  for (const Index member : {0, 1}) {
    const double corner =
        member == 0 ? 13 : 1;  // [4 4; 4 13] = L Lᵀ for L = [2 0; 2 3]; [4 4; 4 1] has no factor
    std::ranges::copy(std::array<double, 10>{4, 4, 0, 0, corner, 0, 2, 4, 8, 7}, first + member * kSlab);
  }
  const View tile{first, 2, 2, 3};
  backend->executeBatch(Factor{tile, first + 10}, {first, kSlab, 2}, 0);
  backend->executeBatch(Solve{{first + 6, 2, 2, 2}, tile}, {first, kSlab, 2}, 0);
  if (Streams* streams = backend->streams()) {
    for (const Streams::Mark end = streams->mark(0, false); !streams->reached(end);) continue;
  }
  CHECK(error(std::span(first + 6, 6), std::array<double, 6>{1, 2, 2, 1, 2, 3}) < 1e-15);
  CHECK(!(first[kSlab + 11] > 0));
}

}  // namespace
}  // namespace gpscope::test
