#pragma once

#include "structured/candidate_rows.hpp"
#include "structured/low_rank_fit.hpp"

namespace gpscope {

/// Exact regression for a kernel that a few features describe to rounding, as smooth ones on few inputs are.
///
/// Pivots are chosen among a sample of the rows. Every row is then checked, those that fail join the
/// candidates, and the choice is made again. Test points join them too, unless they would take many more
/// pivots than the rows do.
class LowRankSolver : public Solver {
 public:
  static constexpr Index kMostRank = 3000;
  /// With less noise than this share of the prior variance, what the features leave out always shows.
  static constexpr double kLeastNoiseShare = 2e-8;

  /// The workers are the CPU's.
  explicit LowRankSolver(Workers& workers) : workers_(workers) {}

  /// There is one target, and every row has noise. Rows of a higher rank than `mostRank` end as
  /// Outcome::inexact.
  void load(const Problem& problem, Index mostRank = kMostRank);
  Solution solve(const Request& request, Monitor& monitor) override;
  Matrix covariance(Monitor& monitor) override;

  /// After a request that was done.
  Index rank() const { return fit_.value().basis().rank(); }

 private:
  std::optional<LowRankFit> chooseBasis(const Sites& testPoints, Index mostRank, HostRun& host);
  void coverTestPoints(const Request& request, HostRun& host);
  bool fitRows(HostRun& host);

  Workers& workers_;
  LowRankProblem problem_;
  Index mostRank_ = 0;

  CandidateRows candidates_;
  Index sampleSize_ = 0;
  std::vector<Index> hardRows_;  // candidates beside the sample
  std::vector<Index> pivotRows_;
  Sites hardPoints_;  // test points that are candidates too
  std::optional<LowRankFit> fit_;

  Matrix points_;  // of the last request for a covariance
  std::optional<Index> component_;
};

}  // namespace gpscope
