#include "structured/state_space_solver.hpp"

#include <algorithm>
#include <ranges>

#include "core/host_memory.hpp"
#include "core/sorting.hpp"
#include "core/text.hpp"
#include "structured/kalman_filter.hpp"

namespace gpscope {
namespace small {
namespace {

template <std::size_t kStates>
class Smoother : public Solver {
 public:
  Smoother(Workers& workers, MarkovModel model, Problem sorted)
      : workers_(workers), model_(std::move(model)), problem_(std::move(sorted)) {}

  Solution solve(const Request& request, Monitor& monitor) override {
    const Index rows = problem_.inputs.rows;
    const bool predicts = request.points.rows > 0;
    std::vector<Pass*> pending;
    if (!left_.hasRun()) pending.push_back(&left_);
    if (predicts && !right_.hasRun()) pending.push_back(&right_);
    const Index passes = std::ssize(pending) + (request.inverse == Inverse::none ? 0 : 1);
    monitor.plan(Pass::costOf(passes * rows + request.points.rows).flops);

    HostRun host(workers_, monitor);
    host.forEach(std::ssize(pending), [&](Index i) { pending[i]->run(host); });
    Solution solution{.logLikelihood = logDensity(rows, left_.quadraticForm(), left_.logDeterminant()),
                      .quadraticForm = left_.quadraticForm()};
    if (request.inverse != Inverse::none)
      host.forEach(1, [&](Index) { invert(request.inverse, solution, host); });
    if (predicts) predict(request, solution, host);
    const auto isFinite = [](double value) { return std::isfinite(value); };
    if (!isFinite(solution.logLikelihood) || !std::ranges::all_of(solution.mean.values(), isFinite))
      return {Outcome::inexact};
    return solution;
  }

  // For s before t, Cov(f(s), f(t)) carries the covariance of f(s) with the state along the filter to t.
  Matrix covariance(Monitor& monitor) override {
    const Index count = std::ssize(sites_);
    requireHostMemory(static_cast<double>(count * count) * sizeof(double),
                      "The covariance of " + countOf(count, "point"));
    monitor.plan(
        Pass::costOf(sites_.back().rowsBefore - sites_.front().rowsBefore + count * count / 8).flops);
    HostRun host(workers_, monitor);
    const std::vector<Square<kStates>> links = linksBetweenSites(host);
    Matrix covariance(count, count);
    host.forEach(count, [&](Index s) {
      host.task(Pass::costOf((count - s) / 4, TaskKind::update), s, [&] {
        Vector<kStates> carried = sites_[s].withState;
        for (Index t = s; t < count; ++t) {
          if (t > s) carried = dot(carried, links[t - 1]);
          const Index a = sites_[s].point;
          const Index b = sites_[t].point;
          covariance(a, b) = covariance(b, a) = dot(carried, sites_[t].influence);
        }
      });
    });
    return covariance;
  }

 private:
  using Pass = Filter<kStates>;
  using Cursor = Pass::Cursor;
  using Step = Pass::Step;

  /// A test point.
  struct Site {
    Index point = 0;
    double position = 0;
    Index rowsBefore = 0;
    Vector<kStates> withState{};  ///< the function's covariance with it, given the rows before
    Vector<kStates> influence{};
  };

  void invert(Inverse inverse, Solution& solution, HostRun& host) const {
    const Index rows = problem_.inputs.rows;
    solution.weights = Matrix(rows, 1);
    solution.inverseDiagonal.resize(rows);
    if (inverse == Inverse::gradient) solution.kernelGradient.resize(problem_.kernel.slotCount());
    Adjoint<kStates> adjoint;
    std::vector<Step> steps;
    const std::vector<Range> tasks = split({0, rows}, Pass::kRowsPerTask);
    for (const Range task : std::views::reverse(tasks)) {
      const TaskKind kind = inverse == Inverse::gradient ? TaskKind::gradient : TaskKind::solve;
      host.task(Pass::costOf(task.size(), kind), task.begin / Pass::kRowsPerTask, [&] {
        for (Index end = task.end; end > task.begin; end -= std::ssize(steps)) {
          Cursor cursor = left_.checkpointFor(end - 1);
          steps.clear();
          left_.walk(cursor, end, [&](const Step& step) { steps.push_back(step); });
          retreat(adjoint, steps, end, solution);
        }
      });
    }
    if (inverse != Inverse::gradient) return;
    adjoint.addVarianceGradient(model_, Belief<kStates>::prior(model_).covariance, solution.kernelGradient);
    solution.noiseGradient = noiseGradientOf(solution);
  }

