#pragma once

#include <optional>
#include <vector>

#include "core/matrix.hpp"
#include "covariance/program.hpp"

namespace gpscope {

struct Kernel;

/// The host's copy of a KernelProgram.
class CompiledKernel {
 public:
  CompiledKernel() = default;
  /// The kernel is bound and every parameter has a value. `linear` standardises by `trainingInputs`.
  CompiledKernel(const Kernel& kernel, ConstView trainingInputs);

  const std::vector<KernelFactor>& factors() const { return factors_; }
  const std::vector<KernelAxis>& axes() const { return axes_; }
  Index slotCount() const { return slotCount_; }

  /// The factors of one additive component, or of the whole kernel.
  Range factorsOf(std::optional<Index> component) const;

  /// For points that have been divided by the lengths. No term is linear.
  CompiledKernel withUnitLengths() const;

  /// The arithmetic in one covariance, roughly.
  double flopsPerEntry() const;

  /// Some of the factors, for the CPU to evaluate.
  KernelProgram programOf(Range factors) const;

  /// Points that lie further apart than this along an input have a covariance of zero, to rounding. It is
  /// infinite unless it is under `extent`.
  double reach(Index input, double extent) const;

  /// The covariance of each point with itself.
  std::vector<double> priorVariances(ConstView points, std::optional<Index> component = std::nullopt) const;
  double largestPriorVariance(ConstView points) const;
  /// For a few points only: this takes no advantage of SIMD or threads.
  Matrix priorCovariance(ConstView points) const;

 private:
  bool isStationary() const;

  std::vector<KernelFactor> factors_;
  std::vector<KernelAxis> axes_;
  std::vector<Range> components_;
  Index slotCount_ = 0;
};

}  // namespace gpscope
