#pragma once

#include <set>

#include "choice/chooser.hpp"
#include "choice/method.hpp"
#include "choice/solver_pool.hpp"

namespace gpscope {

/// Gives each request to the variant that is expected to be fastest. If that finds too little memory, or
/// cannot reach the dense solver's accuracy, the next takes over.
class AutoSolver : public Solver {
 public:
  /// The problem must then be loaded again.
  void configure(const RunOptions& options);
  /// To measure one variant, which the options must allow. Nothing takes over from it.
  void pin(std::optional<Variant> variant) { pinned_ = variant; }

  /// The problem's data stay in place until the next load(). Tiles of the user's choice apply
  /// unless the rows are only a sample.
  void load(const Problem& problem, double leastNoise, bool isSample);
  /// Chooses and opens a device, and takes the memory, without computing. Throws as solve() does.
  void prepare(const Request& request);
  /// Throws InputError for options that cannot be met, and MemoryShortage if no variant has room. A GPU that
  /// fails is closed, so that the next request starts afresh.
  Solution solve(const Request& request, Monitor& monitor) override;
  Matrix covariance(Monitor& monitor) override { return pool_.solverHolding(chosen())->covariance(monitor); }

  /// Solves, in one batch, those of the members that gain by it. The others are left to be solved one at a
  /// time. It changes nothing about the loaded problem. Throws InputError and Cancelled.
  std::vector<std::optional<Solution>> solveTogether(std::span<const BatchMember> members, Monitor& monitor);

  /// Of the last request.
  Method method();
  double secondsOpening() const { return chooser_.secondsLooking() + pool_.secondsOpening(); }

 private:
  const Variant& chosen() const { return ranked_.front().variant; }
  void withFirstThatWorks(const Request& request, const std::function<bool(Solver&)>& use);
  void rankFor(const Request& request);
  Solver& solverFor(const Variant& variant);
  Chooser::Readiness readiness(std::optional<Variant> holdingFactor = {}) const;
  std::string remarkOnRefusal() const;

  SolverPool pool_;
  std::optional<Variant> pinned_;
  Problem problem_;
  bool isSample_ = false;
  Situation situation_;

  Chooser chooser_;
  std::vector<Contender> ranked_;  // the first is the one in use
  std::set<SolverKind> inexact_;   // for this problem
  double secondsChoosing_ = 0;
};

}  // namespace gpscope
