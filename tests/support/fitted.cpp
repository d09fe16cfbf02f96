#include "support/fitted.hpp"

#include <fmt/format.h>

#include "covariance/parser.hpp"
#include "support/device.hpp"

namespace gpscope::test {
namespace {

Model modelOf(const FitChoices& choices) {
  return {parseKernel(choices.kernel), choices.noise.empty() ? Parameter() : parseNoise(choices.noise),
          choices.mean};
}

}  // namespace

Table tableOf(const std::vector<Values>& columns) {
  Table table{"test.csv", true};
  for (const Values& values : columns) {
    table.columns.push_back({.name = fmt::format("x{}", table.columns.size() + 1), .values = values});
  }
  table.columns.back().name = "y";
  for (Index row = 0; row < std::ssize(columns[0]); ++row) table.lines.push_back(row + 2);
  return table;
}

Values mapped(Values values, const std::function<double(double)>& function) {
  for (double& value : values) value = function(value);
  return values;
}

Values noisy(Values values, double deviation, std::uint64_t seed) {
  Random random(seed);
  return mapped(std::move(values), [&](double value) { return value + deviation * random.normal(); });
}

Values uniformValues(Index count, double high, Random& random) {
  return mapped(Values(count), [&](double) { return random.uniform(0, high); });
}

double rootMeanSquareError(const Values& actual, const Values& expected) {
  double sum = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) sum += std::pow(actual.at(i) - expected[i], 2);
  return std::sqrt(sum / static_cast<double>(expected.size()));
}

Fitted::Fitted(const Table& table, const FitChoices& choices)
    : dataset(makeDataset(table, choices.data)),
      regressor(runOptions()),
      result(fit(regressor, dataset, modelOf(choices), choices.optimiser, monitor, choices.observer)) {}

Posterior Fitted::posterior(const std::vector<Values>& inputs) {
  Matrix points(std::ssize(inputs[0]), std::ssize(inputs));
  for (Index i = 0; i < points.columns(); ++i) std::ranges::copy(inputs[i], points.column(i).begin());
  return posteriorAt(regressor, points, Spread::variance, monitor);
}

Prediction Fitted::predict(const std::vector<Values>& inputs) {
  return inTargetUnits(posterior(inputs), regressor, dataset.logTarget);
}

double Fitted::parameter(const std::string& name) const {
  const std::vector<std::string> names = parameterNames(result.model);
  return parametersOf(result.model).at(std::ranges::find(names, name) - names.begin()).value.value();
}

std::string Fitted::notes() const {
  return fmt::format("{} {}", fmt::join(dataset.notes, " "), fmt::join(result.notes, " "));
}

}  // namespace gpscope::test
