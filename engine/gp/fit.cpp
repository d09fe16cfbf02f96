#include "gp/fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/errors.hpp"
#include "core/statistics.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "data/repeats.hpp"
#include "gp/findings.hpp"

namespace gpscope {
namespace {

void requireSomethingToLearn(const Dataset& dataset) {
  const Observations& rows = dataset.training;
  if (rows.count() == 1)
    throw InputError("There is only one row, and one row cannot show how the target varies.");
  for (Index target = 0; target < rows.targetCount() && !rows.areClasses; ++target) {
    if (summarise(rows.target(target)).deviation >= 1e-45) continue;
    throw InputError(fmt::format("The target {} is constant, so there is nothing to model.",
                                 quote(dataset.targetNames[target])));
  }
  if (summarise(rows.inputs.column(0)).deviation < 1e-45) {
    throw InputError(fmt::format("The input {} is constant, so it cannot explain the target.",
                                 quote(dataset.inputs[0].name)));
  }
}

/// Jitter would hide this, behind a model that claims to be exact and passes through neither row.
void requireNoContradiction(const Observations& rows, const Model& model) {
  if (model.noise.value != 0.0) return;
  std::vector<Index> exact = sequence(rows.count());
  std::erase_if(exact, [&](Index i) { return !rows.knownVariances.empty() && rows.knownVariances[i] > 0; });
  const Observations noiseless = rows.subset(exact);
  const std::vector<Index> first = firstOccurrences(noiseless.inputs);
  for (Index i = 0; i < noiseless.count(); ++i) {
    const auto agrees = [&](Index target) {
      return noiseless.target(target)[i] == noiseless.target(target)[first[i]];
    };
    if (std::ranges::all_of(sequence(rows.targetCount()), agrees)) continue;
    throw InputError(
        fmt::format("Rows {} and {} have the same inputs but different targets, which a noise of 0 cannot "
                    "explain. Let the noise be learned, or exclude one of them.",
                    noiseless.rows[first[i]] + 1, noiseless.rows[i] + 1));
  }
}

Optimiser methodFor(const Model& bound, const OptimiserOptions& options) {
  return std::ranges::all_of(parametersOf(bound), &Parameter::fixed) ? Optimiser::none : options.method;
}

Optimum optimise(const Search& search, Optimiser method) {
  if (method == Optimiser::none) return {search.starts.usual()};
  return method == Optimiser::adam ? descendWithAdam(search) : searchFromSeveralStarts(search);
}

void noteNumericalLimits(Fit& result, const Optimum& optimum, const Solution& solution) {
  if (optimum.floor.share > kFirstJitter &&
      result.model.noise.value < 1.1 * optimum.floor.jitterFor(result.model)) {
    result.notes.push_back(
        fmt::format("The noise is held at {:g} of the variance, the least for which this many rows "
                    "can be solved exactly with this kernel. It may really be smaller.",
                    optimum.floor.share));
  }
  if (optimum.wasConfined) {
    result.notes.emplace_back(
        "The optimiser had to pass over some values, for which no exact solver fits in memory. "
        "A better model may lie among them.");
  }
  if (solution.refinements > 0) {
    result.notes.push_back(
        fmt::format("The weights were refined to full accuracy in {}, from a factor in low precision. "
                    "That gives no likelihood.",
                    countOf(solution.refinements, "step")));
  }
  if (!result.method.handover.empty()) result.notes.push_back(result.method.handover);
  if (result.model.jitter > 0) {
    result.notes.push_back(
        fmt::format("A jitter of {:.3g} was added to the diagonal, without which the covariance "
                    "matrix does not factor.",
                    result.model.jitter));
  }
}

}  // namespace

Optimiser parseOptimiser(std::string_view name) {
  constexpr std::array<std::string_view, 3> kNames{"lbfgs", "adam", "none"};
  const auto* const found = std::ranges::find(kNames, name);
  if (found == kNames.end())
    throw InputError(fmt::format("{} is not an optimiser. Use lbfgs, adam or none.", quote(name)));
  return static_cast<Optimiser>(found - kNames.begin());
}

void requireFittable(const Dataset& dataset, const Model& model, const OptimiserOptions& options) {
  const Model given = bindToInputs(model, dataset);
  const bool isOptimised = methodFor(given, options) != Optimiser::none;
  if (isOptimised || !isComplete(given)) requireSomethingToLearn(dataset);
  if (!isOptimised || given.noise.fixed) requireNoContradiction(dataset.training, given);
}

Fit fit(Regressor& regressor, const Dataset& dataset, const Model& model, const OptimiserOptions& options,
        Monitor& monitor, const StepObserver& observer) {
  requireFittable(dataset, model, options);
  Model given = bindToInputs(model, dataset);
  const Optimiser method = methodFor(given, options);
  const bool needsValues = method != Optimiser::none || !isComplete(given);
  if (needsValues) given.jitter = 0;

  const Stopwatch stopwatch;
  const double openingBefore = regressor.secondsOpening();
  // A complete model that is to stay as it is needs no scales, which take a sort of each input.
  std::optional<StartMaker> starts;
  Optimum optimum{given};
  if (needsValues) {
    const StepObserver watch = observer ? observer : [](const Step&) { return Verdict::proceed; };
    optimum = optimise({regressor, monitor, dataset.training, given, starts.emplace(given, dataset.training),
                        options, watch},
                       method);
  }

  regressor.condition(dataset.training, optimum.model);
  const Request meanOnly{.inverse = Inverse::weights, .needsLikelihood = false};
  const Solution solution =
      regressor.solve(options.isMeanOnly && method == Optimiser::none ? meanOnly : Request(), monitor);
  const double logLikelihood = solution.logLikelihood;
  const double seconds = stopwatch.seconds() - (regressor.secondsOpening() - openingBefore);
  Fit result{regressor.model(), logLikelihood, optimum.losses, {}, seconds, regressor.method(), optimum.path};
  if (optimum.stopped) {
    result.notes.emplace_back("The optimiser was stopped early; this is the best model that it had found.");
  } else if (method != Optimiser::none) {
    result.notes = describeOptimum(result.model, given, dataset, starts->scales(), logLikelihood);
    noteUnlikeTargets(regressor, dataset, monitor, result.notes);
  }
  noteNumericalLimits(result, optimum, solution);
  return result;
}

}  // namespace gpscope
