#include "ui/state/analyses.hpp"

#include <fmt/core.h>

#include "core/statistics.hpp"
#include "core/text.hpp"
#include "covariance/binding.hpp"
#include "data/csv_writer.hpp"
#include "gp/extrapolation.hpp"

namespace gpscope::ui {
namespace {

constexpr Index kSlicePoints = 800;
constexpr Index kMostPlottedRows = 2500;
constexpr Index kSampleCount = 5;
constexpr Index kSuggestionCount = 5;

Observations excludedRows(const Document& document, const Dataset& dataset) {
  const std::vector<Index>& rows = document.data.excludedRows;
  if (rows.empty()) return {};
  return {selectRows(inputValues(*document.table, dataset.inputs, document.data, dataset.timeAxis), rows),
          {},
          {},
          rows};
}

double typicalValue(const Variable& variable, std::span<const double> values) {
  if (!variable.isCategorical()) return median(values);
  std::vector<Index> counts(variable.inputs.size());
  for (const double category : values) ++counts[static_cast<std::size_t>(category)];
  return static_cast<double>(std::ranges::max_element(counts) - counts.begin());
}

/// Collects points that differ from the chosen one in a variable or two.
class Departures {
 public:
  Departures(const Curve& curve, Index count)
      : variables_(curve.data->dataset.variables), values_(count, std::ssize(variables_)) {
    const std::vector<double> point = pointOf(curve.choice, *curve.data);
    for (Index i = 0; i < values_.columns(); ++i) std::ranges::fill(values_.column(i), point[i]);
  }

  void set(Index point, Index variable, double value) {
    values_(point, variable) = allowedValue(variables_[variable], value);
  }
  Matrix points() const { return toInputs(variables_, values_); }

