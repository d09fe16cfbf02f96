#pragma once

#include <memory>

#include "runtime/workers.hpp"
#include "structured/markov_model.hpp"
#include "structured/sorted_rows.hpp"

namespace gpscope {

/// Exact regression in linear time, by Kalman filters, for a kernel that has a MarkovModel and one target.
class StateSpaceSolver : public Solver {
 public:
  /// With less noise than this share of the prior variance, a filter's covariance is lost to rounding.
  static constexpr double kLeastNoiseShare = 1e-11;

  /// The workers are the CPU's.
  explicit StateSpaceSolver(Workers& workers) : workers_(workers) {}

  void load(const Problem& problem);
  Solution solve(const Request& request, Monitor& monitor) override;
  Matrix covariance(Monitor& monitor) override { return smoother_->covariance(monitor); }

 private:
  Workers& workers_;
  SortedRows rows_;
  std::unique_ptr<Solver> smoother_;  // for the model's number of states
};

}  // namespace gpscope