  [[gnu::flatten]] void retreat(Adjoint<kStates>& adjoint, std::span<const Step> steps, Index end,
                                Solution& solution) const {
    Adjoint<kStates> local = adjoint;
    for (const Step& step : std::views::reverse(steps)) {
      const auto [weight, diagonal] = local.undo(step.news);
      solution.weights(--end, 0) = weight;
      solution.inverseDiagonal[end] = diagonal;
      if (!solution.kernelGradient.empty()) {
        local.addVarianceGradient(model_, step.transition.noise, solution.kernelGradient);
        local.addLengthGradient(model_, step.distance, step.predicted, solution.kernelGradient);
      }
      local.undo(step.transition);
    }
    adjoint = local;
  }

  void predict(const Request& request, Solution& solution, HostRun& host) {
    constexpr Index kSitesPerTask = 256;
    const std::span wanted(&request.points(0, model_.input), request.points.rows);
    const std::span positions(&problem_.inputs(0, model_.input), problem_.inputs.rows);
    const Range factors = problem_.kernel.factorsOf(request.component);
    sites_.clear();
    for (const Index point : ascendingOrder(wanted)) sites_.push_back({point, wanted[point]});
    solution.mean = Matrix(request.points.rows, 1);
    solution.variance.resize(wanted.size());
    const std::vector<Range> tasks = split({0, request.points.rows}, kSitesPerTask);
    host.forEach(std::ssize(tasks), [&](Index i) {
      host.task(Pass::costOf(tasks[i].size(), TaskKind::reduce), i, [&] {
        const std::span<Site> sites = std::span(sites_).subspan(tasks[i].begin, tasks[i].size());
        for (Site& site : sites)
          site.rowsBefore = std::ranges::upper_bound(positions, site.position) - positions.begin();
        predictAt(sites, model_.termsOf(factors), solution);
      });
    });
    if (request.spread == Spread::none) solution.variance.clear();
  }

  void predictAt(std::span<Site> sites, std::span<const MarkovTerm> terms, Solution& solution) const {
    std::vector<Belief<kStates>> fromRight;
    Cursor cursor = right_.checkpointFor(0);
    for (const Site& site : std::views::reverse(sites))
      fromRight.push_back(right_.seek(cursor, problem_.inputs.rows - site.rowsBefore, site.position));
    cursor = left_.checkpointFor(0);
    for (Site& site : sites) {
      const Belief<kStates>& fromLeft = left_.seek(cursor, site.rowsBefore, site.position);
      const Vector<kStates> loading = loadingAt<kStates>(terms, site.position);
      const auto [mean, variance, influence] = fuse_(fromLeft, fromRight.back(), loading);
      fromRight.pop_back();
      solution.mean(site.point, 0) = mean;
      solution.variance[site.point] = variance;
      site.withState = dot(loading, fromLeft.covariance);
      site.influence = influence;
    }
  }

  /// The transpose of what the filter does to an error in its mean, from each site to the next.
  std::vector<Square<kStates>> linksBetweenSites(HostRun& host) const {
    std::vector<Square<kStates>> links(sites_.size() - 1);
    host.forEach(std::ssize(links), [&](Index i) {
      const Site& from = sites_[i];
      const Site& to = sites_[i + 1];
      host.task(Pass::costOf(to.rowsBefore - from.rowsBefore), i, [&] {
        Cursor cursor = left_.checkpointFor(from.rowsBefore);
        left_.seek(cursor, from.rowsBefore, from.position);
        Square<kStates> link = identity<kStates>();
        left_.walk(cursor, to.rowsBefore, [&](const Step& step) {
          link = step.transition.carry(link);
          link = link - outer(step.news.gain, dot(step.news.loading, link));
        });
        links[i] = transposed(left_.moveTo(cursor, to.position).carry(link));
      });
    });
    return links;
  }

  Workers& workers_;
  MarkovModel model_;
  Problem problem_;
  Pass left_{model_, problem_, Direction::rightwards};
  Pass right_{model_, problem_, Direction::leftwards};
  Fusion<kStates> fuse_{model_};
  std::vector<Site> sites_;  // of the last request, in order
};

/// With the fewest of the listed states that the model fits in.
template <std::size_t kStates, std::size_t... kMore>
std::unique_ptr<Solver> makeSmoother(Workers& workers, const MarkovModel& model, const Problem& sorted) {
  if constexpr (sizeof...(kMore) > 0) {
    if (model.states > int{kStates}) return makeSmoother<kMore...>(workers, model, sorted);
  }
  return std::make_unique<Smoother<kStates>>(workers, model, sorted);
}

}  // namespace
}  // namespace small

void StateSpaceSolver::load(const Problem& problem) {
  const MarkovModel model = MarkovModel::of(problem.kernel).value();
  smoother_.reset();
  rows_.load(problem, model.input);
  smoother_ = small::makeSmoother<1, 2, 3, 4, 6, 9, kMostStates>(workers_, model, rows_.problem());
}

Solution StateSpaceSolver::solve(const Request& request, Monitor& monitor) {
  Solution solution = smoother_->solve(request, monitor);
  rows_.restoreOrder(solution);
  return solution;
}

}  // namespace gpscope
