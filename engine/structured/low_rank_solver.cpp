#include "structured/low_rank_solver.hpp"

#include <algorithm>

#include "core/even_sample.hpp"
#include "structured/host_algebra.hpp"

namespace gpscope {
namespace {

constexpr int kMostRounds = 12;
constexpr Index kSmallestSample = 128;
constexpr Index kCandidatesPerPivot = 3;

}  // namespace

void LowRankSolver::load(const Problem& problem, Index mostRank) {
  fit_.reset();
  if (Matrix inputs(problem.inputs); inputs != problem_.inputs) {
    problem_.inputs = std::move(inputs);
    candidates_ = CandidateRows(problem_.inputs);
    pivotRows_.clear();
  }
  problem_.targets.assign(problem.targets.data, problem.targets.data + problem.targets.rows);
  problem_.noise.assign(problem.noise.begin(), problem.noise.end());
  problem_.kernel = problem.kernel;
  problem_.scale = problem.kernel.largestPriorVariance(problem.inputs);
  mostRank_ = mostRank;
  // An optimiser's next model needs much the same pivots.
  hardRows_ = pivotRows_;
  sampleSize_ = std::max(kSmallestSample, kCandidatesPerPivot * std::ssize(pivotRows_));
}

Solution LowRankSolver::solve(const Request& request, Monitor& monitor) {
  HostRun host(workers_, monitor);
  const std::optional<Index> held = fit_ ? fit_->basis().component() : std::nullopt;
  if (!fit_ ||
      (held && (request.inverse == Inverse::gradient || request.component.value_or(*held) != *held))) {
    hardPoints_ = {};
    fit_ = chooseBasis(hardPoints_, mostRank_, host);
  }
  if (fit_ && request.points.rows > 0) coverTestPoints(request, host);
  if (!fitRows(host)) return {Outcome::inexact};

  Solution solution = fit_.value().likelihood();
  if (solution.outcome != Outcome::done) return {solution.outcome};
  if (request.points.rows > 0) fit_.value().predict(request, solution, host);
  if (request.inverse != Inverse::none) fit_.value().invert(request.inverse, solution, host);
  points_ = request.spread == Spread::covariance ? Matrix(request.points) : Matrix();
  component_ = request.component;
  return solution;
}

Matrix LowRankSolver::covariance(Monitor& monitor) {
  HostRun host(workers_, monitor);
  return fit_.value().covariance(points_, component_, host);
}

std::optional<LowRankFit> LowRankSolver::chooseBasis(const Sites& testPoints, Index mostRank, HostRun& host) {
  for (;;) {
    std::vector<Index> rows = candidates_.sample(sampleSize_);
    const bool hasAll = std::ssize(rows) == problem_.inputs.rows();
    rows.append_range(hardRows_);
    std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
    const Sites sites{stacked(selectRows(problem_.inputs, rows).view(), testPoints.points.view()),
                      std::ssize(rows) + testPoints.wholeCount, testPoints.component};
    std::optional<Basis> basis = Basis::choose(problem_.kernel, sites, problem_.scale, mostRank, host);
    if (!basis) return std::nullopt;
    pivotRows_.clear();
    for (const Index place : basis->places()) {
      if (place < std::ssize(rows)) pivotRows_.push_back(rows[place]);
    }
    if (hasAll || 2 * std::ssize(pivotRows_) <= sampleSize_) return LowRankFit(problem_, std::move(*basis));
    sampleSize_ = std::max(2 * sampleSize_, kCandidatesPerPivot * std::ssize(pivotRows_));
  }
}

// New pivots mean a new fit, which costs about as much as predicting at as many undetermined points as the
// rank.
void LowRankSolver::coverTestPoints(const Request& request, HostRun& host) {
  constexpr Index kMostChecked = 4096;
  const Matrix sample = selectRows(request.points, evenSample(request.points.rows, kMostChecked));
  const Matrix points = selectRows(sample, fit_.value().withinReach(sample.view()));
  const Index mostRank = std::min(2 * std::ssize(pivotRows_) + 64, kMostRank);
  std::vector<Index> hard;
  for (int round = 0; round < kMostRounds; ++round) {
    const std::vector<Index> stragglers =
        fit_.value().passOver(points.view(), request.component, host).run([](const auto&) {});
    const bool isNewFitFree = !fit_.value().isFitted();
    if (std::ssize(stragglers) * request.points.rows <= (isNewFitFree ? 0 : rank() * sample.rows())) return;
    hard.append_range(stragglers);
    Sites sites{selectRows(points, hard), request.component ? 0 : std::ssize(hard), request.component};
    std::optional<LowRankFit> wider = chooseBasis(sites, mostRank, host);
    if (!wider) return;
    fit_ = std::move(wider);
    hardPoints_ = std::move(sites);
  }
}

bool LowRankSolver::fitRows(HostRun& host) {
  for (int round = 0; fit_ && !fit_->isFitted() && round < kMostRounds; ++round) {
    const std::vector<Index> stragglers = fit_->tryToFit(host);
    if (stragglers.empty()) break;
    hardRows_.append_range(stragglers);
    const Basis& basis = fit_->basis();
    if (round % 2 == 1 || 4 * std::ssize(stragglers) > basis.rank() || basis.component()) {
      fit_ = chooseBasis(hardPoints_, hardPoints_.points.rows() > 0 ? kMostRank : mostRank_, host);
      continue;
    }
    // Choosing all pivots anew might only fail at a few other rows, so a few are first tried as further
    // pivots.
    const Matrix points = stacked(basis.points().view(), selectRows(problem_.inputs, stragglers).view());
    if (auto longer = Basis::choose(problem_.kernel, {points, points.rows(), std::nullopt, basis.rank()},
                                    problem_.scale, kMostRank, host))
      fit_.emplace(problem_, std::move(*longer));
  }
  return fit_ && fit_->isFitted();
}

}  // namespace gpscope
