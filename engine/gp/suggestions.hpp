#pragma once

#include "core/random.hpp"
#include "gp/regressor.hpp"

namespace gpscope {

enum class Goal {
  uncertainty,  ///< where the function is least known
  maximum,      ///< where the expected improvement on the highest fitted value is largest
  minimum,
};

struct Suggestions {
  Matrix points;
  std::vector<double>
      scores;  ///< on the model's scale: the function's deviation, or the expected improvement
  std::vector<Index> candidateIndices;
};

/// Points to choose from, within the range of each training input: a grid for one input, otherwise random.
/// An input that takes only a few values, such as a switch or a category, keeps to those.
Matrix candidatePoints(const Dataset& dataset, Random& random);

/// The candidates most worth measuring next, best first. Each allows for those before it having been
/// measured, so that they do not crowd together.
Suggestions suggestPoints(Regressor& regressor, const Matrix& candidates, Goal goal, Index count,
                          Monitor& monitor);

}  // namespace gpscope
