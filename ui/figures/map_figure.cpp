#include "core/text.hpp"
#include "ui/figures/model_layers.hpp"
#include "ui/state/analyses.hpp"

namespace gpscope::ui {
namespace {

double logarithm(double value) { return std::log10(value); }

std::vector<double> mapped(std::vector<double> values, double (*function)(double)) {
  std::ranges::transform(values, values.begin(), function);
  return values;
}

void addField(Figure& figure, const Curve& curve, const std::vector<double>& values) {
  Layer field{Mark::field, Ink::prediction, "", curve.positions, curve.heights};
  field.values = values;
  figure.colourBar->axis.limits.include(values);
  figure.layers.insert(figure.layers.begin(), std::move(field));
}

/// Judged by the names, and by extents that are alike enough to be in one unit.
bool showsPlaces(const Figure& map) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kNames{
      {{"x", "y"}, {"easting", "northing"}, {"east", "north"}}};
  const auto areThese = [&](const auto& names) {
    return lowercase(map.x.title) == names.first && lowercase(map.y.title) == names.second;
  };
  return std::ranges::any_of(kNames, areThese) &&
         Limits{0.25, 4}.contains(map.x.limits.width() / map.y.limits.width());
}

}  // namespace

Sheet mapSheet(const Results& results, const CurveChoice& choice, const ViewSettings& view) {
  const Prepared& data = *results.data;
  const auto [across, upwards] = mapAxesOf(choice, data);
  const Curve* curve = results.curveFor(Mode::map, across, upwards);
  const std::vector<Variable>& variables = data.dataset.variables;
  const std::string target = targetAxis(data, curve).title;
  Figure mean{"Mean map", axisFor(variables[across].heading, choice.range.value_or(extentOf(data, across))),
              axisFor(variables[upwards].heading, choice.height.value_or(extentOf(data, upwards))),
              rowLayers(data, across, upwards)};
  mean.hasLegend = false;
  mean.hasEqualScales = showsPlaces(mean);
  mean.layers.front().ink = Ink::dataOnField;
  if (const NextPoints* next = results.nextPointsFor(view)) {
    mean.layers.push_back({Mark::points, Ink::suggestion, "Suggested", next->columns[across].values,
                           next->columns[upwards].values});
  }
  Figure spread = mean;
  spread.name = "Uncertainty map";
  spread.layers.front().values.clear();
  // A log target gets a log scale, or its few highest values would take all the colours.
  const bool isLog = curve != nullptr ? curve->isSkewed() : data.dataset.logTarget;
  spread.colourBar = {{(isLog ? "sd of log " : "sd of ") + target, {0, 0}}, ColourScale::amounts};
  mean.colourBar = {{.title = (isLog ? "median " : "mean ") + target, .limits = {}, .isLog = isLog}};
  std::vector<double>& observed = mean.layers.front().values;
  if (curve != nullptr && !curve->component.empty()) observed.clear();
  if (isLog) observed = mapped(observed, logarithm);
  mean.colourBar->axis.limits.include(observed);
  if (curve != nullptr) {
    addField(mean, *curve, isLog ? mapped(curve->prediction.median, logarithm) : curve->prediction.median);
    addField(spread, *curve,
             mapped(curve->posterior.variance, [](double variance) { return std::sqrt(variance); }));
  }
  for (Figure* figure : {&mean, &spread})
    figure->colourBar->axis.limits = figure->colourBar->axis.limits.padded(0);
  const std::string others = otherValues(data, choice, {across, upwards});
  return {{mean, spread},
          2,
          "The prediction, with the data on the same scale; and the function's uncertainty." +
              (others.empty() ? "" : " Both are at " + others + ".")};
}

}  // namespace gpscope::ui
