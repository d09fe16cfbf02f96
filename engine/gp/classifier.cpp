#include "gp/classifier.hpp"

#include <cmath>

#include "gp/diagnostics.hpp"
#include "runtime/memory_demand.hpp"

namespace gpscope {
namespace {

struct Fitness {
  double loss = 0;
  double slope = 0;  ///< by the sharpness; it rises with that
};

/// One row's worth, which is spread over all the labels.
double doubtAbout(const Observations& rows) { return 1 / static_cast<double>(rows.count() + 1); }

/// The cross-entropy. Without the doubt, where no label is predicted wrongly, the sharpness would be
/// infinite.
Fitness fitnessAt(double sharpness, const Matrix& scores, const Observations& rows) {
  const double doubt = doubtAbout(rows);
  const Matrix probabilities = softmax(scores, sharpness);
  Fitness fitness;
  for (Index label = 0; label < scores.columns(); ++label) {
    for (Index row = 0; const double indicator : rows.target(label)) {
      const double wanted = std::lerp(indicator, 1 / static_cast<double>(scores.columns()), doubt);
      fitness.loss -= wanted * std::log(probabilities(row, label));
      fitness.slope += (probabilities(row, label) - wanted) * scores(row, label);
      ++row;
    }
  }
  return fitness;
}

double bestSharpness(const Matrix& scores, const Observations& rows) {
  double low = 1e-2;
  double high = 1e3;
  while (high > 1.005 * low) {
    const double middle = std::sqrt(low * high);
    (fitnessAt(middle, scores, rows).slope < 0 ? low : high) = middle;
  }
  return low;
}

Matrix meansOf(std::span<const Validation> indicators) {
  Matrix means(std::ssize(indicators.front().mean), std::ssize(indicators));
  for (Index label = 0; const Validation& each : indicators)
    std::ranges::copy(each.mean, means.column(label++).begin());
  return means;
}

Matrix leftOutMeans(Regressor& regressor, Monitor& monitor) {
  try {
    return meansOf(leaveOneOutByTarget(regressor, regressor.solve({Inverse::diagonal}, monitor)));
  } catch (const MemoryShortage& shortage) {
    throw MemoryShortage(
        std::string(shortage.what()) +
        " The classes' probabilities need that; fit and predict leave them out with --mean-only.");
  }
}

}  // namespace

Matrix Link::scoresOf(Matrix means) const {
  constexpr double kLinearBelow = -30;
  for (double& value : means.values()) {
    const double x = value / softness;
    value = x < kLinearBelow ? x : std::log(std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))));
  }
  return means;
}

Matrix Link::probabilitiesOf(const Matrix& means) const {
  Matrix probabilities = softmax(scoresOf(means), sharpness);
  for (double& value : probabilities.values()) value = std::log(std::max(value, least));
  return softmax(std::move(probabilities));
}

Calibration calibrate(Regressor& regressor, Monitor& monitor) {
  const Observations& rows = regressor.observations();
  const Matrix means = leftOutMeans(regressor, monitor);
  std::pair<double, Link> best{HUGE_VAL, {}};
  for (const double softness : {0.02, 0.06, 0.2, 2.0}) {
    const Matrix scores = Link{softness}.scoresOf(means);
    const double sharpness = bestSharpness(scores, rows);
    if (const double loss = fitnessAt(sharpness, scores, rows).loss; loss < best.first)
      best = {loss, {softness, sharpness, doubtAbout(rows) / static_cast<double>(means.columns())}};
  }
  const Link link = best.second;
  return {link, {rows, means, link.probabilitiesOf(means)}};
}

ClassValidation classifyRows(Regressor& regressor, const Observations& rows, const std::optional<Link>& link,
                             Monitor& monitor) {
  const Matrix means = posteriorAt(regressor, rows.inputs, Spread::none, monitor).means;
  return {rows, means, link ? link->probabilitiesOf(means) : Matrix(means.rows(), means.columns(), kMissing)};
}

ClassValidation classifyRows(const Observations& rows, std::span<const Validation> indicators,
                             const Link& link) {
  const Matrix means = meansOf(indicators);
  return {rows, means, link.probabilitiesOf(means)};
}

std::vector<Column> classColumns(const Matrix& means, const std::optional<Link>& link,
                                 const Dataset& dataset) {
  std::vector<Column> columns{dataset.labelsOf("class", bestColumns(means))};
  if (!link) return columns;
  const Matrix probabilities =
      means.rows() > 0 ? link->probabilitiesOf(means) : Matrix(0, std::ssize(dataset.classes));
  for (Index i = 0; const std::string& name : dataset.targetNames) {
    const std::span own = probabilities.column(i++);
    columns.push_back({.name = "probability(" + name + ")", .values = {own.begin(), own.end()}});
  }
  return columns;
}

}  // namespace gpscope
