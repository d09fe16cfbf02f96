#include <numeric>
#include <set>

#include "engine/tiles/solver_fixture.hpp"
#include "gp/folds.hpp"
#include "gp/likelihood_map.hpp"
#include "support/fitted.hpp"

namespace gpscope::test {
namespace {

constexpr double kNoise = 0.07;

struct RandomModel {
  RandomModel(const std::string& kernel, Index count, Index inputs)
      : problem(OwnedProblem::random(kernel, count, inputs, random)) {
    regressor.condition(rows, model);
  }

  Reference referenceFor(const Observations& some, const Model& with, double priorMean) const {
    std::vector<double> noise = some.knownVariances;
    std::vector<double> targets = targetsOf(some);
    for (double& each : noise) each += with.noise.value.value();
    for (double& each : targets) each -= priorMean;
    return {with.kernel, some.inputs, targets, noise};
  }

  Random random{4};
  OwnedProblem problem;
  Observations rows{problem.inputs, problem.targets, problem.noise, sequence(problem.inputs.rows())};
  Model model{problem.kernel, {kNoise}};
  Regressor regressor{runOptions()};
  Monitor monitor{Tracing::on};
};

double averageOf(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

TEST_CASE("Each fold is predicted from the others, in a batch or one at a time", "[model]") {
  const auto [kernel, inputs, folds] =
      GENERATE(table<std::string, Index, Index>({{"rbf(variance=1, length=1) + linear(variance=1)", 3, 7},
                                                 {"matern12(variance=1, length=1)", 1, 2},
                                                 {kRbf, 3, 150}}));
  RandomModel fitted(kernel, 150, inputs);
  const Validation validation = crossValidate(fitted.regressor, folds, 3, fitted.monitor).front();
  std::set<Index> seen;
  for (const std::vector<Index>& part : dealFolds(150, folds, 3)) {
    CHECK(std::ssize(part) >= 150 / folds);
    std::vector<Index> others = sequence(150);
    std::erase_if(others, [&](Index row) { return std::ranges::contains(part, row); });
    const Observations training = fitted.rows.subset(others);
    const Reference reference = fitted.referenceFor(training, fitted.model, averageOf(targetsOf(training)));
    const Matrix points = selectRows(fitted.rows.inputs, part);
    const std::vector<double> mean = reference.mean(points);
    const std::vector<double> variance = reference.variance(points);
    for (std::size_t i = 0; const Index row : part) {
      seen.insert(row);
      CHECK(error(validation.mean[row], mean[i] + averageOf(targetsOf(training))) < 1e-10);
      CHECK(error(validation.variance[row], variance[i++] + kNoise + fitted.rows.knownVariances[row]) <
            1e-10);
    }
  }
  CHECK(seen.size() == 150);
  CHECK(fitted.regressor.observations() == fitted.rows);
  CHECK_THROWS_WITH(crossValidate(fitted.regressor, 151, 3, fitted.monitor),
                    "150 rows cannot be split into 151 folds.");
}

TEST_CASE("The map has the likelihood of each pair of values, whichever solver suits it", "[model]") {
  const auto [kernel, inputs] =
      GENERATE(table<std::string, Index>({{kRbf, 3}, {kRbf, 1}, {"matern32(variance=1, length=1)", 1}}));
  RandomModel fitted(kernel, 300, inputs);
  const std::array<MapAxis, 2> axes{{{1, {0.01, 0.3, 5}}, {2, {0.001, 1}}}};
  const Matrix map = mapLikelihood(fitted.regressor, fitted.rows, fitted.model, axes, fitted.monitor);
  for (Index i = 0; i < 6; ++i) {
    Model model = fitted.model;
    model.kernel.terms[0].lengths[0].value = axes[0].values[i % 3];
    model.noise.value = axes[1].values[i / 3];
    CHECK(error(map(i % 3, i / 3),
                fitted.referenceFor(fitted.rows, model, averageOf(targetsOf(fitted.rows))).logLikelihood()) <
          1e-9);
  }
  const std::vector<TraceEvent> events = fitted.monitor.drain();
  if (inputs > 1) CHECK(std::ranges::max(events, {}, &TraceEvent::run).run == 0);
}

TEST_CASE("A cell of the map that does not factor is empty", "[model]") {
  RandomModel fitted(kRbf, 60, 3);
  fitted.rows.knownVariances.clear();
  const Matrix map =
      mapLikelihood(fitted.regressor, fitted.rows, fitted.model, {{{1, {1e4}}, {2, {0, 1}}}}, fitted.monitor);
  CHECK(std::isnan(map(0, 0)));
  CHECK(std::isfinite(map(0, 1)));
}

}  // namespace
}  // namespace gpscope::test
