#include "gp/diagnostics.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "core/statistics.hpp"

namespace gpscope {

std::vector<double> Validation::standardisedResiduals() const {
  std::vector<double> residuals(actual.size());
  for (std::size_t i = 0; i < actual.size(); ++i)
    residuals[i] = (actual[i] - mean[i]) / std::sqrt(variance[i]);
  return residuals;
}

Scores Validation::scores() const {
  const std::vector<double> residuals = standardisedResiduals();
  Scores sums;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    sums.rmse += std::pow(actual[i] - mean[i], 2);
    sums.nll += (residuals[i] * residuals[i] + std::log(2 * std::numbers::pi * variance[i])) / 2;
    sums.coverage95 += std::isnan(variance[i]) ? kMissing : std::abs(residuals[i]) <= kBand95 ? 1 : 0;
  }
  const auto count = static_cast<double>(actual.size());
  return {std::sqrt(sums.rmse / count), sums.nll / count, sums.coverage95 / count};
}

Validation leaveOneOut(const Regressor& regressor, const Solution& solution, Index target) {
  const Observations& rows = regressor.observations();
  const std::span actual = rows.target(target);
  const double unit = regressor.unitOf(target);
  Validation validation{{actual.begin(), actual.end()}, {}, {}, rows.rows};
  for (Index i = 0; i < rows.count(); ++i) {
    validation.variance.push_back(unit * unit / solution.inverseDiagonal[i]);
    validation.mean.push_back(actual[i] - unit * solution.weights(i, target) / solution.inverseDiagonal[i]);
  }
  return validation;
}

std::vector<Validation> leaveOneOutByTarget(const Regressor& regressor, const Solution& solution) {
  std::vector<Validation> validations(solution.weights.columns());
  for (Index target = 0; Validation& each : validations) each = leaveOneOut(regressor, solution, target++);
  return validations;
}

Validation validate(const Posterior& atRows, const Regressor& regressor, const Observations& rows,
                    Index target) {
  if (rows.count() == 0) return {};
  Posterior posterior = ofTarget(atRows, regressor, target);
  posterior.variance.resize(rows.count(), kMissing);
  const double usual = summarise(regressor.observations().knownVariances).mean;
  for (Index i = 0; i < rows.count(); ++i)
    posterior.variance[i] +=
        regressor.addedVariance(target) + (rows.knownVariances.empty() ? usual : rows.knownVariances[i]);
  const std::span actual = rows.target(target);
  return {
      {actual.begin(), actual.end()}, std::move(posterior.mean), std::move(posterior.variance), rows.rows};
}

Validation validateOn(Regressor& regressor, const Observations& rows, Monitor& monitor) {
  return validate(posteriorAt(regressor, rows.inputs, Spread::variance, monitor), regressor, rows, 0);
}

std::vector<double> inputRelevance(Regressor& regressor, std::span<const Variable> variables, Random& random,
                                   Monitor& monitor) {
  constexpr Index kPairs = 512;
  const Matrix& inputs = regressor.observations().inputs;
  if (variables.size() == 1) return {1};
  const auto drawRows = [&] {
    std::vector<Index> rows(kPairs);
    for (Index& row : rows) row = random.below(inputs.rows());
    return selectRows(inputs, rows);
  };
  const Matrix points = drawRows();
  const Matrix others = drawRows();
  const Matrix before = posteriorAt(regressor, points, Spread::none, monitor).means;

  std::vector<double> changes;
  for (const Variable& variable : variables) {
    Matrix changed = points;
    copy(others.view().columnBlock(variable.inputs), changed.view().columnBlock(variable.inputs));
    const Matrix after = posteriorAt(regressor, changed, Spread::none, monitor).means;
    double& change = changes.emplace_back();
    for (Index i = 0; i < std::ssize(after.values()); ++i)
      change += std::pow((after.values()[i] - before.values()[i]) / regressor.unitOf(i / kPairs), 2);
  }
  const double total = std::reduce(changes.begin(), changes.end());
  for (double& change : changes)
    change = total > 0 ? change / total : 1 / static_cast<double>(changes.size());
  return changes;
}

}  // namespace gpscope
