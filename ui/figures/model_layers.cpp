#include "ui/figures/model_layers.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/text.hpp"
#include "data/missing_codes.hpp"
#include "ui/plot/ticks.hpp"
#include "ui/state/analyses.hpp"

namespace gpscope::ui {
namespace {

Layer extrapolationLayer(const Curve& curve, Range points) {
  const std::vector<double>& x = curve.positions;
  Layer layer{Mark::boxes, Ink::extrapolation, "Extrapolation"};
  for (Index i = points.begin; i < points.end; ++i) {
    if (!curve.isExtrapolated[i]) continue;
    const double end = i + 1 == points.end ? x[i] : (x[i] + x[i + 1]) / 2;
    if (i > points.begin && curve.isExtrapolated[i - 1]) {
      layer.right.back() = end;
    } else {
      layer.add({i == points.begin ? x[i] : (x[i - 1] + x[i]) / 2, end}, kEverywhere);
    }
  }
  return layer;
}

}  // namespace

std::vector<Layer> rowLayers(const Prepared& data, Index axis, std::optional<Index> upwards) {
  const Dataset& dataset = data.dataset;
  std::vector<double> targets = removeCodes(*data.table, dataset.columns.target, data.options.missing);
  if (dataset.hasClasses()) {
    for (double& label : targets) label = label == dataset.classes.front() ? 1 : 0;
  }
  std::vector<Layer> layers;
  const auto add = [&](const Observations& rows, Ink ink, const char* name) {
    if (rows.rows.empty()) return;
    Layer& layer = layers.emplace_back(Layer{
        Mark::points, ink, name, positionsOf(data, rows, axis), select(targets, rows.rows), {}, rows.rows});
    if (upwards) layer.values = std::exchange(layer.y, positionsOf(data, rows, *upwards));
    if (ink != Ink::data) layer.values.clear();
  };
  add(dataset.training, Ink::data, "Data");
  add(dataset.heldOut, Ink::heldOut, "Held out");
  add(data.excluded, Ink::excluded, "Excluded");
  return layers;
}

std::vector<Layer> predictionLayers(const Curve& curve, Range points) {
  const Prediction& prediction = curve.prediction;
  const auto part = [&](const std::vector<double>& all) {
    return std::vector(all.begin() + points.begin, all.begin() + points.end);
  };
  const std::vector<double> x = part(curve.positions);
  const bool isWhole = curve.component.empty();
  std::vector<Layer> layers{
      {Mark::line, Ink::prediction, curve.isSkewed() ? "Median" : "Mean", x, part(prediction.median)}};
  const auto addBand = [&](const Band& band, Ink ink, const char* name) {
    layers.push_back({Mark::band, ink, name, x, part(band.lower), part(band.upper)});
  };
  if (curve.isSkewed())
    layers.push_back({Mark::line, Ink::secondPrediction, "Mean", x, part(prediction.mean)});
  addBand(prediction.function, Ink::functionBand, isWhole ? "95%: the function" : "95%: this component");
  if (isWhole) addBand(prediction.observation, Ink::observationBand, "95%: a new observation");
  if (Layer outside = extrapolationLayer(curve, points); !outside.x.empty())
    layers.push_back(std::move(outside));
  return layers;
}

Limits heightOf(const Figure& figure) {
  constexpr double kBandReach = 1.5;
  Limits visible;
  Limits essential;
  for (const Layer& layer : figure.layers) {
    if (layer.mark == Mark::boxes) continue;
    if (layer.mark != Mark::band && layer.ink != Ink::secondPrediction) essential.include(layer.y);
    for (std::size_t i = 0; i < layer.x.size(); ++i) {
      if (!figure.x.limits.contains(layer.x[i])) continue;
      visible.include(layer.y[i]);
      if (layer.mark == Mark::band) visible.include(layer.upper[i]);
    }
  }
  const Limits reach = essential.padded(kBandReach);
  if (figure.layers.front().ink != Ink::data) return visible.padded(0.04);
  return Limits{std::max(visible.low, reach.low), std::min(visible.high, reach.high)}.padded(0.04);
}

Axis targetAxis(const Prepared& data, const Curve* curve) {
  const Dataset& dataset = data.dataset;
  if (curve == nullptr || curve->component.empty())
    return dataset.hasClasses() ? Axis{modelledName(dataset)}
                                : axisFor(data.table->columns[dataset.columns.target]);
  return {fmt::format("{}: the part from {}", modelledName(data.dataset), curve->component)};
}

std::string otherValues(const Prepared& data, const CurveChoice& choice, std::initializer_list<Index> shown) {
  const std::vector<double> point = pointOf(choice, data);
  std::vector<std::string> others;
  for (Index i = 0; i < std::ssize(point); ++i) {
    const Column& heading = data.dataset.variables[i].heading;
    if (!std::ranges::contains(shown, i))
      others.push_back(heading.name + " = " + formatValue(point[i], axisFor(heading)));
  }
  return listOf(others);
}

}  // namespace gpscope::ui
