#pragma once

#include <string>
#include <vector>

#include "gp/regressor.hpp"
#include "gp/scales.hpp"

namespace gpscope {

/// Plain sentences on an optimised model: whether it found anything, and which values ran to a bound.
std::vector<std::string> describeOptimum(const Model& fitted, const Model& given, const Dataset& dataset,
                                         const DataScales& scales, double logLikelihood);

/// Names those of several targets that the fitted model, which they share, suits badly.
void noteUnlikeTargets(Regressor& regressor, const Dataset& dataset, Monitor& monitor,
                       std::vector<std::string>& notes);

}  // namespace gpscope
