#include "ui/figures/model_layers.hpp"
#include "ui/state/choices.hpp"

namespace gpscope::ui {
namespace {

Figure confusionFigure(const ClassValidation& validation, const Dataset& dataset, const char* source) {
  const Matrix counts = validation.confusion();
  const Index last = counts.rows() - 1;
  const Axis axis{.title = "predicted",
                  .limits = {-0.5, static_cast<double>(last) + 0.5},
                  .categories = dataset.targetNames,
                  .hasGrid = false};
  Figure figure{"Confusion matrix", axis, axis, {}, "The shade is the share of the actual class."};
  figure.y.title = std::string("actual, ") + source;
  std::ranges::reverse(figure.y.categories);
  Layer& cells = figure.layers.emplace_back(Layer{Mark::counts, Ink::prediction, ""});
  for (Index actual = 0; actual <= last; ++actual) {
    const auto inClass = static_cast<double>(std::ranges::count(validation.actual, actual));
    for (Index predicted = 0; predicted <= last; ++predicted) {
      if (counts(actual, predicted) == 0) continue;
      cells.x.push_back(static_cast<double>(predicted));
      cells.y.push_back(static_cast<double>(last - actual));
      cells.upper.push_back(cells.values.emplace_back(counts(actual, predicted)) / inClass);
    }
  }
  return figure;
}

Figure reliabilityFigure(const ClassDiagnostics& diagnostics) {
  Figure figure{"Reliability", {"stated probability (%)", {90, 100}}, {"predicted rightly (%)"}};
  const auto add = [&](const ClassValidation& validation, Ink ink, const char* name) {
    if (validation.actual.empty()) return;
    Layer line{Mark::line, ink, ""};
    for (const auto& [confidence, accuracy, rows] : validation.reliability()) {
      figure.x.limits.include(line.x.emplace_back(100 * confidence));
      figure.x.limits.include(line.y.emplace_back(100 * accuracy));
    }
    figure.layers.insert(figure.layers.end(), {line, {Mark::points, ink, name, line.x, line.y}});
  };
  add(diagnostics.leaveOneOut, Ink::data, "Left out singly");
  add(diagnostics.heldOut, Ink::heldOut, "Held out");
  const auto [low, high] = figure.y.limits = figure.x.limits = figure.x.limits.padded(0.04);
  figure.layers.push_back({Mark::line, Ink::guide, "", {low, high}, {low, high}});
  return figure;
}

/// A box for each run of one class in a row of the grid.
void addRegions(std::span<Layer> layers, const Regions& regions) {
  const auto cellOf = [](std::span<const double> grid, Index place) {
    const double half = (grid[1] - grid[0]) / 2;
    return Limits{grid[0] + static_cast<double>(2 * place - 1) * half,
                  grid[0] + static_cast<double>(2 * place + 1) * half};
  };
  const Index side = std::ssize(regions.positions);
  for (Index i = 0; i < std::ssize(regions.classes); ++i) {
    Layer& layer = layers[regions.classes[i]];
    const Limits across = cellOf(regions.positions, i % side);
    if (i % side == 0 || regions.classes[i - 1] != regions.classes[i])
      layer.add(across, cellOf(regions.heights, i / side));
    layer.right.back() = across.high;
  }
}

Figure regionFigure(const Regions& regions, const Prepared& data) {
  const Dataset& dataset = data.dataset;
  const auto [across, up] = regions.variables;
  const std::string others = otherValues(data, {}, {across, up});
  Figure figure{"Decision regions",
                axisFor(dataset.variables[across].heading, extentOf(data, across)),
                axisFor(dataset.variables[up].heading, extentOf(data, up)),
                {},
                others.empty() ? "" : "At " + others + "."};
  const int classes = static_cast<int>(dataset.classes.size());
  for (int hue = 0; hue < classes; ++hue)
    figure.layers.emplace_back(Layer{Mark::boxes, Ink::region, ""}).hue = hue;
  addRegions(figure.layers, regions);
  for (int hue = 0; hue < classes; ++hue)
    figure.layers.emplace_back(Layer{Mark::points, Ink::series, dataset.targetNames[hue]}).hue = hue;
  const std::vector<double> x = positionsOf(data, dataset.training, across);
  const std::vector<double> y = positionsOf(data, dataset.training, up);
  for (std::size_t row = 0; const Index label : bestColumns(dataset.training.targets)) {
    figure.layers[classes + label].x.push_back(x[row]);
    figure.layers[classes + label].y.push_back(y[row++]);
  }
  return figure;
}

}  // namespace

Sheet classSheet(const ClassDiagnostics& diagnostics, const Prepared& data) {
  const bool hasHeldOut = !diagnostics.heldOut.actual.empty();
  Sheet sheet{{confusionFigure(hasHeldOut ? diagnostics.heldOut : diagnostics.leaveOneOut, data.dataset,
                               hasHeldOut ? "held out" : "left out singly"),
               reliabilityFigure(diagnostics)}};
  if (diagnostics.regions) sheet.figures.push_back(regionFigure(*diagnostics.regions, data));
  sheet.columns = static_cast<int>(sheet.figures.size());
  return sheet;
}

}  // namespace gpscope::ui
