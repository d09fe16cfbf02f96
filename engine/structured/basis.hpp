#pragma once

#include <optional>

#include "runtime/host_run.hpp"
#include "tiles/solver.hpp"

namespace gpscope {

/// Points, at each of which either the function is meant or one component of it.
struct Sites {
  Matrix points;
  Index wholeCount = 0;  ///< the function's come first
  std::optional<Index> component{};
  Index settledCount = 0;  ///< so many at the start are pivots already, in that order
};

/// The sites that a pivoted Cholesky factorisation chose, and its factor there. Every site that they
/// determine has features, which are the row that it would have had in that factor, and covariances are
/// products of features.
class Basis {
 public:
  /// Pivoting ends once this little is left of each variance, which is about the rounding of the factor
  /// itself.
  static constexpr double kTolerance = 3e-15;

  /// Pivots until every candidate is determined, or gives up past `mostRank`. Variances count as `scale` or
  /// more.
  static std::optional<Basis> choose(const CompiledKernel& kernel, const Sites& candidates, double scale,
                                     Index mostRank, HostRun& host);

  Index rank() const { return factor_.rows(); }
  /// Among the candidates.
  const std::vector<Index>& places() const { return places_; }
  const Matrix& points() const { return points_; }
  /// Lower triangular.
  const Matrix& factor() const { return factor_; }
  /// Which some of the pivots are of, if any.
  std::optional<Index> component() const { return component_; }

  /// Writes a row for each point. For a component, it is this basis's own unless that has none.
  void featuresAt(const CompiledKernel& kernel, ConstView points, std::optional<Index> component,
                  View features, HostRun& host, Index traceRow) const;

 private:
  std::vector<Index> places_;
  Matrix points_;
  Matrix factor_;
  std::optional<Index> component_;
  std::vector<Index> componentPivots_;
};

/// The kernel, or one component of it, between two sets of points in host memory.
KernelBlock kernelBetween(const CompiledKernel& kernel, ConstView rows, ConstView columns,
                          std::optional<Index> component = std::nullopt);

}  // namespace gpscope
