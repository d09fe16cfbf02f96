#include <fmt/core.h>

#include "ui/figures/model_layers.hpp"
#include "ui/plot/ticks.hpp"
#include "ui/state/analyses.hpp"

namespace gpscope::ui {
namespace {

/// The curve's last point is the chosen one.
std::string captionOf(const Curve& curve, const std::string& target) {
  const Prediction& at = curve.prediction;
  const auto range = [](const Band& band) {
    return formatValue(band.lower.back()) + " to " + formatValue(band.upper.back());
  };
  const std::string observation =
      curve.component.empty() ? ", and " + range(at.observation) + " for a new observation (lighter)" : "";
  return fmt::format(
      "At the marked point, {} = {}. The 95% bands are {} for the function{}. Grey is extrapolation.", target,
      formatValue(at.median.back()), range(at.function), observation);
}

}  // namespace

Sheet profilerSheet(const Results& results, const CurveChoice& choice) {
  const Prepared& data = *results.data;
  const Range shown = profiledVariables(choice, data);
  const Curve* curve = results.curveFor(Mode::profiler, shown.begin);
  const std::vector<double> point = pointOf(choice, data);
  const Axis target = targetAxis(data, curve);
  Sheet sheet{{},
              static_cast<int>(shown.size() <= 3   ? shown.size()
                               : shown.size() == 4 ? 2
                               : shown.size() <= 6 ? 3
                                                   : 4)};
  // The data's range keeps the scale still while the point moves.
  Limits height;
  if (curve == nullptr || curve->component.empty()) height.include(rowLayers(data, 0).front().y);
  for (Index i = 0; i < shown.size(); ++i) {
    const Index variable = shown.begin + i;
    const Column& heading = data.dataset.variables[variable].heading;
    Figure& figure = sheet.figures.emplace_back(Figure{"Profile of " + heading.name,
                                                       axisFor(heading, extentOf(data, variable)),
                                                       i % sheet.columns == 0 ? target : Axis()});
    figure.x.title += " = " + formatValue(point[variable], figure.x);
    figure.hasLegend = false;
    if (curve != nullptr) {
      figure.layers = predictionLayers(*curve, {i * kProfilePoints, (i + 1) * kProfilePoints});
      height.include(figure.layers.front().y);
    }
    figure.layers.emplace_back(Layer{Mark::segments, Ink::marker, ""})
        .add({point[variable], point[variable]}, kEverywhere);
    if (curve != nullptr)
      figure.layers.back().add(kEverywhere,
                               {curve->prediction.median.back(), curve->prediction.median.back()});
  }
  for (Figure& figure : sheet.figures) figure.y.limits = height.padded(0.1);
  if (curve != nullptr) sheet.caption = captionOf(*curve, target.title);
  if (shown.size() < std::ssize(point))
    sheet.caption += fmt::format(" These are {} of the {} inputs.", shown.size(), point.size());
  return sheet;
}

}  // namespace gpscope::ui
