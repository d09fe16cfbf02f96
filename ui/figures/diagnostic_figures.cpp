#include <numbers>
#include <numeric>

#include "core/statistics.hpp"
#include "ui/figures/figures.hpp"

namespace gpscope::ui {
namespace {

constexpr double kMargin = 0.05;

/// `place` gives the x and y of a validation's points.
template <class Place>
Figure validationFigure(const char* name, const Diagnostics& diagnostics, Place place) {
  Figure figure{.name = name, .x = {.limits = {}}, .y = {.limits = {}}};
  const auto add = [&](const Validation& validation, Ink ink, const char* label) {
    if (validation.actual.empty()) return;
    auto [x, y] = place(validation);
    figure.x.limits.include(x);
    figure.y.limits.include(y);
    figure.layers.push_back({Mark::points, ink, label, std::move(x), std::move(y)});
  };
  add(diagnostics.leaveOneOut, Ink::data, "Left out singly");
  add(diagnostics.heldOut, Ink::heldOut, "Held out");
  return figure;
}

void addGuide(Figure& figure, double left, double right) {
  const auto [low, high] = figure.x.limits;
  figure.layers.push_back({Mark::line, Ink::guide, "", {low, high}, {left, right}});
}

Figure predictedAgainstActual(const Diagnostics& diagnostics) {
  const Dataset& dataset = diagnostics.data->dataset;
  Figure figure = validationFigure("Predicted against actual", diagnostics,
                                   [](const Validation& each) { return std::pair(each.actual, each.mean); });
  Limits both = figure.x.limits;
  both.include(figure.y.limits.low);
  both.include(figure.y.limits.high);
  both = both.padded(kMargin);
  figure.x = {"actual " + modelledName(dataset), both};
  figure.y = {"predicted " + modelledName(dataset), both};
  figure.hasLegend = figure.layers.size() > 1;
  addGuide(figure, both.low, both.high);
  return figure;
}

Figure residualFigure(const Diagnostics& diagnostics) {
  const Dataset& dataset = diagnostics.data->dataset;
  Figure figure = validationFigure("Residuals", diagnostics, [](const Validation& each) {
    return std::pair(each.mean, each.standardisedResiduals());
  });
  const double reach = std::max({3.0, -figure.y.limits.low, figure.y.limits.high});
  figure.x = {"predicted " + modelledName(dataset), figure.x.limits.padded(kMargin)};
  figure.y = {"standardised residual", Limits{-reach, reach}.padded(kMargin)};
  figure.hasLegend = false;
  addGuide(figure, kBand95, kBand95);
  addGuide(figure, -kBand95, -kBand95);
  return figure;
}

Figure relevanceFigure(const Diagnostics& diagnostics) {
  const Dataset& dataset = diagnostics.data->dataset;
  constexpr Index kMostBars = 12;
  const std::vector<double>& shares = diagnostics.relevance;
  std::vector<Index> order = sequence(std::ssize(shares));
  std::ranges::stable_sort(order, std::greater(), [&](Index input) { return shares[input]; });
  order.resize(std::min(kMostBars, std::ssize(order)));
  std::ranges::reverse(order);

  Figure figure{.name = "Relevance",
                .x = {"relevance (%)", {0, 105 * shares[order.back()]}},
                .y = {.limits = {-0.6, static_cast<double>(order.size()) - 0.4}}};
  Layer bars{Mark::boxes, Ink::prediction, ""};
  for (const Index input : order) {
    const auto place = static_cast<double>(bars.x.size());
    bars.add({100 * shares[input], 0}, {place - 0.3, place + 0.3});
    figure.y.categories.push_back(dataset.variables[input].heading.name);
  }
  figure.layers.push_back(std::move(bars));
  return figure;
}

/// For each band's nominal share, the share of targets inside it.
std::pair<std::vector<double>, std::vector<double>> coverageOf(const Validation& validation) {
  const std::vector<double> nominal = evenlySpaced(0, 100, 101);
  std::vector<double> observed(nominal.size());
  for (const double residual : validation.standardisedResiduals()) {
    const double needed = 100 * std::erf(std::abs(residual) / std::numbers::sqrt2);
    if (!std::isnan(needed)) ++observed[static_cast<std::size_t>(std::ceil(needed))];
  }
  std::partial_sum(observed.begin(), observed.end(), observed.begin());
  for (double& count : observed) count = 100 * count / observed.back();
  return {nominal, observed};
}

Figure calibrationFigure(const Diagnostics& diagnostics) {
  Figure figure = validationFigure("Calibration", diagnostics, coverageOf);
  for (Layer& layer : figure.layers) layer.mark = Mark::line;
  figure.x = {"band (%)", {0, 100}};
  figure.y = {"targets inside (%)", {0, 100}};
  figure.hasLegend = false;
  addGuide(figure, 0, 100);
  return figure;
}

Figure covarianceFigure(const Diagnostics& diagnostics) {
  const Covariance& covariance = diagnostics.covariance;
  const Dataset& dataset = diagnostics.data->dataset;
  const Limits limits = Limits{covariance.positions.front(), covariance.positions.back()}.padded(0);
  const Axis axis =
      dataset.inputs.size() == 1 ? axisFor(dataset.variables[0].heading, limits) : Axis{"fitted row", limits};
  Layer field{Mark::field, Ink::prediction, "", covariance.positions, covariance.positions};
  field.values.assign(covariance.values.values().begin(), covariance.values.values().end());
  Limits extent{0, 0};
  extent.include(field.values);
  Figure figure{
      "Covariance", axis,
      axis,         {},
      {},           {{{"covariance", Limits{-extent.high, extent.high}.padded(0)}, ColourScale::signs}}};
  if (covariance.positions.size() > 1) figure.layers.push_back(std::move(field));
  return figure;
}

}  // namespace

std::string modelledName(const Dataset& dataset) {
  if (dataset.hasClasses()) return "indicator of " + dataset.targetName + " = " + dataset.targetNames.front();
  return dataset.logTarget ? "log " + dataset.targetName : dataset.targetName;
}

Figure lossFigure(const Progress& progress) {
  const std::vector<double>& losses = progress.losses;
  const auto steps = static_cast<double>(losses.size());
  // Poor starts begin so high that they would flatten the part that matters.
  const Limits height{std::ranges::min(losses), quantile(losses, 0.9)};
  return {.name = "Loss",
          .x = {"step", {0, std::max(steps, 5.0)}},
          .y = {"loss", height.padded(0.1)},
          .layers = {{Mark::line, Ink::prediction, "", evenlySpaced(1, steps, std::ssize(losses)), losses}}};
}

Sheet diagnosticsSheet(const Diagnostics& diagnostics) {
  if (diagnostics.classes) return classSheet(*diagnostics.classes, *diagnostics.data);
  Sheet sheet{{predictedAgainstActual(diagnostics), residualFigure(diagnostics),
               calibrationFigure(diagnostics), covarianceFigure(diagnostics)},
              2};
  if (diagnostics.relevance.size() == 1) return sheet;
  sheet.figures.push_back(relevanceFigure(diagnostics));
  sheet.columns = 3;
  return sheet;
}

}  // namespace gpscope::ui
