#include "gp/extrapolation.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <ranges>

#include "core/statistics.hpp"

namespace gpscope {
namespace {

/// With this fraction of the prior variance left, a prediction is little more than the prior mean.
constexpr double kMaxVarianceFraction = 0.9;
/// The hull of a pair is bounded along this many directions.
constexpr int kDirectionCount = 16;
/// The cost grows with the number of pairs, so only so many inputs are paired.
constexpr Index kMaxPairedInputCount = 16;

/// Returns the fraction of its width by which a hull is widened, so that new points from the training
/// distribution are rarely outside any hull. n uniform points leave about 1 / √(2 n) of a square's diagonal
/// uncovered at a corner, and the largest such gap grows with the logarithm of the number of pairs.
double computeHullMargin(Index rowCount, Index inputCount) {
  constexpr double kMinMargin = 0.05;
  const auto pairCount = static_cast<double>(inputCount * (inputCount - 1)) / 2;
  return std::max(kMinMargin, std::sqrt(std::log(pairCount) / static_cast<double>(rowCount)));
}

/// Sets `isOutside` where `values` leave the range of `trainingValues` by more than `margin` times its width.
void markOutsideRange(std::span<const double> values, std::span<const double> trainingValues, double margin,
                      std::vector<bool>& isOutside) {
  const auto [low, high] = boundsOf(trainingValues);
  // A width of zero would let rounding errors of collinear inputs count.
  const double slack = margin * std::max(high - low, 1.0);
  for (const auto [index, value] : std::views::enumerate(values)) {
    if (value < low - slack || value > high + slack) isOutside[index] = true;
  }
}

/// Centers and scales each column of `points` by the mean and standard deviation of that of `training`.
Matrix standardizeColumns(Matrix points, const Matrix& training) {
  for (Index input = 0; input < points.columns(); ++input) {
    const Summary summary = summarise(training.column(input));
    for (double& value : points.column(input))
      value = summary.deviation > 0 ? (value - summary.mean) / summary.deviation : 0;
  }
  return points;
}

/// Both matrices are standardized. The directions are evenly spaced after the pair is decorrelated, so a
/// narrow diagonal strip is bounded as tightly as a disk.
void markOutsideHull(const Matrix& points, const Matrix& training, Index first, Index second,
                     std::vector<bool>& isOutside) {
  constexpr double kMinResidualVariance = 1e-6;
  const std::span firstValues = training.column(first);
  const double correlation =
      std::transform_reduce(firstValues.begin(), firstValues.end(), training.column(second).begin(), 0.0) /
      static_cast<double>(training.rows());
  const double residualScale = std::sqrt(std::max(1 - correlation * correlation, kMinResidualVariance));
  const double margin = computeHullMargin(training.rows(), training.columns());
  for (int direction = 1; direction < kDirectionCount; ++direction) {
    const double angle = std::numbers::pi * direction / kDirectionCount;
    const double secondWeight = std::sin(angle) / residualScale;
    const double firstWeight = std::cos(angle) - correlation * secondWeight;
    const auto project = [&](const Matrix& matrix) {
      std::vector<double> projections(matrix.rows());
      std::ranges::transform(matrix.column(first), matrix.column(second), projections.begin(),
                             [=](double a, double b) { return firstWeight * a + secondWeight * b; });
      return projections;
    };
    markOutsideRange(project(points), project(training), margin, isOutside);
  }
}

}  // namespace

std::vector<bool> findExtrapolatedPoints(const Regressor& regressor, const Matrix& points,
                                         std::span<const double> variances, std::optional<Index> component) {
  std::vector<bool> isExtrapolated(points.rows());
  if (points.rows() == 0) return isExtrapolated;
  const std::vector<double> priorVariances = regressor.kernel().priorVariances(points.view(), component);
  for (const auto [index, variance] : std::views::enumerate(variances))
    isExtrapolated[index] = variance > kMaxVarianceFraction * priorVariances[index];

  const Matrix& training = regressor.observations().inputs;
  const Index inputCount = training.columns();
  for (Index input = 0; input < inputCount; ++input)
    markOutsideRange(points.column(input), training.column(input), 0, isExtrapolated);
  if (inputCount < 2 || inputCount > kMaxPairedInputCount) return isExtrapolated;

  const Matrix standardizedPoints = standardizeColumns(points, training);
  const Matrix standardizedTraining = standardizeColumns(training, training);
  for (Index first = 0; first < inputCount; ++first) {
    for (Index second = first + 1; second < inputCount; ++second)
      markOutsideHull(standardizedPoints, standardizedTraining, first, second, isExtrapolated);
  }
  return isExtrapolated;
}

}  // namespace gpscope
