#include "app/residuals.hpp"

#include <cmath>

#include "data/csv_writer.hpp"

namespace gpscope::app {
namespace {

std::vector<Column> rowColumns(std::span<const Index> rows, bool areHeldOut) {
  Column numbers{"row"};
  for (const Index row : rows) numbers.values.push_back(static_cast<double>(row + 1));
  return {std::move(numbers),
          {.name = "held_out", .values = std::vector(rows.size(), areHeldOut ? 1.0 : 0.0)}};
}

std::vector<Column> columnsOf(std::span<const Validation> targets, bool areHeldOut, const Dataset& dataset) {
  if (targets.empty()) return {};
  std::vector<Column> columns = rowColumns(targets.front().rows, areHeldOut);
  for (std::size_t target = 0; target < targets.size(); ++target) {
    const Validation& validation = targets[target];
    const auto add = [&](const char* name, std::vector<double> values) {
      columns.push_back({.name = dataset.headingOf(name, target), .values = std::move(values)});
    };
    std::vector<double> deviations = validation.variance;
    for (double& spread : deviations) spread = std::sqrt(spread);
    add("actual", validation.actual);
    add("mean", validation.mean);
    add("sd_observation", std::move(deviations));
    add("standardised_residual", validation.standardisedResiduals());
  }
  return columns;
}

std::vector<Column> columnsOf(const std::optional<ClassValidation>& classes, bool areHeldOut,
                              const Dataset& dataset) {
  if (!classes) return {};
  std::vector<Column> columns = rowColumns(classes->rows, areHeldOut);
  columns.push_back(dataset.labelsOf("actual", classes->actual));
  columns.push_back(dataset.labelsOf("class", classes->predicted));
  Column& confidence = columns.emplace_back(Column{"confidence"});
  for (Index place = 0; place < std::ssize(classes->rows); ++place)
    confidence.values.push_back(classes->confidence(place));
  return columns;
}

template <class Validated>
std::string stackedAsCsv(const Validated& leftOut, const Validated& heldOut, const Dataset& dataset) {
  std::vector<Column> columns = columnsOf(leftOut, false, dataset);
  for (std::size_t i = 0; const Column& below : columnsOf(heldOut, true, dataset))
    columns[i++].values.append_range(below.values);
  return toCsv(columns);
}

}  // namespace

std::string residualsAsCsv(const FitReport& report) {
  return report.dataset.hasClasses() ? stackedAsCsv(report.classesLeftOut, report.testClasses, report.dataset)
                                     : stackedAsCsv(report.leaveOneOut, report.test, report.dataset);
}

}  // namespace gpscope::app
