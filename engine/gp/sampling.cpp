#include "gp/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "gp/prediction.hpp"

namespace gpscope {
namespace {

void addScaled(std::span<double> to, std::span<const double> from, double factor) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * from[i];
}

/// Returns the point with the largest variance among those over their tolerance, if there is one.
std::optional<Index> findPivot(std::vector<double> variances, std::span<const double> tolerances) {
  for (const auto [variance, tolerance] : std::views::zip(variances, tolerances))
    variance = variance > tolerance ? variance : 0;
  const double largest = std::ranges::max(variances);
  if (largest == 0) return std::nullopt;
  // On a grid many variances tie, and rounding, which differs between solvers, must not choose among them.
  return std::ranges::find_if(variances, [=](double variance) { return variance >= 0.9 * largest; }) -
         variances.begin();
}

}  // namespace

PivotedCholesky::PivotedCholesky(Matrix covariance) : covariance_(std::move(covariance)) {
  // A variance that was lost to rounding is NaN, and counts as none.
  for (Index i = 0; i < covariance_.rows(); ++i)
    variances_.push_back(covariance_(i, i) = std::fmax(covariance_(i, i), 0));
}

std::span<const double> PivotedCholesky::eliminate(Index point, double noise) {
  std::vector<double> column(covariance_.column(point).begin(), covariance_.column(point).end());
  for (const std::vector<double>& earlier : columns_) addScaled(column, earlier, -earlier[point]);
  const double pivot = variances_[point] + noise;
  for (std::size_t i = 0; i < column.size(); ++i) {
    column[i] = pivot > 0 ? column[i] / std::sqrt(pivot) : 0;
    variances_[i] = std::max(variances_[i] - column[i] * column[i], 0.0);
  }
  if (noise == 0) variances_[point] = 0;
  return columns_.emplace_back(std::move(column));
}

// A smooth function's covariance is singular. Pivoting finds its rank, where jitter would roughen the draws.
Matrix drawSamples(Regressor& regressor, const Matrix& points, Belief belief, Index count, std::uint64_t seed,
                   Monitor& monitor) {
  if (points.rows() > kMostSampledPoints)
    throw InputError("Samples are limited to " + countOf(kMostSampledPoints, "point") + ".");
  Matrix samples(points.rows(), count, regressor.priorMean());
  if (samples.values().empty()) return samples;
  Matrix covariance;
  if (belief == Belief::prior) {
    covariance = regressor.kernel().priorCovariance(points.view());
  } else {
    Posterior posterior = posteriorAt(regressor, points, Spread::covariance, monitor);
    for (Index sample = 0; sample < count; ++sample)
      std::ranges::copy(posterior.mean, samples.column(sample).begin());
    covariance = std::move(posterior.covariance);
  }

  PivotedCholesky factor(std::move(covariance));
  // Each point has its own tolerance, since the variances may differ by many orders of magnitude.
  std::vector<double> tolerances = regressor.kernel().priorVariances(points.view());
  for (const auto [tolerance, variance] : std::views::zip(tolerances, factor.variances()))
    tolerance = std::max(1e-14 * tolerance, 1e-10 * variance);
  Random random(seed);
  for (;;) {
    const std::optional<Index> pivot = findPivot(factor.variances(), tolerances);
    if (!pivot) return samples;
    if (monitor.cancelled()) throw Cancelled();
    const std::span<const double> column = factor.eliminate(*pivot);
    for (Index sample = 0; sample < count; ++sample)
      addScaled(samples.column(sample), column, random.normal());
  }
}

Matrix inTargetUnits(Matrix samples, bool logTarget) {
  if (!logTarget) return samples;
  for (double& value : samples.values()) value = std::exp(value);
  return samples;
}

}  // namespace gpscope
