#pragma once

#include <span>
#include <string>
#include <vector>

#include "gp/regressor.hpp"

namespace gpscope {

/// The function's posterior at some points, on the model's scale.
struct Posterior {
  std::vector<double> mean;
  std::vector<double> variance;  ///< empty for Spread::none
  Matrix covariance;             ///< for Spread::covariance
  std::vector<std::string> notes;
  Matrix means{};  ///< of every target; all the above is of the first
};

/// A component is one operand of the kernel's outermost sum; its mean leaves out the prior mean.
Posterior posteriorAt(Regressor& regressor, const Matrix& points, Spread spread, Monitor& monitor,
                      std::optional<Index> component = std::nullopt);

/// The posterior of another target, without a covariance.
Posterior ofTarget(const Posterior& posterior, const Regressor& regressor, Index target);

/// The noise variance of a new observation whose own is not known.
double typicalNoise(const Regressor& regressor, Index target = 0);

struct Band {
  std::vector<double> deviation;
  std::vector<double> lower;
  std::vector<double> upper;
};

/// A posterior in the target's own units, with its two 95% bands.
struct Prediction {
  std::vector<double> mean;    ///< of a new observation
  std::vector<double> median;  ///< lower than the mean for a log target, and otherwise the same
  Band function;
  Band observation;
};

/// The posterior has variances. `noiseSd` is empty, or has each point's known deviation, or NaN.
Prediction inTargetUnits(const Posterior& posterior, const Regressor& regressor, bool logTarget,
                         std::span<const double> noiseSd = {}, Index target = 0);

/// `mean`, `median` for a log target, both deviations, and the bounds of both bands.
std::vector<Column> predictionColumns(Prediction prediction, bool logTarget);
/// `extrapolated`, as 1 or 0.
Column createExtrapolationColumn(const std::vector<bool>& isExtrapolated);

/// `mean(NAME)` and `sd(NAME)`, from the posterior of the kernel component called `name`.
std::vector<Column> createComponentColumns(const std::string& name, const Posterior& posterior);

/// Turns the covariance of the function's logarithm into that of the function.
void exponentiateCovariance(Posterior& posterior);

}  // namespace gpscope
