#include "gp/regressor.hpp"

#include <fmt/core.h>

#include <cmath>

#include "choice/auto_solver.hpp"
#include "core/errors.hpp"
#include "core/statistics.hpp"

namespace gpscope {
namespace {

constexpr double kLastJitter = 1e-6;

std::vector<double> centredTargets(const Observations& rows, double priorMean) {
  std::vector<double> targets(rows.target().begin(), rows.target().end());
  for (double& target : targets) target -= priorMean;
  return targets;
}

void fillNoise(std::vector<double>& noise, const Observations& rows, const Model& model) {
  noise.assign(rows.count(), model.noise.value.value() + model.jitter);
  for (std::size_t i = 0; i < rows.knownVariances.size(); ++i) noise[i] += rows.knownVariances[i];
}

Solution ifFinite(Solution solution) {
  if (solution.refinements == 0 && !std::isfinite(solution.logLikelihood))
    return {Outcome::notPositiveDefinite, 0};
  return solution;
}

}  // namespace

Regressor::Regressor(const RunOptions& options) : options_(options), solver_(std::make_unique<AutoSolver>()) {
  solver_->configure(options);
}

Regressor::~Regressor() = default;

void Regressor::configure(const RunOptions& options) {
  if (options == options_) return;
  discardFactor();
  solver_->configure(options_ = options);
}

void Regressor::pin(const Variant& variant) { solver_->pin(variant); }

void Regressor::condition(const Observations& observations, const Model& model, Extent extent) {
  const bool hasSameRows = observations == observations_;
  if (hasSameRows && model == model_ && extent == extent_) return;
  discardFactor();
  if (!hasSameRows) observations_ = observations;
  if (!hasSameRows || model.mean != model_.mean) centreTargets(model);
  model_ = model;
  extent_ = extent;
  kernel_ = CompiledKernel(model_.kernel, observations_.inputs.view());
}

void Regressor::centreTargets(const Model& model) {
  centredTargets_ = Matrix(observations_.count(), observations_.targetCount());
  priorMeans_.clear();
  units_.clear();
  for (Index target = 0; target < observations_.targetCount(); ++target) {
    const double mean = priorMeans_.emplace_back(priorMeanOf(observations_, model, target));
    const double unit = units_.emplace_back(observations_.unitOf(target));
    std::ranges::transform(observations_.target(target), centredTargets_.column(target).begin(),
                           [=](double value) { return (value - mean) / unit; });
  }
}

void Regressor::prepare(const Request& request) { loadedSolver().prepare(request); }

Solution Regressor::solve(const Request& request, Monitor& monitor) {
  const double scale = averagePriorVariance(model_.kernel).total;
  for (;;) {
    Solution solution = attempt(request, monitor);
    if (solution.outcome == Outcome::done) return solution;
    const double jitter = std::max(10 * model_.jitter, kFirstJitter * scale);
    if (!(jitter > 0 && jitter / scale < 2 * kLastJitter)) {
      const Index row =
          observations_.rows.empty() ? solution.failedRow : observations_.rows[solution.failedRow];
      throw ComputeError(
          fmt::format("The covariance matrix is not positive definite at row {}, even with jitter. "
                      "Raise the noise, or bring the kernel's values nearer to the data's scale.",
                      row + 1));
    }
    model_.jitter = jitter;
    discardFactor();
  }
}

Solution Regressor::attempt(const Request& request, Monitor& monitor) {
  Solution solution = loadedSolver().solve(request, monitor);
  if (solution.outcome == Outcome::cancelled) throw Cancelled();
  for (const double unit : units_)
    solution.logLikelihood -= static_cast<double>(observations_.count()) * std::log(unit);
  return ifFinite(std::move(solution));
}

std::vector<std::optional<Solution>> Regressor::attemptTogether(Index count,
                                                                const std::function<Case(Index)>& caseAt,
                                                                Monitor& monitor) {
  if (count == 0 || caseAt(0).rows.count() > BatchSolver::kMostRows || caseAt(0).rows.targetCount() > 1)
    return std::vector<std::optional<Solution>>(count);
  const Case first = caseAt(0);
  std::vector<std::vector<double>> targets(count);
  targets[0] = centredTargets(first.rows, priorMeanOf(first.rows, first.model));
  members_.resize(count);
  membersNoise_.resize(count);
  forEachMember(count, [&](Index i) {
    const auto [rows, model, points] = caseAt(i);
    const bool sharesTargets = &rows == &first.rows && model.mean == first.model.mean;
    if (!sharesTargets) targets[i] = centredTargets(rows, priorMeanOf(rows, model));
    fillNoise(membersNoise_[i], rows, model);
    const ConstView inputs = rows.inputs.view();
    members_[i] = {
        {inputs, asColumn(targets[sharesTargets ? 0 : i]), membersNoise_[i], {model.kernel, inputs}}, points};
  });
  std::vector<std::optional<Solution>> solutions = solver_->solveTogether(members_, monitor);
  for (std::optional<Solution>& solution : solutions) {
    if (solution) solution = ifFinite(std::move(*solution));
  }
  return solutions;
}

Matrix Regressor::covariance(Monitor& monitor) { return solver_->covariance(monitor); }

double Regressor::addedVariance(Index target) const {
  return (model_.noise.value.value() + model_.jitter) * units_[target] * units_[target];
}

Method Regressor::method() const { return solver_->method(); }
double Regressor::secondsOpening() const { return solver_->secondsOpening(); }

AutoSolver& Regressor::loadedSolver() {
  if (isLoaded_) return *solver_;
  const std::vector<double>& known = observations_.knownVariances;
  fillNoise(noise_, observations_, model_);
  solver_->load({observations_.inputs.view(), centredTargets_.view(), noise_, kernel_},
                addedVariance() + (known.empty() ? 0 : std::ranges::min(known)), extent_ == Extent::sample);
  isLoaded_ = true;
  return *solver_;
}

double priorMeanOf(const Observations& rows, const Model& model, Index target) {
  return model.mean == PriorMean::zero ? 0 : summarise(rows.target(target)).mean;
}

std::vector<double> likelihoodGradient(const Model& model, const Solution& solution) {
  const std::vector<Parameter> parameters = parametersOf(model);
  std::vector<double> gradient = solution.kernelGradient;
  for (std::size_t i = 0; i < gradient.size(); ++i) gradient[i] /= parameters[i].value.value();
  gradient.push_back(solution.noiseGradient);
  return gradient;
}

}  // namespace gpscope
