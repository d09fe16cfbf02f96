#pragma once

#include <array>
#include <string_view>

#include "gp/regressor.hpp"

namespace gpscope {

enum class Workload {
  fit,       ///< covariance, factor, weights and likelihood
  predict,   ///< a fit, then the mean and variance at the test points
  cov,       ///< a fit, then the mean and full covariance there, which stays on the device
  gradient,  ///< the likelihood and its gradient
  mean,      ///< a fit, then the mean alone at the test points, in mixed precision where that gains
};
constexpr std::array<std::string_view, 5> kWorkloadNames{"fit", "predict", "cov", "gradient", "mean"};

/// The kernel that other libraries are timed with: rbf, with a length of 2 for each input.
Kernel benchmarkKernel(Index inputs);

/// A zero-mean model with its data in host memory.
struct BenchmarkCase {
  Matrix inputs;
  Matrix targets;
  Matrix testPoints;
  Kernel kernel;  ///< bound and complete
  double noise = 0.01;
};

Request requestFor(Workload workload, const Matrix& testPoints);

struct Timing {
  std::vector<double> seconds;     ///< of each run after the warm-up
  double value = 0;                ///< the likelihood, or the average variance or mean at the test points
  double flops = 0;                ///< the least that the dense solver's linear algebra needs
  std::optional<double> joules{};  ///< for each run, if they were asked for and can be measured

  std::optional<double> gigaflopsPerJoule() const {
    return joules ? std::optional(flops / 1e9 / *joules) : std::nullopt;
  }
};

enum class Energy : bool { ignored, measured };

/// Each run repeats all the arithmetic, from the upload on. If energy can be measured, they go on for long
/// enough. Throws ComputeError and Cancelled.
Timing measure(Regressor& regressor, const BenchmarkCase& data, Workload workload, const Repeats& repeats,
               Monitor& monitor, Energy energy = Energy::ignored);

}  // namespace gpscope
