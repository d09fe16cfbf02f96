#pragma once

#include <vector>

#include "core/random.hpp"
#include "gp/prediction.hpp"

namespace gpscope {

struct Scores {
  double rmse = 0;
  double nll = 0;         ///< the negative log density of a target, averaged
  double coverage95 = 0;  ///< the share of targets inside the observation band
};

/// Targets beside predictions that were made without them, on the model's scale.
struct Validation {
  std::vector<double> actual;
  std::vector<double> mean;
  std::vector<double> variance;  ///< with the noise
  std::vector<Index> rows;       ///< in the table

  /// Each is standard normal if the model is right.
  std::vector<double> standardisedResiduals() const;
  Scores scores() const;
};

/// Each training row from all the others, in closed form. The solution includes Inverse::diagonal.
Validation leaveOneOut(const Regressor& regressor, const Solution& solution, Index target = 0);
std::vector<Validation> leaveOneOutByTarget(const Regressor& regressor, const Solution& solution);

/// If the posterior has no variances, they are NaN, and so are the scores that need them.
Validation validate(const Posterior& atRows, const Regressor& regressor, const Observations& rows,
                    Index target);
/// Of the first target.
Validation validateOn(Regressor& regressor, const Observations& rows, Monitor& monitor);

/// Each variable's share of the change in the mean when it alone takes another row's value.
/// The shares sum to 1, and depend neither on units nor on the kind of kernel.
std::vector<double> inputRelevance(Regressor& regressor, std::span<const Variable> variables, Random& random,
                                   Monitor& monitor);

}  // namespace gpscope
