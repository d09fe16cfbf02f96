#include "gpscope/arrays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.hpp"

namespace gpscope {
namespace {

void requireValid(const Column& column) {
  const auto isValid = [&](double value) {
    if (column.type != ColumnType::text || std::isnan(value)) return !std::isinf(value);
    return value >= 0 && value < static_cast<double>(column.categories.size()) && value == std::floor(value);
  };
  const auto invalid = std::ranges::find_if_not(column.values, isValid);
  if (invalid == column.values.end()) return;
  throw InputError(fmt::format("Row {} of {} is {}, which is not {}.", invalid - column.values.begin() + 1,
                               quote(column.name), *invalid,
                               column.type == ColumnType::text ? "the place of a category" : "finite"));
}

void append(Table& table, Column column) {
  if (column.name.empty()) throw InputError("A column's name cannot be empty.");
  if (table.find(column.name))
    throw InputError(fmt::format("Two columns are called {}.", quote(column.name)));
  requireValid(column);
  table.columns.push_back(std::move(column));
}

/// The values come one row after another.
void appendInterleaved(Table& table, std::span<const double> values, std::vector<Column> headings) {
  for (std::size_t place = 0; place < headings.size(); ++place) {
    Column& column = headings[place];
    column.values.resize(table.rowCount());
    for (std::size_t row = 0; row < column.values.size(); ++row)
      column.values[row] = values[row * headings.size() + place];
    append(table, std::move(column));
  }
}

void requireWholePoints(PointArray points) {
  if (points.inputs > 0 && !points.values.empty() && points.values.size() % points.inputs == 0) return;
  throw InputError(fmt::format("{} do not make points of {}.", countOf(std::ssize(points.values), "value"),
                               countOf(static_cast<Index>(points.inputs), "input")));
}

void requireEach(const Table& table, std::span<const double> values, Index forEachRow,
                 std::string_view noun) {
  if (table.rowCount() * forEachRow == std::ssize(values)) return;
  throw InputError(fmt::format("There are {}, but {}.", countOf(table.rowCount(), "point"),
                               countOf(std::ssize(values), noun)));
}

}  // namespace

Table tableOfPoints(PointArray points, std::vector<Column> headings) {
  requireWholePoints(points);
  if (points.inputs != headings.size()) {
    throw InputError(fmt::format("The points have {}, but the model has {}.",
                                 countOf(static_cast<Index>(points.inputs), "input"), headings.size()));
  }
  const std::size_t rows = points.values.size() / points.inputs;
  Table table{.source = "the array", .hasHeader = true, .lines = std::vector<Index>(rows)};
  std::ranges::iota(table.lines, 1);
  appendInterleaved(table, points.values, std::move(headings));
  return table;
}

Table trainingTable(PointArray points, std::span<const double> targets, const FitSettings& settings) {
  requireWholePoints(points);
  std::vector<Column> headings(settings.inputNames.empty() ? points.inputs : settings.inputNames.size());
  for (std::size_t i = 0; i < headings.size(); ++i)
    headings[i].name = settings.inputNames.empty() ? fmt::format("x{}", i + 1) : settings.inputNames[i];
  for (const std::size_t input : settings.dateInputs) {
    if (input >= headings.size()) throw InputError(fmt::format("There is no input {} to be a date.", input));
    headings[input].type = ColumnType::date;
  }
  Table table = tableOfPoints(points, std::move(headings));
  if (const auto sd = settings.noiseSd; !sd.empty()) {
    requireEach(table, sd, 1, "standard deviation");
    append(table, {.name = table.unusedName(settings.targetName + " sd"), .values = {sd.begin(), sd.end()}});
  }
  std::vector<Column> targetHeadings{
      {.name = settings.targetName,
       .type = settings.classNames.empty() ? ColumnType::number : ColumnType::text,
       .categories = settings.classNames}};
  for (const std::string& name : settings.moreTargetNames) targetHeadings.push_back({name});
  requireEach(table, targets, std::ssize(targetHeadings), "target");
  appendInterleaved(table, targets, std::move(targetHeadings));
  return table;
}

}  // namespace gpscope
