#include "gp/lbfgs.hpp"

#include <nlopt.h>

#include <cmath>
#include <exception>
#include <memory>
#include <utility>

#include "gp/search_space.hpp"
#include "runtime/memory_demand.hpp"

namespace gpscope {
namespace {

/// The jitter grows with the variances, and so adds to their gradient.
std::vector<double> gradientWithJitter(const Model& model, const NoiseFloor& floor, Solution solution) {
  const PriorVariance prior = averagePriorVariance(model.kernel);
  const std::vector<ParameterId> ids = parameterIds(model.kernel);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (ids[i].role != Role::variance) continue;
    solution.kernelGradient[i] +=
        solution.noiseGradient * floor.slopeAt(prior.total) * prior.byLogVariance[ids[i].term];
  }
  return likelihoodGradient(model, solution);
}

struct Tangent {
  double loss = 0;
  std::vector<double> point;
  std::vector<double> slope;
};

}  // namespace

/// One call of NLopt.
class Descender::Descent {
 public:
  Descent(Descender& owner, Candidate& best, Index run)
      : owner_(owner),
        best_(best),
        run_(run),
        rows_(static_cast<double>(owner.rows_.count())),
        space_(best.model, owner.search_.given, owner.search_.starts.scales()),
        optimiser_(nlopt_create(NLOPT_LD_LBFGS, space_.coordinates().size()), nlopt_destroy) {}

  /// Returns whether it converged. If not, its line search failed, and a fresh descent may get further.
  bool run(Effort& effort) {
    std::vector<double> lower;
    std::vector<double> upper;
    for (const SearchSpace::Coordinate& coordinate : space_.coordinates()) {
      lower.push_back(coordinate.of(coordinate.bounds.low));
      upper.push_back(coordinate.of(coordinate.bounds.high));
    }
    nlopt_opt optimiser = optimiser_.get();
    nlopt_set_lower_bounds(optimiser, lower.data());
    nlopt_set_upper_bounds(optimiser, upper.data());
    nlopt_set_min_objective(optimiser, &Descent::callback, this);
    nlopt_set_ftol_abs(optimiser, effort.tolerance / rows_);
    nlopt_set_maxeval(optimiser, effort.evaluations);
    nlopt_set_vector_storage(optimiser, 50);

    std::vector<double> point(lower.size());
    double value = 0;
    const nlopt_result result = nlopt_optimize(optimiser, point.data(), &value);
    if (failure_) std::rethrow_exception(failure_);
    effort.evaluations -= nlopt_get_numevals(optimiser);
    return (result > 0 || hasSettled_) && !metUnfactorable_;
  }

 private:
  static double callback(unsigned count, const double* point, double* gradient, void* self) {
    auto& descent = *static_cast<Descent*>(self);
    std::fill_n(gradient, count, 0.0);
    double value = 0;
    try {
      descent.hasSettled_ = descent.hasSettled_ || descent.isFutile({point, count});
      if (!descent.isOver()) value = descent.objective({point, count}, {gradient, count});
    } catch (...) {
      descent.failure_ = std::current_exception();  // it must not unwind through C
    }
    if (descent.isOver()) nlopt_force_stop(descent.optimiser_.get());
    return value;
  }

  bool isOver() const { return failure_ || hasSettled_ || owner_.stopped_; }

  /// Whether the slope promises nothing of a step to this point. NLopt would go on to search its line for a
  /// gain that rounding hides, dozens of times. The first step knows no curvature, and may just be too short.
  bool isFutile(std::span<const double> point) const {
    constexpr double kNegligibleLikelihood = 1e-7;
    if (evaluations_ < 2 || !lowest_) return false;
    double change = 0;
    for (std::size_t i = 0; i < point.size(); ++i)
      change += lowest_->slope[i] * (point[i] - lowest_->point[i]);
    return std::abs(change) * rows_ < kNegligibleLikelihood;
  }

  /// The loss relative to that at the start, which is the same in any units.
  double objective(std::span<const double> point, std::span<double> gradient) {
    constexpr double kPenalty = 10;  // sends the line search back, and is not so large as to upset it
    const Model model = space_.modelAt(point);
    Solution solution = owner_.evaluate(model, Inverse::gradient);
    ++evaluations_;
    if (solution.outcome != Outcome::done) {
      metUnfactorable_ = true;
      return kPenalty;
    }
    const double loss = -solution.logLikelihood / rows_;
    if (!firstLoss_) firstLoss_ = loss;
    space_.toCoordinates(model, gradientWithJitter(model, owner_.floor_, std::move(solution)), gradient);
    for (double& slope : gradient) slope /= -rows_;
    if (!lowest_ || loss < lowest_->loss)
      lowest_ = {loss, {point.begin(), point.end()}, {gradient.begin(), gradient.end()}};
    if (loss < best_.loss || best_.losses.empty()) {
      best_.model = model;
      best_.losses.push_back(best_.loss = loss);
      best_.path.push_back(valuesOf(owner_.floor_.asNoiseIn(model)));
    }
    const Step step{best_.model, best_.loss, run_, owner_.rows_, owner_.extent_};
    owner_.stopped_ = owner_.search_.observer(step) == Verdict::stop;
    return loss - *firstLoss_;
  }

  Descender& owner_;
  Candidate& best_;
  Index run_;
  double rows_;
  SearchSpace space_;
  std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> optimiser_;
  std::optional<double> firstLoss_;
  std::optional<Tangent> lowest_;
  int evaluations_ = 0;
  bool hasSettled_ = false;
  bool metUnfactorable_ = false;
  std::exception_ptr failure_;
};

void Descender::score(std::span<Candidate> candidates) {
  const auto caseAt = [&](Index i) {
    Case each{rows_, candidates[i].model};
    each.model.jitter = floor_.jitterFor(each.model);
    return each;
  };
  const auto batched = search_.regressor.attemptTogether(std::ssize(candidates), caseAt, search_.monitor);
  for (std::size_t i = 0; const std::optional<Solution>& known : batched) {
    Candidate& candidate = candidates[i++];
    const Solution solution = known ? *known : evaluate(candidate.model, Inverse::none);
    candidate.loss = solution.outcome == Outcome::done
                         ? -solution.logLikelihood / static_cast<double>(rows_.count())
                         : std::numeric_limits<double>::infinity();
  }
}

Candidate Descender::descend(Candidate start, Effort effort, Index run) {
  while (!stopped_ && effort.evaluations > 0) {
    const double before = start.loss;
    const bool converged = Descent(*this, start, run).run(effort);
    const double gain = (before - start.loss) * static_cast<double>(rows_.count());
    if (converged || !(gain > 100 * effort.tolerance)) break;
  }
  return start;
}

Solution Descender::evaluate(Model model, Inverse inverse) {
  model.jitter = floor_.jitterFor(model);
  search_.regressor.condition(rows_, model, extent_);
  try {
    return search_.regressor.attempt({inverse}, search_.monitor);
  } catch (const MemoryShortage&) {
    // Which solvers apply depends on the values, so others may still fit.
    wasConfined_ = true;
    return {Outcome::inexact};
  }
}

}  // namespace gpscope
