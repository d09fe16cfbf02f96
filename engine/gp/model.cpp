#include "gp/model.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "covariance/binding.hpp"

namespace gpscope {
namespace {

std::vector<InputName> listInputNames(const Dataset& dataset) {
  std::vector<InputName> names;
  names.reserve(dataset.chosenInputs.size());
  for (const Input& input : dataset.chosenInputs) {
    names.push_back(
        {input.name, input.columnName, !std::ranges::contains(dataset.inputs, input), input.category > 0});
  }
  return names;
}

}  // namespace

std::string_view nameOf(PriorMean mean) { return mean == PriorMean::zero ? "zero" : "average"; }

PriorMean parsePriorMean(std::string_view name) {
  for (const PriorMean mean : {PriorMean::average, PriorMean::zero}) {
    if (name == nameOf(mean)) return mean;
  }
  throw InputError(fmt::format("{} is not a prior mean. Use average or zero.", quote(name)));
}

Model bindToInputs(Model model, const Dataset& dataset) {
  model.kernel = bindToInputs(std::move(model.kernel), listInputNames(dataset));
  return model;
}

Model bindToInputNames(Model model, const Dataset& dataset) {
  model.kernel = replaceInputNumbers(std::move(model.kernel), listInputNames(dataset));
  return bindToInputs(std::move(model), dataset);
}

std::vector<Parameter*> parametersOf(Model& model) {
  std::vector<Parameter*> parameters;
  for (const ParameterId id : parameterIds(model.kernel))
    parameters.push_back(&parameterAt(model.kernel, id));
  parameters.push_back(&model.noise);
  return parameters;
}

std::vector<Parameter> parametersOf(const Model& model) {
  std::vector<Parameter> parameters;
  for (const ParameterId id : parameterIds(model.kernel)) parameters.push_back(parameterAt(model.kernel, id));
  parameters.push_back(model.noise);
  return parameters;
}

std::vector<double> valuesOf(const Model& model) {
  std::vector<double> values;
  for (const Parameter& parameter : parametersOf(model)) values.push_back(parameter.value.value());
  return values;
}

std::vector<std::string> parameterNames(const Model& model) {
  std::vector<std::string> names;
  for (const ParameterId id : parameterIds(model.kernel)) names.push_back(parameterName(model.kernel, id));
  names.emplace_back("noise");
  return names;
}

bool isComplete(const Model& model) {
  return std::ranges::all_of(parametersOf(model),
                             [](const Parameter& each) { return each.value.has_value(); });
}

PriorVariance averagePriorVariance(const Kernel& kernel) {
  PriorVariance variance{0, std::vector<double>(kernel.terms.size())};
  for (const std::vector<Index>& product : expand(kernel.root)) {
    double value = 1;
    for (const Index index : product) {
      const Term& term = kernel.terms[index];
      value *= term.variance.value.value() *
               static_cast<double>(term.kind == TermKind::linear ? term.inputs.size() : 1);
    }
    variance.total += value;
    for (const Index index : product) variance.byLogVariance[index] += value;
  }
  return variance;
}

}  // namespace gpscope
