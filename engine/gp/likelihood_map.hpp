#pragma once

#include <array>

#include "gp/regressor.hpp"

namespace gpscope {

/// Values of one parameter, which is counted as in parametersOf().
struct MapAxis {
  Index parameter = 0;
  std::vector<double> values;
};

/// The log likelihood of a complete model with each pair of values in place of its own: a row for each of the
/// first axis. It is NaN where the covariance does not factor, or no exact solver has room. The regressor is
/// left conditioned on any of them.
Matrix mapLikelihood(Regressor& regressor, const Observations& rows, const Model& model,
                     const std::array<MapAxis, 2>& axes, Monitor& monitor);

}  // namespace gpscope
