#pragma once

#include "gp/class_validation.hpp"
#include "gp/regressor.hpp"

// Classification, by regression on the indicators of the classes. The class with the highest mean is
// predicted.

namespace gpscope {

/// Turns means m into probabilities, in proportion to softplus(m / softness) ^ sharpness. A mean estimates a
/// probability itself, which a small softness keeps; with a large one, this is a softmax of the means.
struct Link {
  double softness = 1;
  double sharpness = 1;
  double least = 0;  ///< the rows cannot vouch for a smaller probability

  /// The logarithms of the softplus.
  Matrix scoresOf(Matrix means) const;
  Matrix probabilitiesOf(const Matrix& means) const;
};

struct Calibration {
  Link link;
  ClassValidation leaveOneOut;
};

/// Finds the link under which the leave-one-out predictions make the labels most likely.
Calibration calibrate(Regressor& regressor, Monitor& monitor);

/// Without a link there are no probabilities.
ClassValidation classifyRows(Regressor& regressor, const Observations& rows, const std::optional<Link>& link,
                             Monitor& monitor);
/// From predictions of each class's indicator at those rows.
ClassValidation classifyRows(const Observations& rows, std::span<const Validation> indicators,
                             const Link& link);

/// `class`, and with a link `probability(NAME)` for each class, from the means of the indicators.
std::vector<Column> classColumns(const Matrix& means, const std::optional<Link>& link,
                                 const Dataset& dataset);

}  // namespace gpscope
