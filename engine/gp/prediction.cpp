#include "gp/prediction.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/statistics.hpp"
#include "core/text.hpp"

namespace gpscope {
namespace {

/// A variance is the prior less what the data explain, so its rounding error is relative to the prior.
constexpr double kRoundingShare = 1e-9;

void settleVariances(Posterior& posterior, std::span<const double> prior) {
  Index lost = 0;
  for (Index i = 0; i < std::ssize(prior); ++i) {
    double& variance = posterior.variance[i];
    const bool isSound = variance >= -kRoundingShare * prior[i];
    variance = isSound ? std::max(variance, 0.0) : kMissing;
    lost += isSound ? 0 : 1;
    if (posterior.covariance.rows() > 0) posterior.covariance(i, i) = variance;
  }
  if (lost == 0) return;
  posterior.notes.push_back(
      fmt::format("Precision was lost at {}: the variance came out negative, and is left empty. "
                  "A larger noise would cure it.",
                  countOf(lost, "point")));
}

void addToBand(Band& band, double mean, double variance, bool logTarget) {
  const double deviation = std::sqrt(variance);
  const auto restore = [&](double value) { return logTarget ? std::exp(value) : value; };
  band.deviation.push_back(logTarget ? std::exp(mean + variance / 2) * std::sqrt(std::expm1(variance))
                                     : deviation);
  band.lower.push_back(restore(mean - kBand95 * deviation));
  band.upper.push_back(restore(mean + kBand95 * deviation));
}

}  // namespace

Posterior posteriorAt(Regressor& regressor, const Matrix& points, Spread spread, Monitor& monitor,
                      std::optional<Index> component) {
  if (points.rows() == 0) return {};
  Solution solution =
      regressor.solve({Inverse::none, points.view(), spread, component, /*needsLikelihood=*/false}, monitor);
  for (Index target = 0; target < solution.mean.columns(); ++target) {
    for (double& mean : solution.mean.column(target))
      mean = mean * regressor.unitOf(target) + (component ? 0 : regressor.priorMean(target));
  }
  Posterior posterior{{solution.mean.column(0).begin(), solution.mean.column(0).end()},
                      std::move(solution.variance),
                      spread == Spread::covariance ? regressor.covariance(monitor) : Matrix(),
                      {},
                      std::move(solution.mean)};
  if (spread != Spread::none)
    settleVariances(posterior, regressor.kernel().priorVariances(points.view(), component));
  return posterior;
}

Posterior ofTarget(const Posterior& posterior, const Regressor& regressor, Index target) {
  if (posterior.mean.empty()) return {};
  const std::span means = posterior.means.column(target);
  Posterior other{{means.begin(), means.end()}, posterior.variance, {}, {}};
  for (double& variance : other.variance) variance *= std::pow(regressor.unitOf(target), 2);
  return other;
}

double typicalNoise(const Regressor& regressor, Index target) {
  return regressor.model().noise.value.value() * std::pow(regressor.unitOf(target), 2) +
         summarise(regressor.observations().knownVariances).mean;
}

Prediction inTargetUnits(const Posterior& posterior, const Regressor& regressor, bool logTarget,
                         std::span<const double> noiseSd, Index target) {
  const double typical = typicalNoise(regressor, target);
  Prediction prediction;
  for (std::size_t i = 0; i < posterior.mean.size(); ++i) {
    const double mean = posterior.mean[i];
    const double median = prediction.median.emplace_back(logTarget ? std::exp(mean) : mean);
    const double known = noiseSd.empty() ? kMissing : std::pow(noiseSd[i] / (logTarget ? median : 1), 2);
    const double observed =
        posterior.variance[i] + (std::isnan(known) ? typical : regressor.model().noise.value.value() + known);
    prediction.mean.push_back(logTarget ? std::exp(mean + observed / 2) : mean);
    addToBand(prediction.function, mean, posterior.variance[i], logTarget);
    addToBand(prediction.observation, mean, observed, logTarget);
  }
  return prediction;
}

std::vector<Column> predictionColumns(Prediction prediction, bool logTarget) {
  std::vector<Column> columns;
  const auto add = [&](const char* name, std::vector<double>& values) {
    columns.push_back({.name = name, .values = std::move(values)});
  };
  add("mean", prediction.mean);
  add("sd_function", prediction.function.deviation);
  add("sd_observation", prediction.observation.deviation);
  add("function_lower95", prediction.function.lower);
  add("function_upper95", prediction.function.upper);
  add("observation_lower95", prediction.observation.lower);
  add("observation_upper95", prediction.observation.upper);
  if (logTarget) add("median", prediction.median);
  return columns;
}

Column createExtrapolationColumn(const std::vector<bool>& isExtrapolated) {
  return {.name = "extrapolated", .values = {isExtrapolated.begin(), isExtrapolated.end()}};
}

std::vector<Column> createComponentColumns(const std::string& name, const Posterior& posterior) {
  std::vector<double> standardDeviations = posterior.variance;
  for (double& value : standardDeviations) value = std::sqrt(value);
  return {{.name = fmt::format("mean({})", name), .values = posterior.mean},
          {.name = fmt::format("sd({})", name), .values = std::move(standardDeviations)}};
}

void exponentiateCovariance(Posterior& posterior) {
  std::vector<double> means = posterior.mean;
  for (std::size_t i = 0; i < means.size(); ++i) means[i] = std::exp(means[i] + posterior.variance[i] / 2);
  Matrix& covariance = posterior.covariance;
  for (Index j = 0; j < covariance.columns(); ++j) {
    for (Index i = 0; i < covariance.rows(); ++i)
      covariance(i, j) = means[i] * means[j] * std::expm1(covariance(i, j));
  }
}

}  // namespace gpscope
