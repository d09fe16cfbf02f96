#pragma once

#include "structured/feature_pass.hpp"

namespace gpscope {

/// A copy of a problem that has one target, and noise in every row.
struct LowRankProblem {
  Matrix inputs;
  std::vector<double> targets;
  std::vector<double> noise;
  CompiledKernel kernel;
  double scale = 0;  ///< the largest prior variance
};

/// Regression on the features of a basis that determines every row. With F those features over the noise's
/// deviation, everything follows from the small matrix B = I + Fᵀ F = R Rᵀ.
class LowRankFit {
 public:
  /// The problem outlives it.
  LowRankFit(const LowRankProblem& problem, Basis basis) : problem_(&problem), basis_(std::move(basis)) {}

  const Basis& basis() const { return basis_; }
  FeaturePass passOver(ConstView points, std::optional<Index> component, HostRun& host) const {
    return {problem_->kernel, basis_, problem_->scale, points, component, host};
  }

  /// Returns some of the rows that the basis fails at. If there are none, it is fitted.
  std::vector<Index> tryToFit(HostRun& host);
  bool isFitted() const { return likelihood_.has_value(); }

  // These need it to be fitted.
  /// Its outcome is `inexact` if what the features leave out could show in it.
  const Solution& likelihood() const { return likelihood_.value(); }
  void invert(Inverse inverse, Solution& solution, HostRun& host) const;
  void predict(const Request& request, Solution& solution, HostRun& host) const;
  Matrix covariance(const Matrix& points, std::optional<Index> component, HostRun& host) const;

  /// Far from all the rows the posterior is the prior, and needs no features.
  std::vector<Index> withinReach(ConstView points) const;

 private:
  struct PointTerms;

  Index rank() const { return basis_.rank(); }
  void solveFrom(const Matrix& bordered, double logNoise, double leftOver, HostRun& host);
  double quadraticFormByResiduals(HostRun& host) const;
  std::vector<double> gradientAmongPivots(const Matrix& pivotWeights, const Matrix& whitenedToPivots,
                                          HostRun& host) const;
  PointTerms termsAt(const Matrix& points, std::optional<Index> component, Spread spread,
                     HostRun& host) const;
  Matrix sumsOfExcess(const Matrix& points, const Matrix& features, std::optional<Index> component,
                      bool withPairs, HostRun& host) const;

  const LowRankProblem* problem_;
  Basis basis_;
  Matrix gram_;          // Fᵀ F
  Matrix root_;          // R
  Matrix coefficients_;  // of the features in the posterior mean, as a row
  std::optional<Solution> likelihood_;
};

}  // namespace gpscope
