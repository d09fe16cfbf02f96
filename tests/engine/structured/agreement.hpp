#pragma once

#include "backends/cpu/cpu_backend.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"
#include "tiles/tiled_solver.hpp"

namespace gpscope::test {

/// Rows in [0, 1] on each input, in no order, with clusters, gaps and exact repeats. The noise varies by row.
inline OwnedProblem unevenProblem(const std::string& kernel, Index rows, Index inputs, double noise,
                                  Random& random) {
  OwnedProblem problem{boundKernel(kernel, inputs), Matrix(rows, inputs), Matrix(rows, 1), {}};
  for (Index row = 0; row < rows; ++row) {
    const bool repeats = row > 0 && random.below(10) == 0;
    double target = 0;
    for (Index input = 0; input < inputs; ++input) {
      const double x = repeats ? problem.inputs(row - 1, input) : std::pow(random.uniform(), 2);
      problem.inputs(row, input) = x > 0.5 && x < 0.6 ? x / 2 : x;
      target += std::sin(5 * problem.inputs(row, input));
    }
    problem.noise.push_back(noise * random.uniform(1, 3));
    problem.targets(row, 0) = target + std::sqrt(problem.noise.back()) * random.normal();
  }
  return problem;
}

/// Among the rows, on one of them, beyond both ends, and very far away.
inline Matrix testPointsFor(const OwnedProblem& problem, Random& random) {
  Matrix points(24, problem.inputs.columns());
  for (double& value : points.values()) value = random.uniform(-0.4, 1.4);
  copy(problem.inputs.view().rowBlock(only(0)), points.view().rowBlock(only(0)));
  points(1, 0) = 30;
  return points;
}

/// The largest difference in a mean or a deviation, over the posterior deviation.
inline double posteriorGap(const Solution& actual, std::span<const double> mean,
                           std::span<const double> variance) {
  double gap = 0;
  for (std::size_t i = 0; i < mean.size(); ++i) {
    const double deviation = std::sqrt(variance[i]);
    for (const double difference :
         {actual.mean.values()[i] - mean[i], std::sqrt(actual.variance[i]) - deviation})
      gap = std::isnan(difference) ? HUGE_VAL : std::max(gap, std::abs(difference) / deviation);
  }
  return gap;
}

/// Holds a solver to the dense one's results, and to the textbook's.
class Agreement {
 public:
  Agreement(const OwnedProblem& problem, const Matrix& points) : problem_(problem), points_(points) {}

  void check(Solver& solver) {
    const Request request{Inverse::gradient, points_.view(), Spread::covariance};
    const Solution actual = solver.solve(request, monitor_);
    REQUIRE(actual.outcome == Outcome::done);
    CHECK(error(solver.covariance(monitor_).values(), reference_.covariance(points_).values()) < 1e-6);
    CHECK(error(actual.logLikelihood, dense({}).logLikelihood) < 1e-8);
    CHECK(error(actual.logLikelihood, reference_.logLikelihood()) < 1e-8);
    CHECK(error(actual.weights.values(), reference_.weights()) < 1e-6);
    CHECK(error(actual.inverseDiagonal, reference_.inverseDiagonal()) < 1e-5);
    CHECK(error(problem_.gradientIn(actual), reference_.gradient()) < 1e-5);
    checkPosterior(solver, std::nullopt);
    if (components(problem_.kernel).size() > 1) checkPosterior(solver, 1);
  }

 private:
  Solution dense(const Request& request, Index tileSize = 64) {
    dense_.load(problem_.view(), {.size = tileSize});
    return dense_.solve(request, monitor_);
  }

  // Rounding is a matter of luck, so the dense solver's is the worst of several tilings. Two solvers that
  // both have it can differ by twice as much.
  void checkPosterior(Solver& solver, std::optional<Index> component) {
    const Request request{Inverse::none, points_.view(), Spread::variance, component};
    const std::vector<double> mean = reference_.mean(points_, component);
    const std::vector<double> variance = reference_.variance(points_, component);
    double rounding = 0;
    for (const Index tileSize : {8, 24, 64})
      rounding = std::max(rounding, posteriorGap(dense(request, tileSize), mean, variance));
    const Solution actual = solver.solve(request, monitor_);
    REQUIRE(actual.outcome == Outcome::done);
    const Solution expected = dense(request);
    CHECK(posteriorGap(actual, expected.mean.values(), expected.variance) < std::max(1e-6, 2 * rounding));
    CHECK(posteriorGap(actual, mean, variance) < std::max(1e-6, 2 * rounding));
  }

  const OwnedProblem& problem_;
  const Matrix& points_;
  Reference reference_ = problem_.reference();
  CpuBackend cpu_;
  TiledSolver dense_{cpu_};
  Monitor monitor_;
};

}  // namespace gpscope::test
