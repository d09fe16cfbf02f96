#pragma once

#include <map>

#include "backends/cpu/cpu_helper.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/problems.hpp"
#include "tiles/tiled_solver.hpp"

namespace gpscope::test {

constexpr const char* kRbf = "rbf(variance=1.3, length=1.1)";

/// What works beside the device under test.
struct Company {
  int moreCards = 0;
  std::optional<double> helperShare{};
  std::size_t hostMemoryLimit = std::numeric_limits<std::size_t>::max();
};

struct SolverFixture {
  explicit SolverFixture(const BackendOptions& options = {.lanes = 4}, const Company& company = {})
      : backend(openBackend(options)), team(teamWith(options, company)) {}

  Team teamWith(const BackendOptions& options, const Company& company) {
    Team all(*backend);
    for (int card = 0; card < company.moreCards; ++card)
      all.devices.push_back(others.emplace_back(openBackend(options)).get());
    if (company.helperShare) all.helper = others.emplace_back(std::make_unique<CpuHelper>()).get();
    all.helperShare = company.helperShare.value_or(0);
    all.hostMemoryLimit = company.hostMemoryLimit;
    return all;
  }

  Solution solve(const Request& request) {
    Solution solution = solver.solve(request, monitor);
    REQUIRE(solution.outcome == Outcome::done);
    return solution;
  }

  /// Every result that the solver offers, in an order that reuses the factor and then overwrites it.
  void checkEverything(const OwnedProblem& problem, const Matrix& points) {
    const Reference reference = problem.reference();
    const Solution fit = solve({Inverse::weights});
    CHECK(error(fit.logLikelihood, reference.logLikelihood()) < 1e-11);
    CHECK(error(fit.weights.values(), reference.weights()) < 1e-10);
    CHECK(error(solve({.points = points.view(), .spread = Spread::none}).mean.values(),
                reference.mean(points)) < 1e-10);
    CHECK(error(solve({.points = points.view()}).variance, reference.variance(points)) < 1e-10);
    CHECK(error(solve({.points = points.view(), .spread = Spread::covariance}).mean.values(),
                reference.mean(points)) < 1e-10);
    CHECK(error(solver.covariance(monitor).values(), reference.covariance(points).values()) < 1e-10);
    const Solution full = solve({Inverse::gradient});
    CHECK(error(full.inverseDiagonal, reference.inverseDiagonal()) < 1e-10);
    CHECK(error(problem.gradientIn(full), reference.gradient()) < 1e-9);
  }

  std::map<TaskKind, Index> drainCounts() {
    std::map<TaskKind, Index> counts;
    for (const TraceEvent& event : monitor.drain()) ++counts[event.cost.kind];
    return counts;
  }

  std::unique_ptr<Backend> backend;
  std::vector<std::unique_ptr<Backend>> others;
  Team team;
  TiledSolver solver{team};
  Monitor monitor{Tracing::on};
  Random random{7};
};

}  // namespace gpscope::test
