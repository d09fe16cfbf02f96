#pragma once

#include "gp/diagnostics.hpp"

namespace gpscope {

/// Deals the rows out at random to `folds` parts, and predicts each part from all the others, with the values
/// of the regressor's model. There is a result for each target. The regressor is conditioned as before when
/// this returns. Throws InputError if there are fewer rows than folds.
std::vector<Validation> crossValidate(Regressor& regressor, Index folds, std::uint64_t seed,
                                      Monitor& monitor);

/// The places of the rows in each part, in order. The larger parts come first.
std::vector<std::vector<Index>> dealFolds(Index rows, Index folds, std::uint64_t seed);

}  // namespace gpscope
