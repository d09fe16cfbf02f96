#include "ui/state/landscape.hpp"

#include "core/statistics.hpp"
#include "gp/subset.hpp"
#include "ui/state/parameters.hpp"

namespace gpscope::ui {
namespace {

constexpr Index kSide = 32;

Limits usualRange(const Landscape& landscape, Index parameter) {
  constexpr double kDecadesAround = 1.3;
  const double value = valuesOf(landscape.model)[parameter];
  const Interval plausible = describeParameters(landscape.model, *landscape.data)[parameter].sliderRange;
  const double centre = std::log10(value > 0 ? value : plausible.low);
  Limits range{centre - kDecadesAround, centre + kDecadesAround};
  for (const std::vector<double>& step : landscape.path) range.include(std::log10(step[parameter]));
  return range.padded(0.05);
}

MapAxis axisOver(Index parameter, Limits range) {
  constexpr double kMostDecades = 150;
  MapAxis axis{parameter, evenlySpaced(std::clamp(range.low, -kMostDecades, kMostDecades - 1),
                                       std::clamp(range.high, 1 - kMostDecades, kMostDecades), kSide)};
  for (double& value : axis.values) value = std::pow(10, value);
  return axis;
}

bool stillHolds(const Landscape& last, const Landscape& wanted) {
  if (last.data != wanted.data || last.choice != wanted.choice || last.path != wanted.path ||
      parameterNames(last.model) != parameterNames(wanted.model))
    return false;
  std::vector<double> values = valuesOf(wanted.model);
  for (const auto& [parameter, grid] : last.axes) {
    if (!wanted.choice.range && !Limits{grid.front(), grid.back()}.contains(values[parameter])) return false;
    values[parameter] = valuesOf(last.model)[parameter];
  }
  return values == valuesOf(last.model) && last.model.mean == wanted.model.mean &&
         last.model.kernel.root == wanted.model.kernel.root &&
         std::ranges::equal(last.model.kernel.terms, wanted.model.kernel.terms, {}, &Term::inputs,
                            &Term::inputs);
}

}  // namespace

std::array<Index, 2> parametersShown(const LandscapeChoice& choice, const Model& model) {
  const std::vector<ParameterId> ids = parameterIds(model.kernel);
  const Index noise = std::ssize(ids);
  const auto [across, up] = choice.parameters;
  if (across != up && std::min(across, up) >= 0 && std::max(across, up) <= noise) return choice.parameters;
  const auto length = std::ranges::find(ids, Role::length, &ParameterId::role);
  if (length == ids.end()) return {0, noise};
  return {length - ids.begin(), model.noise.fixed ? 0 : noise};
}

Landscape survey(Regressor& regressor, Landscape wanted, const Landscape* last, Monitor& monitor) {
  if (last != nullptr && stillHolds(*last, wanted)) {
    Landscape moved = *last;
    moved.model = wanted.model;
    return moved;
  }
  const auto [across, up] = parametersShown(wanted.choice, wanted.model);
  wanted.axes = {axisOver(across, wanted.choice.range.value_or(usualRange(wanted, across))),
                 axisOver(up, wanted.choice.height.value_or(usualRange(wanted, up)))};
  const Observations& all = wanted.data->dataset.training;
  wanted.rows = wanted.choice.hasAllRows ? all.count() : std::min(all.count(), kLandscapeRows);
  Random random(kDefaultSeed);
  const Observations sample = wanted.rows < all.count()
                                  ? all.subset(representativeRows(all.inputs, wanted.rows, random))
                                  : Observations();
  wanted.logLikelihood =
      mapLikelihood(regressor, wanted.rows < all.count() ? sample : all, wanted.model, wanted.axes, monitor);
  return wanted;
}

Model modelAt(const Landscape& landscape, Model model, double across, double up) {
  const std::vector<Parameter*> parameters = parametersOf(model);
  parameters.at(landscape.axes[0].parameter)->value = std::pow(10, across);
  parameters.at(landscape.axes[1].parameter)->value = std::pow(10, up);
  return model;
}

}  // namespace gpscope::ui
