#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"
#include "gp/regressor.hpp"

namespace gpscope {

constexpr Index kMostSampledPoints = 5000;

/// A Cholesky factor built one chosen point at a time. Each step conditions the covariance on that point.
class PivotedCholesky {
 public:
  explicit PivotedCholesky(Matrix covariance);

  /// What is left of each point's variance.
  const std::vector<double>& variances() const { return variances_; }
  /// Conditions on an observation of one point, with this noise. Returns the factor's new column.
  std::span<const double> eliminate(Index point, double noise = 0);

 private:
  Matrix covariance_;
  std::vector<double> variances_;
  std::vector<std::vector<double>> columns_;
};

enum class Belief { prior, posterior };

/// Draws of the function at the points, one in each column, on the model's scale. Throws InputError for
/// more than kMostSampledPoints.
Matrix drawSamples(Regressor& regressor, const Matrix& points, Belief belief, Index count, std::uint64_t seed,
                   Monitor& monitor);

/// Takes draws from the model's scale to the target's.
Matrix inTargetUnits(Matrix samples, bool logTarget);

}  // namespace gpscope
