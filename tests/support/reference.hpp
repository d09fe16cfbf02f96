#pragma once

#include <vector>

#include "core/matrix.hpp"
#include "covariance/kernel.hpp"

namespace gpscope::test {

/// A zero-mean Gaussian process by the textbook's formulas, in extended precision. It shares no arithmetic
/// with the engine, and takes its derivatives by the complex step.
class Reference {
 public:
  /// The kernel is bound and complete. `noise` has a variance for each row.
  Reference(Kernel kernel, Matrix inputs, std::span<const double> targets, std::span<const double> noise);

  double logLikelihood() const;
  std::vector<double> weights() const;
  std::vector<double> inverseDiagonal() const;
  /// By each of the kernel's parameters itself, then by the noise.
  std::vector<double> gradient() const;
  /// With a `component`, these are of that operand of the kernel's sum alone.
  std::vector<double> mean(const Matrix& points, std::optional<Index> component = {}) const;
  std::vector<double> variance(const Matrix& points, std::optional<Index> component = {}) const;
  Matrix covariance(const Matrix& points) const;

 private:
  using Real = long double;
  using Vector = std::vector<Real>;

  /// Between two points, differentiated by one parameter if that is given.
  Real kernelAt(const Matrix& a, Index i, const Matrix& b, Index j, std::optional<Index> component = {},
                std::optional<ParameterId> by = {}) const;
  Vector crossCovariance(const Matrix& points, Index point, std::optional<Index> component) const;
  Vector forwardSolve(Vector values) const;
  std::vector<Vector> inverseFactorColumns() const;

  Kernel kernel_;
  Matrix inputs_;
  Vector centres_;
  Vector deviations_;
  std::vector<Vector> factor_;  // the rows of L
  Vector z_;
  Vector weights_;
};

}  // namespace gpscope::test
