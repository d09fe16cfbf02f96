#include <cmath>
#include <limits>

#include "core/errors.hpp"
#include "gp/optimiser.hpp"

namespace gpscope {
namespace {

constexpr double kFirstDecay = 0.9;
constexpr double kSecondDecay = 0.999;
constexpr double kEpsilon = 1e-8;
constexpr double kNoiseFloor = 1e-6;

double softplus(double u) { return std::max(u, 0.0) + std::log1p(std::exp(-std::abs(u))); }
double inverseSoftplus(double value) { return value + std::log(-std::expm1(-value)); }

/// One parameter, as floor + softplus(u), with the moments of its gradient.
class AdamVariable {
 public:
  AdamVariable(double value, double floor) : floor_(floor), u_(inverseSoftplus(value - floor)) {}

  double step(double lossByValue, double stepSize) {
    const double gradient = lossByValue / (1 + std::exp(-u_));
    first_ = kFirstDecay * first_ + (1 - kFirstDecay) * gradient;
    second_ = kSecondDecay * second_ + (1 - kSecondDecay) * gradient * gradient;
    u_ -= stepSize * first_ / (std::sqrt(second_) + kEpsilon);
    return floor_ + softplus(u_);
  }

 private:
  double floor_;
  double u_;
  double first_ = 0;
  double second_ = 0;
};

std::vector<AdamVariable> variablesOf(const Model& model) {
  if (!model.noise.fixed && !(model.noise.value > kNoiseFloor)) {
    throw InputError(
        "Adam keeps the noise variance above 1e-6, so it must start above that, or be fixed. "
        "L-BFGS has no such floor.");
  }
  std::vector<AdamVariable> variables;
  for (const Parameter& parameter : parametersOf(model)) variables.emplace_back(parameter.value.value(), 0);
  variables.back() = {model.noise.value.value(), kNoiseFloor};
  return variables;
}

}  // namespace

Optimum descendWithAdam(const Search& search) {
  Model model = search.starts.ladder().front();
  std::vector<AdamVariable> variables = variablesOf(model);
  const std::vector<Parameter*> parameters = parametersOf(model);
  const auto rows = static_cast<double>(search.rows.count());
  Optimum best{model};
  double bestLoss = std::numeric_limits<double>::infinity();

  for (Index step = 1; step <= search.options.steps; ++step) {
    search.regressor.condition(search.rows, model);
    const Solution solution = search.regressor.solve({Inverse::gradient}, search.monitor);
    const double loss = best.losses.emplace_back(-solution.logLikelihood / rows);
    best.path.push_back(valuesOf(model));
    if (loss < bestLoss) std::tie(bestLoss, best.model) = std::pair(loss, model);
    best.stopped = search.observer({model, loss, 0, search.rows, Regressor::Extent::all}) == Verdict::stop;
    if (best.stopped) return best;

    const std::vector<double> gradient = likelihoodGradient(model, solution);
    const double stepSize =
        search.options.rate * std::sqrt(1 - std::pow(kSecondDecay, step)) / (1 - std::pow(kFirstDecay, step));
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (!parameters[i]->fixed) parameters[i]->value = variables[i].step(-gradient[i] / rows, stepSize);
    }
  }
  best.path.push_back(valuesOf(best.model = model));
  return best;
}

}  // namespace gpscope
