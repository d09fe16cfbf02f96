#pragma once

#include <cmath>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

#include "core/matrix.hpp"
#include "covariance/compiled_kernel.hpp"
#include "runtime/flow_graph.hpp"

// What a solver is asked, and what it answers. K is the kernel on the training inputs plus the noise.

namespace gpscope {

/// A zero-mean Gaussian process with its observations.
struct Problem {
  ConstView inputs;               ///< rows × inputs
  ConstView targets;              ///< rows × targets
  std::span<const double> noise;  ///< a variance for each row
  CompiledKernel kernel;
};

/// How much of K⁻¹ is wanted. Each level includes those before it.
enum class Inverse { none, weights, diagonal, gradient };

/// How much of the posterior's spread is wanted. Each level includes those before it.
enum class Spread { none, variance, covariance };

struct Request {
  Inverse inverse = Inverse::none;
  ConstView points{};  ///< where to predict, if anywhere
  Spread spread = Spread::variance;
  std::optional<Index> component{};  ///< predict one additive component of the kernel alone
  bool needsLikelihood = true;

  /// Then weights that were refined from a factor in low precision will do.
  bool isMeanOnly() const {
    return !needsLikelihood && inverse <= Inverse::weights && (points.rows == 0 || spread == Spread::none);
  }
};

/// The fields that were not requested are empty, as are all of them unless the outcome is `done`.
struct Solution {
  Outcome outcome = Outcome::done;
  Index failedRow = -1;  ///< where K ceased to be positive definite

  double logLikelihood = 0;  ///< summed over the targets
  double quadraticForm = 0;  ///< yᵀ K⁻¹ y, likewise
  Matrix weights{};          ///< K⁻¹ y: rows × targets
  std::vector<double> inverseDiagonal{};
  std::vector<double> kernelGradient{};  ///< of the likelihood, by the logarithm of each parameter
  double noiseGradient = 0;              ///< by a variance added to every row

  Matrix mean{};                   ///< points × targets
  std::vector<double> variance{};  ///< of the function; rounding can leave it slightly negative

  int refinements = 0;  ///< of the weights; after any, the likelihood and the quadratic form are NaN
};

/// Holds one problem, and keeps what it has computed of it for later requests.
class Solver {
 public:
  Solver() = default;
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  virtual ~Solver() = default;

  /// Too little memory throws ComputeError. A cancellation is an outcome, or throws Cancelled.
  virtual Solution solve(const Request& request, Monitor& monitor) = 0;
  /// Fetches the covariance that the last request asked for. Throws Cancelled.
  virtual Matrix covariance(Monitor& monitor) = 0;
};

/// The log density of `rows` normal values, from the two sums that depend on the model.
inline double logDensity(Index rows, double quadraticForm, double logDeterminant) {
  return -(quadraticForm + logDeterminant + static_cast<double>(rows) * std::log(2 * std::numbers::pi)) / 2;
}

/// The likelihood's derivative by a variance that is added to every row, from the weights and the diagonal of
/// K⁻¹.
inline double noiseGradientOf(const Solution& solution) {
  double sum = 0;
  for (Index target = 0; target < solution.weights.columns(); ++target) {
    for (Index row = 0; row < solution.weights.rows(); ++row)
      sum += solution.weights(row, target) * solution.weights(row, target) - solution.inverseDiagonal[row];
  }
  return sum / 2;
}

}  // namespace gpscope
