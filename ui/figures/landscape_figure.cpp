#include <fmt/core.h>

#include "core/statistics.hpp"
#include "core/text.hpp"
#include "ui/figures/figures.hpp"
#include "ui/state/parameters.hpp"

namespace gpscope::ui {
namespace {

std::vector<double> logarithms(std::vector<double> values) {
  for (double& value : values) value = std::log10(value);
  return values;
}

/// Far from the peak the likelihood falls by thousands, which would leave one colour for all that matters.
Limits colouredRange(std::span<const double> logLikelihoods) {
  std::vector<double> known(logLikelihoods.begin(), logLikelihoods.end());
  std::erase_if(known, [](double value) { return std::isnan(value); });
  if (known.empty()) return {0, 1};
  return Limits{quantile(known, 0.55), std::ranges::max(known)}.padded(0);
}

std::string captionOf(const Landscape& landscape) {
  const Index all = landscape.data->dataset.training.count();
  const bool hasGaps =
      std::ranges::any_of(landscape.logLikelihood.values(), [](double value) { return std::isnan(value); });
  return (landscape.rows < all ? fmt::format("From {} of the {}, so its peak may lie apart from theirs. ",
                                             landscape.rows, countOf(all, "row"))
                               : "") +
         (parametersOf(landscape.model).size() > 2 ? "The other values are the model's. " : "") +
         "The darkest colour stands for all that is lower too. " +
         (hasGaps ? "It is blank where no exact result can be had." : "");
}

}  // namespace

Figure landscapeFigure(const Landscape& landscape) {
  const std::vector<ParameterInfo> parameters = describeParameters(landscape.model, *landscape.data);
  const auto axisOf = [&](const MapAxis& axis) {
    const ParameterInfo& info = parameters[axis.parameter];
    return Axis{.title = info.title(),
                .limits = {std::log10(axis.values.front()), std::log10(axis.values.back())},
                .isLog = true,
                .hasGrid = false};
  };
  const auto& [across, up] = landscape.axes;
  Layer field{Mark::field, Ink::prediction, "", logarithms(across.values), logarithms(up.values)};
  field.values.assign(landscape.logLikelihood.values().begin(), landscape.logLikelihood.values().end());
  Figure figure{"Likelihood map", axisOf(across), axisOf(up), {field}, captionOf(landscape)};
  figure.colourBar = {{"log likelihood", colouredRange(field.values)}};

  Layer path{Mark::segments, Ink::secondPrediction, "Optimiser's path"};
  Layer steps{Mark::points, Ink::dataOnField, "Steps"};
  for (const std::vector<double>& step : landscape.path) {
    const auto [x, y] = std::pair(std::log10(step[across.parameter]), std::log10(step[up.parameter]));
    if (!std::isfinite(x + y)) continue;
    if (!steps.x.empty()) path.add({steps.x.back(), x}, {steps.y.back(), y});
    steps.x.push_back(x);
    steps.y.push_back(y);
  }
  if (!path.x.empty()) figure.layers.insert(figure.layers.end(), {path, steps});
  const std::vector<double> place = logarithms(valuesOf(landscape.model));
  if (!std::isfinite(place[across.parameter] + place[up.parameter])) return figure;  // a noise of 0
  figure.layers.push_back(
      {Mark::points, Ink::choiceOnField, "Model", {place[across.parameter]}, {place[up.parameter]}});
  return figure;
}

}  // namespace gpscope::ui
