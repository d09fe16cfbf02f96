#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gp/regressor.hpp"

namespace gpscope {

/// Returns for each of `points` whether the training data do not support a prediction there: it is outside
/// the range of an input, outside the convex hull of a pair of inputs, or keeps nearly all of its prior
/// variance. `variances` are the posterior's, of `component` if that is given.
std::vector<bool> findExtrapolatedPoints(const Regressor& regressor, const Matrix& points,
                                         std::span<const double> variances,
                                         std::optional<Index> component = std::nullopt);

}  // namespace gpscope
