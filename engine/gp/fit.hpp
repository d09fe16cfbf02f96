#pragma once

#include <string>
#include <vector>

#include "gp/optimiser.hpp"

namespace gpscope {

struct Fit {
  Model model;               ///< complete, with the jitter that it needed
  double logLikelihood = 0;  ///< NaN if only the mean was wanted, and the weights were refined
  std::vector<double> losses{};
  std::vector<std::string> notes{};  ///< on the model; those on the data are the dataset's
  double seconds = 0;                ///< without the start of a device
  Method method{};
  Path path{};
};

/// Binds the model, completes it from the data, optimises it, and leaves the regressor conditioned on it.
/// Throws InputError for data that cannot determine the model, ComputeError and Cancelled.
Fit fit(Regressor& regressor, const Dataset& dataset, const Model& model, const OptimiserOptions& options,
        Monitor& monitor, const StepObserver& observer = {});

/// Throws the InputError that fit() would for the data and the model, without computing.
void requireFittable(const Dataset& dataset, const Model& model, const OptimiserOptions& options);

}  // namespace gpscope
