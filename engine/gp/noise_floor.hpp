#pragma once

#include <cmath>

#include "gp/regressor.hpp"

namespace gpscope {

/// Where the noise is tiny the covariance would factor or not by chance, so an optimiser's loss always
/// includes a jitter, which keeps it smooth. It is a share of the prior variance or of the targets',
/// whichever is more: were it to shrink with the prior variance, noise-free data would drive that far below
/// their own.
struct NoiseFloor {
  double scatter = 0;  ///< the targets' variance
  double share = kFirstJitter;

  double jitterFor(const Model& model) const {
    return share * larger(averagePriorVariance(model.kernel).total);
  }
  /// The jitter's derivative by the prior variance.
  double slopeAt(double variance) const {
    return share * std::pow(variance / larger(variance), kSharpness - 1);
  }

  /// The model whose plain likelihood is the one that was maximised, if its noise is free.
  Model asNoiseIn(Model model) const {
    if (!model.noise.fixed) model.noise.value = model.noise.value.value() + jitterFor(model);
    return model;
  }

 private:
  static constexpr double kSharpness = 8;

  /// A smooth maximum.
  double larger(double variance) const {
    const auto [less, more] = std::minmax(variance, scatter);
    return more * std::pow(1 + std::pow(less / more, kSharpness), 1 / kSharpness);
  }
};

}  // namespace gpscope
