#include "ui/state/parameters.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "covariance/parser.hpp"

namespace gpscope::ui {
namespace {

/// A slider reaches this many times beyond the plausible values, on each side.
constexpr double kSliderReach = 30;

struct Wording {
  std::string label;
  std::string help;
};

bool actsOnDates(const Term& term, const Dataset& dataset) {
  return std::ranges::all_of(term.inputs,
                             [&](Index input) { return countsDays(dataset.inputs[input].type); });
}

Wording lengthWording(const Term& term, ParameterId id, const Dataset& dataset) {
  const Input& input = dataset.inputs[term.inputs[id.length]];
  const bool isShared = term.sharedLength && term.inputs.size() > 1;
  const std::string label = isShared ? "shared length" : "length: " + input.name;
  if (term.kind == TermKind::periodic) {
    return {label, "How smooth the repeating shape is; a smaller value allows finer detail. It has no unit."};
  }
  const bool inDays = isShared ? actsOnDates(term, dataset) : countsDays(input.type);
  return {inDays ? label + " (days)" : label,
          fmt::format("How far {} must move, in {}, for this term to change much. Longer is smoother.",
                      isShared ? "the inputs" : quote(input.name), inDays ? "days" : "the data's own units")};
}

Wording wordingOf(const Kernel& kernel, ParameterId id, const Dataset& dataset) {
  const Term& term = kernel.terms[id.term];
  if (id.role == Role::length) return lengthWording(term, id, dataset);
  if (id.role == Role::variance) {
    return {"variance",
            "The square of how far this term strays from the prior mean. In a product the variances "
            "multiply, so one of them is enough."};
  }
  if (term.kind == TermKind::rq) {
    return {"alpha",
            "How alike the lengths are that this term mixes. With a large alpha it acts as rbf does."};
  }
  return {actsOnDates(term, dataset) ? "period (days)" : "period", "The distance after which it repeats."};
}

}  // namespace

std::optional<Index> presetOf(const Kernel& kernel) {
  const auto* preset = std::ranges::find_if(kPresets, [&](const Preset& each) {
    const Kernel other = parseKernel(each.kernel);
    return other.root == kernel.root &&
           std::ranges::equal(other.terms, kernel.terms, {}, &Term::kind, &Term::kind);
  });
  return preset == kPresets.end() ? std::nullopt : std::optional(preset - kPresets.begin());
}

std::vector<ParameterInfo> describeParameters(const Model& model, const Prepared& data) {
  const Kernel& kernel = model.kernel;
  std::vector<ParameterInfo> all;
  for (const ParameterId id : parameterIds(kernel)) {
    const auto [label, help] = wordingOf(kernel, id, data.dataset);
    const auto [low, high] = data.scales.plausible(kernel, id);
    all.push_back({termName(kernel, id.term), label, parameterName(kernel, id), help,
                   Interval{low / kSliderReach, high * kSliderReach}});
  }
  all.push_back({"noise", "variance", "noise",
                 "The square of how far observations scatter about the function, beyond any known noise.",
                 Interval{1e-6 * data.scales.scatter(), data.scales.noiseBounds().high}});
  return all;
}

Kernel parseEdited(std::string_view text, const Kernel& shown) {
  Kernel edited = parseKernel(text);
  for (const ParameterId id : parameterIds(edited)) {
    Parameter& parameter = parameterAt(edited, id);
    for (const ParameterId earlier : parameterIds(shown)) {
      const Parameter& exact = parameterAt(shown, earlier);
      if (parameterName(shown, earlier) != parameterName(edited, id) || !exact.value) continue;
      if (parameter.value == parseNumber(toString(Parameter{exact.value}, kShownDigits)))
        parameter.value = exact.value;
    }
  }
  return edited;
}

Model withValue(Model model, Index parameter, std::string_view text) {
  Parameter& target = *parametersOf(model)[parameter];
  const bool mayBeZero = &target == &model.noise;
  target.value = parseNumber(trim(text));
  if (!target.value) throw InputError(fmt::format("{} is not a number.", quote(text)));
  if (!Limits{kSmallestParameter, kLargestParameter}.contains(*target.value) &&
      !(mayBeZero && target.value == 0.0)) {
    throw InputError(fmt::format("{} must be {}positive, between {} and {}.",
                                 parameterNames(model)[parameter], mayBeZero ? "zero or " : "",
                                 kSmallestParameter, kLargestParameter));
  }
  return model;
}

bool hasEveryValue(const Model& model) {
  const auto lacksLengths = [](const Term& term) {
    return traitsOf(term.kind).hasLength && term.lengths.empty();
  };
  return std::ranges::none_of(model.kernel.terms, lacksLengths) && isComplete(model);
}

bool differOnlyInLocks(Model a, Model b) {
  for (Model* model : {&a, &b}) {
    for (Parameter* parameter : parametersOf(*model)) parameter->fixed = false;
  }
  return a == b;
}

std::optional<Index> onlyValueChanged(Model before, const Model& after) {
  const std::vector<Parameter*> old = parametersOf(before);
  const std::vector<Parameter> fresh = parametersOf(after);
  for (std::size_t i = 0; i < std::min(old.size(), fresh.size()); ++i) {
    if (std::exchange(old[i]->value, fresh[i].value) != fresh[i].value)
      return before == after ? std::optional<Index>(i) : std::nullopt;
  }
  return std::nullopt;
}

Model withoutFreeValues(Model model, Lengths lengths) {
  const auto forget = [](Parameter& parameter) {
    if (!parameter.fixed) parameter.value.reset();
  };
  for (Term& term : model.kernel.terms) {
    forget(term.variance);
    forget(term.shape);
    // A term's lengths are written as one list, so one lock keeps them all.
    if (lengths == Lengths::drop || std::ranges::none_of(term.lengths, &Parameter::fixed)) {
      term.lengths.assign(term.sharedLength ? 1 : 0, {});
    }
  }
  forget(model.noise);
  model.jitter = 0;
  return model;
}

}  // namespace gpscope::ui
