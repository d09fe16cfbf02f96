#include <fmt/core.h>

#include "core/sorting.hpp"
#include "core/statistics.hpp"
#include "engine/structured/agreement.hpp"
#include "structured/low_rank_solver.hpp"
#include "structured/sparse_solver.hpp"
#include "structured/state_space_solver.hpp"
#include "support/device.hpp"

namespace gpscope::test {
namespace {

struct Solvers {
  std::string term(std::string_view kind, double shortest, double longest, std::string_view more = {}) {
    return fmt::format("{}(variance={}, length={}{})", kind, random.logUniform(0.1, 1),
                       random.logUniform(shortest, longest), more);
  }
  std::string matern(double shortest, double longest) {
    return term(std::array{"matern12", "matern32", "matern52"}.at(random.below(3)), shortest, longest);
  }

  Random random{1};
  CpuBackend cpu;
  Workers workers{cpu};
  StateSpaceSolver stateSpace{workers};
  LowRankSolver lowRank{workers};
  Monitor monitor{Tracing::on};
};

TEST_CASE_METHOD(Solvers, "The state-space solver agrees with the dense one") {
  const int seed = GENERATE(range(0, 24));
  random = Random(seed);
  std::string kernel = matern(1e-3, 30);
  for (int more = seed % 8 < 4 ? 0 : seed % 8 - 3; more > 0; --more) kernel += " + " + matern(1e-3, 30);
  if (seed % 3 == 1) kernel += " + linear(variance=0.5) + constant(variance=2)";
  if (seed % 5 == 2) kernel = "constant(variance=0.7) * " + kernel;
  const double noise = random.logUniform(1e-7, 1);
  const Index rows = std::array{1, 2, 64, 65, 150, 200}.at(seed % 6);
  CAPTURE(kernel, noise, rows);
  const OwnedProblem problem = unevenProblem(kernel, rows, 1, noise, random);
  stateSpace.load(problem.view());
  Agreement(problem, testPointsFor(problem, random)).check(stateSpace);
}

TEST_CASE_METHOD(Solvers, "The low-rank solver agrees with the dense one") {
  const int seed = GENERATE(range(0, 18));
  random = Random(seed);
  const Index inputs = seed % 3 == 2 ? 2 : 1;
  const double shortest = inputs == 1 ? 0.02 : 0.5;
  const std::array kernels{term("rbf", shortest, 5), term("rq", 2 * shortest, 5, ", alpha=1.5"),
                           term("rbf", shortest, 1) + " + " + term("rbf", 1, 5) + " + linear(variance=0.3)",
                           term("rbf", 1, 5) + " * " + term("periodic", 1, 3, ", period=0.7")};
  const std::string& kernel = kernels.at(seed % 4);
  const double noise = random.logUniform(1e-6, 1);
  CAPTURE(kernel, noise, inputs);
  const OwnedProblem problem = unevenProblem(kernel, seed == 0 ? 1 : 220, inputs, noise, random);
  lowRank.load(problem.view());
  Agreement(problem, testPointsFor(problem, random)).check(lowRank);
}

TEST_CASE_METHOD(Solvers, "Leaving out the tiles that are zero changes no result", "[solver]") {
  const int seed = GENERATE(range(0, 10));
  random = Random(seed);
  const Index inputs = 1 + seed % 2;
  const std::array kernels{term("rbf", 2e-3, 0.05), matern(1e-3, 1e-2),
                           matern(1e-3, 1e-2) + " + " + term("rbf", 1e-2, 0.05),
                           term("rbf", 0.01, 0.05) + " * " + term("periodic", 1, 3, ", period=0.03")};
  const std::string& kernel = kernels.at(seed / 2 % 4);
  const double noise = random.logUniform(1e-6, 1);
  CAPTURE(kernel, noise, inputs);
  const OwnedProblem problem = unevenProblem(kernel, 181, inputs, noise, random);
  const auto backend = openBackend({.lanes = 4});
  TiledSolver tiled(*backend);
  SparseSolver sparse(tiled);
  sparse.load(problem.view(),
              {{.size = 6 + 2 * seed}, Reach{inputs - 1, problem.view().kernel.reach(inputs - 1, 1)}});
  sparse.solve({}, monitor);
  const auto isAssembly = [](const TraceEvent& event) { return event.cost.kind == TaskKind::assemble; };
  const Index side = tiled.tiling().count();
  CHECK(std::ranges::count_if(monitor.drain(), isAssembly) < side * (side + 1) / 2);
  Agreement(problem, testPointsFor(problem, random)).check(sparse);
}

TEST_CASE_METHOD(Solvers, "Across many tasks and blocks, each solver still gives the dense one's results") {
  const bool isSmooth = GENERATE(false, true);
  const OwnedProblem problem =
      unevenProblem(isSmooth ? "rbf(variance=1, length=0.03)"
                             : "matern52(variance=1, length=0.3) + matern52(variance=1, length=0.01) + "
                               "matern52(variance=1, length=3)",
                    3300, 1, 1e-3, random);
  Matrix points(1300, 1);
  for (double& x : points.values()) x = random.uniform(-0.2, 1.2);
  isSmooth ? lowRank.load(problem.view()) : stateSpace.load(problem.view());
  TiledSolver dense(cpu);
  dense.load(problem.view());
  const Request request{Inverse::gradient, points.view()};
  const Solution actual = (isSmooth ? static_cast<Solver&>(lowRank) : stateSpace).solve(request, monitor);
  const Solution expected = dense.solve(request, monitor);
  REQUIRE(actual.outcome == Outcome::done);
  CHECK(error(actual.logLikelihood, expected.logLikelihood) < 1e-8);
  CHECK(posteriorGap(actual, expected.mean.values(), expected.variance) < 1e-6);
  CHECK(error(actual.inverseDiagonal, expected.inverseDiagonal) < 1e-8);
  CHECK(error(actual.weights.values(), expected.weights.values()) < 1e-7);
  CHECK(error(actual.kernelGradient, expected.kernelGradient) < 1e-6);
}

TEST_CASE_METHOD(Solvers, "A wide extrapolation is exact without a pivot for each point") {
  const std::string kernel = GENERATE("rbf(variance=1, length=0.1) + linear(variance=1e-3)",
                                      "rq(variance=1, length=0.2, alpha=1) + constant(variance=1)");
  const double noise = GENERATE(1e-2, 1e-5);
  CAPTURE(kernel, noise);
  const OwnedProblem problem = unevenProblem(kernel, 150, 1, noise, random);
  const Matrix points(asColumn(evenlySpaced(-10, 10, 301)));
  lowRank.load(problem.view());
  Agreement(problem, points).check(lowRank);
  CHECK(lowRank.rank() < 70);
}

TEST_CASE_METHOD(Solvers, "Targets far from the prior mean cost the low-rank likelihood no digits") {
  OwnedProblem problem = unevenProblem("rbf(variance=1, length=3)", 200, 1, 1e-5, random);
  for (Index row = 0; row < 200; ++row) problem.targets(row, 0) = 30 + 3e-3 * random.normal();
  lowRank.load(problem.view());
  CHECK(error(lowRank.solve({}, monitor).logLikelihood, problem.reference().logLikelihood()) < 1e-9);
}

TEST_CASE_METHOD(Solvers, "Thousands of cycles have the rank of one") {
  const OwnedProblem problem =
      unevenProblem("periodic(variance=1, length=1, period=0.0001234)", 300, 1, 0.01, random);
  lowRank.load(problem.view());
  CHECK(error(lowRank.solve({}, monitor).logLikelihood, problem.reference().logLikelihood()) < 1e-10);
  CHECK(lowRank.rank() < 35);
}

TEST_CASE_METHOD(Solvers, "The low-rank solver gives up rather than lose accuracy") {
  const auto [kernel, noise] = GENERATE(table<std::string, double>(
      {{"matern32(variance=1, length=0.1)", 0.01}, {"rbf(variance=1, length=0.1)", 1e-11}}));
  lowRank.load(unevenProblem(kernel, 400, 1, noise, random).view(), 100);
  CHECK(lowRank.solve({}, monitor).outcome == Outcome::inexact);
}

TEST_CASE_METHOD(Solvers, "Points far from the data cost the low-rank solver no pivots") {
  const OwnedProblem problem = unevenProblem("rbf(variance=2, length=0.1)", 300, 1, 0.01, random);
  Matrix points(500, 1);
  for (double& x : points.values()) x = random.uniform(3, 100);
  lowRank.load(problem.view());
  CHECK(lowRank.solve({.points = points.view()}, monitor).variance == std::vector(500, 2.0));
  CHECK(lowRank.rank() < 40);
}

TEST_CASE_METHOD(Solvers, "A cancelled solver can go on") {
  const OwnedProblem problem = unevenProblem("matern52(variance=1, length=100)", 100, 1, 0.1, random);
  lowRank.load(problem.view());
  stateSpace.load(problem.view());
  Monitor cancelled;
  cancelled.cancel();
  for (Solver* solver : std::initializer_list<Solver*>{&lowRank, &stateSpace}) {
    CHECK_THROWS_AS(solver->solve({Inverse::weights}, cancelled), Cancelled);
    CHECK(error(solver->solve({Inverse::weights}, monitor).weights.values(), problem.reference().weights()) <
          1e-9);
  }
}

TEST_CASE("Only sums of Matérn, linear and constant terms on one input are Markov") {
  const auto statesOf = [](const std::string& kernel) {
    const auto model = MarkovModel::of({boundKernel(kernel, 2), Matrix(1, 2).view()});
    return model ? model->states : 0;
  };
  const std::string onSecond = "(variance=1, length=1, on=[x2])";
  CHECK(statesOf("matern52" + onSecond + " + matern12" + onSecond + " + constant(variance=1)") == 5);
  CHECK(statesOf("matern52(variance=1, length=1)") == 0);
  CHECK(statesOf("rbf" + onSecond) == 0);
  CHECK(statesOf("matern32" + onSecond + " * matern12" + onSecond) == 0);
  CHECK(statesOf("matern32" + onSecond + " + matern12(variance=1, length=1, on=[x1])") == 0);
}

TEST_CASE("The order of values is that of a stable sort") {
  Random random(1);
  std::vector<double> values{0.0, -0.0, -1e300, 5e-324};
  for (int i = 0; i < 3000; ++i) values.push_back(std::round(30 * random.normal()) / 7);
  std::vector<Index> expected = sequence(std::ssize(values));
  std::ranges::stable_sort(expected, {}, [&](Index i) { return values[i]; });
  CHECK(ascendingOrder(values) == expected);
}

}  // namespace
}  // namespace gpscope::test
