#include "ui/figures/model_layers.hpp"
#include "ui/state/analyses.hpp"

namespace gpscope::ui {
namespace {

void addSamples(Figure& figure, const Curve& curve) {
  const char* name = curve.choice.samples == Belief::prior ? "Prior samples" : "Posterior samples";
  for (Index i = 0; i < curve.samples.columns(); ++i) {
    const std::span<const double> values = curve.samples.column(i);
    figure.layers.push_back(
        {Mark::line, Ink::sample, i == 0 ? name : "", curve.positions, {values.begin(), values.end()}});
  }
}

std::string sliceCaption(const Prepared& data, const CurveChoice& choice, Index axis) {
  if (axis == kRowAxis) return "Each row is predicted from its own inputs.";
  const std::string others = otherValues(data, choice, {axis});
  return others.empty()
             ? ""
             : "A slice at " + others + ". The points are all the rows, whatever their other inputs.";
}

Figure sliceFigure(const Results& results, const CurveChoice& choice, const ViewSettings& view) {
  const Prepared& data = *results.data;
  const Index axis = axisOf(choice, data);
  const Curve* curve = results.curveFor(Mode::slice, axis);
  const Column along = axis == kRowAxis ? Column{"row"} : data.dataset.variables[axis].heading;
  Figure figure{"Plot",
                axisFor(along, rangeOf(choice, data)),
                targetAxis(data, curve),
                {},
                sliceCaption(data, choice, axis)};
  const bool isWhole = curve == nullptr || curve->component.empty();
  if (isWhole) figure.layers = rowLayers(data, axis);
  if (curve != nullptr) {
    std::ranges::move(predictionLayers(*curve, {0, std::ssize(curve->positions)}),
                      std::back_inserter(figure.layers));
    addSamples(figure, *curve);
  }
  if (const NextPoints* next = results.nextPointsFor(view); next != nullptr && isWhole && axis != kRowAxis) {
    figure.layers.push_back({Mark::points, Ink::suggestion, "Suggested", next->columns[axis].values,
                             next->columns.end()[-2].values});
  }
  figure.y.limits = choice.height ? *choice.height : heightOf(figure);
  return figure;
}

}  // namespace

Sheet modelSheet(const Results& results, const ViewSettings& view) {
  if (!results.data) return {};
  const CurveChoice& choice = results.choiceToShow(view);
  switch (modeOf(choice, *results.data)) {
    case Mode::map: return mapSheet(results, choice, view);
    case Mode::profiler: return profilerSheet(results, choice);
    case Mode::slice: break;
  }
  return {{sliceFigure(results, choice, view)}};
}

}  // namespace gpscope::ui