 private:
  const std::vector<Variable>& variables_;
  Matrix values_;
};

void placeAlongInput(Curve& curve, Limits range) {
  curve.positions = evenlySpaced(range.low, range.high, kSlicePoints);
  Departures departures(curve, kSlicePoints);
  for (Index i = 0; i < kSlicePoints; ++i) departures.set(i, curve.axis, curve.positions[i]);
  curve.points = departures.points();
}

void placeOnMap(Curve& curve, Index side = 56) {
  std::tie(curve.axis, curve.secondAxis) = mapAxesOf(curve.choice, *curve.data);
  const Limits across = curve.choice.range.value_or(extentOf(*curve.data, curve.axis));
  const Limits upwards = curve.choice.height.value_or(extentOf(*curve.data, curve.secondAxis));
  curve.positions = evenlySpaced(across.low, across.high, side);
  curve.heights = evenlySpaced(upwards.low, upwards.high, side);
  Departures departures(curve, side * side);
  for (Index i = 0; i < side * side; ++i) {
    departures.set(i, curve.axis, curve.positions[i % side]);
    departures.set(i, curve.secondAxis, curve.heights[i / side]);
  }
  curve.points = departures.points();
}

void placeOnProfiles(Curve& curve) {
  const Range shown = profiledVariables(curve.choice, *curve.data);
  curve.axis = shown.begin;
  Departures departures(curve, shown.size() * kProfilePoints + 1);
  for (Index variable = shown.begin; variable < shown.end; ++variable) {
    const Limits extent = extentOf(*curve.data, variable);
    for (const double value : evenlySpaced(extent.low, extent.high, kProfilePoints)) {
      departures.set(std::ssize(curve.positions), variable, value);
      curve.positions.push_back(value);
    }
  }
  curve.points = departures.points();
}

Covariance covarianceOf(Regressor& regressor, const Prepared& data, Monitor& monitor) {
  constexpr Index kMostPoints = 240;
  const Matrix& inputs = data.dataset.training.inputs;
  std::vector<double> positions;
  std::vector<Index> rows;
  for (Index row = 0; row < inputs.rows(); row += divideRoundingUp(inputs.rows(), kMostPoints)) {
    rows.push_back(row);
    positions.push_back(static_cast<double>(row + 1));
  }
  if (inputs.columns() == 1)
    positions = evenlySpaced(extentOf(data, 0).low, extentOf(data, 0).high, kMostPoints);
  const Matrix points = inputs.columns() == 1 ? Matrix(asColumn(positions)) : selectRows(inputs, rows);
  return {positions, posteriorAt(regressor, points, Spread::covariance, monitor).covariance};
}

void placeOverRows(Curve& curve, Limits range) {
  const Prepared& data = *curve.data;
  const Matrix all = inputValues(*data.table, data.dataset.inputs, data.options, data.dataset.timeAxis);
  std::vector<Index> visible = completeRows(all);
  const Limits reach{range.low - 2, range.high};  // one row beyond each edge, counting from 0
  std::erase_if(visible, [&](Index row) { return !reach.contains(static_cast<double>(row)); });

  const Index stride = divideRoundingUp(std::ssize(visible), kMostPlottedRows);
  Observations plotted;
  for (Index i = 0; i < std::ssize(visible); i += stride) plotted.rows.push_back(visible[i]);
  curve.points = selectRows(all, plotted.rows);
  curve.positions = positionsOf(data, plotted, kRowAxis);
  if (stride > 1) {
    curve.notes.push_back(fmt::format("The curve is drawn at one row in {}; zoom in for all.", stride));
  }
}

Matrix samplesFor(Regressor& regressor, const Curve& curve, Monitor& monitor) {
  Matrix samples =
      drawSamples(regressor, curve.points, *curve.choice.samples, kSampleCount, curve.choice.seed, monitor);
  return inTargetUnits(std::move(samples), curve.data->dataset.logTarget);
}

/// Over the two variables that matter most, in their own order.
Regions regionsOf(Regressor& regressor, const std::shared_ptr<const Prepared>& data,
                  std::span<const double> relevance, Monitor& monitor) {
  std::vector<Index> order = sequence(std::ssize(relevance));
  std::ranges::stable_sort(order, std::greater(), [&](Index variable) { return relevance[variable]; });
  Curve grid{data, {.axis = std::min(order[0], order[1]), .secondAxis = std::max(order[0], order[1])}};
  placeOnMap(grid, 160);
  return {{grid.axis, grid.secondAxis},
          grid.positions,
          grid.heights,
          bestColumns(posteriorAt(regressor, grid.points, Spread::none, monitor).means)};
}

Diagnostics diagnoseClasses(Regressor& regressor, const std::shared_ptr<const Prepared>& data,
                            Monitor& monitor) {
  const Dataset& dataset = data->dataset;
  auto [link, leftOut] = calibrate(regressor, monitor);
  Diagnostics diagnostics{data, {}, {}, {}, {}};
  ClassDiagnostics& classes = diagnostics.classes.emplace(ClassDiagnostics{std::move(leftOut), {}, {}});
  if (dataset.heldOut.count() > 0) classes.heldOut = classifyRows(regressor, dataset.heldOut, link, monitor);
  // Among hundreds of pixels, no two say much.
  if (std::ssize(dataset.variables) < 2 || std::ssize(dataset.variables) > kMostSeparateLengths)
    return diagnostics;
  Random random(kDefaultSeed);
  diagnostics.relevance = inputRelevance(regressor, dataset.variables, random, monitor);
  classes.regions = regionsOf(regressor, data, diagnostics.relevance, monitor);
  return diagnostics;
}

/// Only the prediction of a numeric target gets the plain headers of `predict`.
std::vector<Column> createResultColumns(const Curve& curve) {
  if (!curve.component.empty()) return createComponentColumns(curve.component, curve.posterior);
  std::vector<Column> columns = predictionColumns(curve.prediction, curve.isSkewed());
  if (const Dataset& dataset = curve.data->dataset; dataset.hasClasses()) {
    for (Column& column : columns)
      column.name += fmt::format("(indicator of {})", dataset.targetNames.front());
  }
  columns.push_back(createExtrapolationColumn(curve.isExtrapolated));
  return columns;
}

}  // namespace

Prepared prepare(const Document& document) {
  Dataset dataset = makeDataset(*document.table, document.data);
  Observations excluded = excludedRows(document, dataset);
  const Matrix values = toVariables(dataset.variables, dataset.training.inputs);
  std::vector<double> typical(values.columns());
  for (Index i = 0; i < values.columns(); ++i)
    typical[i] = typicalValue(dataset.variables[i], values.column(i));
  DataScales scales(dataset.training, document.model.mean);
  return {document.table,      document.data,      std::move(dataset),
          std::move(excluded), std::move(typical), std::move(scales)};
}

Index leadingAxis(Regressor& regressor, const Prepared& data, Monitor& monitor) {
  const Index usual = axisOf({}, data);
  if (usual == kRowAxis || std::ssize(data.dataset.variables) > kMostSeparateLengths) return usual;
  Random random(kDefaultSeed);
  const std::vector<double> relevance = inputRelevance(regressor, data.dataset.variables, random, monitor);
  return std::ranges::max_element(relevance) - relevance.begin();
}

Curve traceCurve(Regressor& regressor, const std::shared_ptr<const Prepared>& data, const CurveChoice& choice,
                 Monitor& monitor) {
  Curve curve{data, choice, modeOf(choice, *data), axisOf(choice, *data)};
  switch (curve.mode) {
    case Mode::slice:
      (curve.axis == kRowAxis ? placeOverRows : placeAlongInput)(curve, rangeOf(choice, *data));
      break;
    case Mode::map: placeOnMap(curve); break;
    case Mode::profiler: placeOnProfiles(curve); break;
  }

  const Kernel& kernel = regressor.model().kernel;
  const std::optional<Index> component = componentOf(choice, kernel);
  if (component) curve.component = componentName(kernel, components(kernel)[*component]);
  curve.posterior = posteriorAt(regressor, curve.points, Spread::variance, monitor, component);
  curve.prediction = inTargetUnits(curve.posterior, regressor, curve.isSkewed());
  curve.isExtrapolated = findExtrapolatedPoints(regressor, curve.points, curve.posterior.variance, component);
  curve.notes.append_range(curve.posterior.notes);
  if (choice.samples && !component && curve.mode == Mode::slice)
    curve.samples = samplesFor(regressor, curve, monitor);
  return curve;
}

NextPoints suggest(Regressor& regressor, const Prepared& data, Goal goal, Monitor& monitor) {
  const Dataset& dataset = data.dataset;
  Random random(kDefaultSeed);
  const Matrix candidates = candidatePoints(dataset, random);
  const Suggestions chosen = suggestPoints(regressor, candidates, goal, kSuggestionCount, monitor);
  const Posterior posterior = posteriorAt(regressor, chosen.points, Spread::variance, monitor);

  const std::string score = goal == Goal::uncertainty ? "deviation" : "expected improvement";
  std::vector<Column> columns = inputColumns(dataset.variables, chosen.points);
  columns.push_back({"predicted " + dataset.targetName, ColumnType::number,
                     inTargetUnits(posterior, regressor, dataset.logTarget).median});
  columns.push_back({dataset.logTarget ? score + " of the log" : score, ColumnType::number, chosen.scores});
  return {goal, std::move(columns)};
}

Diagnostics diagnose(Regressor& regressor, const std::shared_ptr<const Prepared>& data, Monitor& monitor) {
  if (data->dataset.hasClasses()) return diagnoseClasses(regressor, data, monitor);
  Random random(kDefaultSeed);
  return {data, leaveOneOut(regressor, regressor.solve({Inverse::diagonal}, monitor)),
          validateOn(regressor, data->dataset.heldOut, monitor),
          inputRelevance(regressor, data->dataset.variables, random, monitor),
          covarianceOf(regressor, *data, monitor)};
}

std::string curveAsCsv(const Curve& curve) {
  std::vector<Column> columns = inputColumns(curve.data->dataset.variables, curve.points);
  if (curve.axis == kRowAxis) columns.insert(columns.begin(), {.name = "row", .values = curve.positions});
  columns.append_range(createResultColumns(curve));
  return toCsv(columns);
}

}  // namespace gpscope::ui
