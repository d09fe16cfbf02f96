#include "gp/findings.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <numbers>

#include "core/text.hpp"
#include "gp/noise_floor.hpp"
#include "gp/search_space.hpp"

namespace gpscope {
namespace {

/// Whether the kernel gains no more over independent noise than its parameters would by chance.
bool explainsNothing(const Model& model, const Observations& rows, const DataScales& scales,
                     double logLikelihood) {
  if (!rows.knownVariances.empty() || model.noise.fixed) {
    return averagePriorVariance(model.kernel).total < 1e-4 * scales.scatter();
  }
  double ofNoise = 0;
  for (Index target = 0; target < rows.targetCount(); ++target) {
    const double variance = scales.signal() * std::pow(rows.unitOf(target), 2);
    ofNoise -= static_cast<double>(rows.count()) / 2 * (std::log(2 * std::numbers::pi * variance) + 1);
  }
  // Two classes' indicators say the same thing twice.
  const double repeats = rows.areClasses ? 2 : 1;
  return (logLikelihood - ofNoise) / repeats < 1 + static_cast<double>(parameterIds(model.kernel).size());
}

const char* noteOnLowestNoise(const Model& fitted, const DataScales& scales) {
  const bool isBoundRaised = averagePriorVariance(fitted.kernel).total > 100 * scales.scatter();
  return isBoundRaised ? "The noise is at or near its lower bound, which the kernel's large variance has "
                         "raised. The data's own noise may be smaller."
                       : "The noise is at its lower bound: the model passes through the data.";
}

enum class Side { lower, upper };

std::string meaningOf(const Kernel& kernel, ParameterId id, Side side, const Dataset& dataset) {
  const Term& term = kernel.terms[id.term];
  if (id.role == Role::variance) {
    return side == Side::lower ? "this term adds nothing"
                               : "the data follow a simple trend, which a linear term may suit";
  }
  if (id.role == Role::shape && term.kind == TermKind::rq) {
    return side == Side::lower ? "the data vary on very many scales" : "this term acts as rbf does";
  }
  if (id.role == Role::shape) return "the data show no such cycle";
  const std::string along =
      term.sharedLength ? "its inputs" : quote(dataset.inputs[term.inputs[id.length]].name);
  return side == Side::lower ? fmt::format("neighbouring values of {} look unrelated", along)
                             : fmt::format("this term does not vary with {}", along);
}

}  // namespace

std::vector<std::string> describeOptimum(const Model& fitted, const Model& given, const Dataset& dataset,
                                         const DataScales& scales, double logLikelihood) {
  if (explainsNothing(fitted, dataset.training, scales, logLikelihood)) {
    return {
        "Everything is explained as noise: the model finds no clear dependence of the target on the inputs."};
  }
  std::vector<std::string> notes;
  std::map<Index, std::vector<std::string>> idleInputs;  // by term
  const std::vector<ParameterId> ids = parameterIds(fitted.kernel);
  const SearchSpace space(fitted, given, scales);
  for (const SearchSpace::Coordinate& coordinate : space.coordinates()) {
    if (coordinate.parameter == std::ssize(ids)) {
      const double floor = coordinate.bounds.low + NoiseFloor{scales.scatter()}.jitterFor(fitted);
      if (coordinate.origin < 2 * floor && !dataset.hasClasses())
        notes.emplace_back(noteOnLowestNoise(fitted, scales));
      continue;
    }
    // The loss is so flat near most bounds that a descent ends well short of them.
    const ParameterId id = ids[coordinate.parameter];
    const bool isLow = coordinate.origin < (id.role == Role::variance ? 100 : 1.5) * coordinate.bounds.low;
    const bool isHigh = coordinate.origin > coordinate.bounds.high / (id.role == Role::length ? 500 : 5);
    if (!isLow && !isHigh) continue;
    const Term& term = fitted.kernel.terms[id.term];
    if (isHigh && id.role == Role::length && !term.sharedLength) {
      idleInputs[id.term].push_back(quote(dataset.inputs[term.inputs[id.length]].name));
      continue;
    }
    notes.push_back(fmt::format("{} is at or near its {} bound: {}.", parameterName(fitted.kernel, id),
                                isLow ? "lower" : "upper",
                                meaningOf(fitted.kernel, id, isLow ? Side::lower : Side::upper, dataset)));
  }
  for (const auto& [term, inputs] : idleInputs) {
    notes.push_back(fmt::format("{} does not vary with {}: {} at or near the upper bound.",
                                termName(fitted.kernel, term), listOf(inputs),
                                inputs.size() == 1 ? "that length is" : "those lengths are"));
  }
  return notes;
}

// With z = L⁻¹ y, each target's zᵀz = yᵀ K⁻¹ y would be about the number of rows if the model suited it.
void noteUnlikeTargets(Regressor& regressor, const Dataset& dataset, Monitor& monitor,
                       std::vector<std::string>& notes) {
  const Observations& rows = dataset.training;
  if (rows.targetCount() == 1 || rows.areClasses) return;
  const Matrix weights = regressor.solve({Inverse::weights}, monitor).weights;
  const auto count = static_cast<double>(rows.count());
  for (Index target = 0; target < rows.targetCount(); ++target) {
    double sum = 0;
    for (Index row = 0; const double value : rows.target(target))
      sum += (value - regressor.priorMean(target)) / regressor.unitOf(target) * weights(row++, target);
    const double ratio = std::sqrt(sum / count);
    if (std::abs(std::log(ratio)) < 0.15 + 2 / std::sqrt(count)) continue;
    notes.push_back(fmt::format(
        "The shared kernel makes the bands of {} about {:.1f} times too {}. Fit it alone.",
        quote(dataset.targetNames[target]), std::max(ratio, 1 / ratio), ratio < 1 ? "wide" : "narrow"));
  }
}

}  // namespace gpscope
