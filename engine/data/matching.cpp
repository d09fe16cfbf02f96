#include "data/matching.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/column_codes.hpp"
#include "data/csv_writer.hpp"
#include "data/dates.hpp"
#include "data/missing_codes.hpp"

namespace gpscope {
namespace {

/// For each column of the training table, the other table's that stands for it.
using Matches = std::vector<std::optional<Index>>;

std::vector<Index> columnsOf(std::span<const Input> inputs) {
  std::vector<Index> columns;
  for (const Input& input : inputs) {
    if (columns.empty() || columns.back() != input.column) columns.push_back(input.column);
  }
  return columns;
}

/// The columns of the training table that a file without a header might hold, in order.
using Layout = std::vector<Index>;

std::vector<Layout> listPartialLayouts(const Table& training, const Dataset& dataset) {
  const std::vector<Index> targets = dataset.columns.targets();
  Layout withoutTargets = sequence(training.columnCount());
  std::erase_if(withoutTargets, [&](Index column) { return std::ranges::contains(targets, column); });
  Layout inputsAndTargets = dataset.columns.inputs;
  inputsAndTargets.append_range(targets);
  return {withoutTargets, dataset.columns.inputs, columnsOf(dataset.inputs), inputsAndTargets};
}

bool haveSameInputPositions(const Layout& a, const Layout& b, const Dataset& dataset) {
  return std::ranges::all_of(dataset.inputs, [&](const Input& input) {
    return std::ranges::find(a, input.column) - a.begin() == std::ranges::find(b, input.column) - b.begin();
  });
}

std::string formatLayout(const Layout& layout, const Table& training) {
  std::vector<std::string> names;
  for (const Index column : layout) names.push_back(quote(training.columns[column].name));
  return listOf(names);
}

Layout findLayout(const Table& other, const Table& training, const Dataset& dataset) {
  if (other.columnCount() == training.columnCount()) return sequence(training.columnCount());
  std::vector<Layout> layouts = listPartialLayouts(training, dataset);
  std::erase_if(layouts, [&](const Layout& layout) {
    return std::ssize(layout) != other.columnCount() ||
           (other.hasJoinedTarget && layout.back() != dataset.columns.target);
  });
  if (layouts.empty()) {
    throw InputError(fmt::format("{} has {}, matched by position. It needs the model's {}, or all {} of {}.",
                                 other.source, countOf(other.columnCount(), "column"),
                                 countOf(std::ssize(dataset.columns.inputs), "input"),
                                 countOf(training.columnCount(), "column"), training.source));
  }
  // The columns' types may rule out all layouts but one.
  const auto mismatched = std::ranges::stable_partition(layouts, [&](const Layout& layout) {
    return std::ranges::equal(other.columns, layout, {}, &Column::type,
                              [&](Index column) { return training.columns[column].type; });
  });
  if (mismatched.begin() != layouts.begin()) layouts.erase(mismatched.begin(), mismatched.end());
  for (const Layout& layout : layouts) {
    if (haveSameInputPositions(layout, layouts.front(), dataset)) continue;
    throw InputError(
        fmt::format("The columns of {} are ambiguous: they could be {}, or {}. Add a header row.",
                    other.source, formatLayout(layouts.front(), training), formatLayout(layout, training)));
  }
  return layouts.front();
}

Matches matchByPosition(const Table& other, const Table& training, const Dataset& dataset) {
  Matches matches(training.columns.size());
  for (Index position = 0; const Index column : findLayout(other, training, dataset))
    matches[column] = position++;
  return matches;
}

/// A similar name matches only in both directions, so that one column never serves two.
Matches matchByName(const Table& other, const Table& training) {
  Matches matches(training.columns.size());
  for (Index column = 0; column < training.columnCount(); ++column) {
    const std::optional<Index> found = other.findAlike(training.columns[column].name);
    if (found && training.findAlike(other.columns[*found].name) == column) matches[column] = found;
  }
  return matches;
}

Matches match(const Table& other, const Table& training, const Dataset& dataset) {
  Matches matches = matchByName(other, training);
  const bool namesAgree = std::ranges::all_of(
      dataset.inputs, [&](const Input& input) { return matches[input.column].has_value(); });
  if (!other.hasHeader || (!training.hasHeader && !namesAgree))
    matches = matchByPosition(other, training, dataset);
  if (other.hasJoinedTarget) matches[dataset.columns.target] = other.columnCount() - 1;
  return matches;
}

Column asText(const Column& column) {
  Column text{.name = column.name, .type = ColumnType::text, .fault = column.fault};
  std::map<double, double> places;
  for (const double value : column.values) {
    if (!std::isnan(value) && places.emplace(value, static_cast<double>(places.size())).second)
      text.categories.push_back(column.format(value));
    text.values.push_back(std::isnan(value) ? value : places[value]);
  }
  return text;
}

/// A training column without its values. Categories that no fitted row has are blank.
Column headingOf(const Table& training, Index index, const Dataset& dataset) {
  const Column& column = training.columns[index];
  Column heading{
      column.name, column.type, {}, std::vector<std::string>(column.categories.size()), column.unit};
  if (index == dataset.columns.target) heading.categories = column.categories;
  for (const Input& input : dataset.inputs) {
    if (input.column == index && input.type == ColumnType::text)
      heading.categories[input.category] = column.categories[input.category];
  }
  return heading;
}

void renumberCategories(Column& column, const Column& wanted, const Table& table) {
  std::vector<std::string> known = wanted.categories;
  std::erase(known, "");
  std::vector<double> places(column.categories.size() + 1, kMissing);
  for (std::size_t i = 0; i < column.categories.size(); ++i) {
    const auto found =
        std::ranges::find(wanted.categories, withoutFormulaGuard(column.categories[i]), withoutFormulaGuard);
    if (found != wanted.categories.end()) places[i] = static_cast<double>(found - wanted.categories.begin());
  }
  for (Index row = 0; row < table.rowCount(); ++row) {
    double& value = column.values[row];
    if (std::isnan(value)) continue;
    const double place = places[static_cast<std::size_t>(value)];
    if (std::isnan(place) && column.fault.empty() && table.reading.chosen.skipsBadRows != true) {
      column.fault =
          fmt::format("{}, line {}: the model has no category {} of {}. It has {}.", table.source,
                      table.lines[row], quote(column.format(value)), quote(wanted.name), listOf(known));
    }
    value = place;
  }
}

/// The column, with values that mean what those of `wanted` do.
Column convertedTo(const Column& wanted, Column column, const Table& table) {
  constexpr std::array kExamples{"numbers", "dates, such as 2024-03-29", "times, such as 18:30",
                                 "its categories"};
  if (column.compactDates && wanted.type == ColumnType::number) {
    for (double& value : column.values) value = std::isnan(value) ? value : toCompactDate(value);
  } else if (wanted.type == ColumnType::text) {
    if (column.type != ColumnType::text) column = asText(column);
    renumberCategories(column, wanted, table);
  } else if (column.type != wanted.type && !column.isEmpty()) {
    const auto row = std::ranges::find_if_not(column.values, [](double value) { return std::isnan(value); });
    column.fault = fmt::format(
        "{}, line {}: {} must hold {}, unlike {}.", table.source, table.lines[row - column.values.begin()],
        quote(column.name), kExamples.at(static_cast<std::size_t>(wanted.type)), quote(column.format(*row)));
  }
  if (!column.unit.empty() && !wanted.unit.empty() && column.unit != wanted.unit) {
    column.fault = fmt::format(
        "In {}, {} is in {}, but the model was fitted in {}. Convert the values, or correct the unit.",
        table.source, quote(column.name), quote(column.unit), quote(wanted.unit));
  }
  column.type = wanted.type;
  column.categories = wanted.categories;
  return column;
}

Column absentColumn(const Column& wanted, const Table& other) {
  return {
      .name = wanted.name,
      .values = std::vector(other.rowCount(), kMissing),
      .fault = fmt::format("{} has no column {}, which the model needs.", other.source, quote(wanted.name))};
}

/// Sets `departs` for the rows where `column` has a value other than the constant that the training rows had.
void markDepartures(const Column& column, const Column& trained, const ConstantInput& constant,
                    std::span<const std::string> missingCodes, std::vector<bool>& departs) {
  const bool isText = trained.type == ColumnType::text;
  if (isText && constant.value == 0) return;
  const std::string category = isText ? trained.categories[constant.input.category] : "";
  for (const auto [row, value] : std::views::enumerate(removeCodes(column, missingCodes))) {
    const bool isEqual = isText ? withoutFormulaGuard(column.format(value)) == withoutFormulaGuard(category)
                                : value == constant.value;
    if (!std::isnan(value) && !isEqual) departs[row] = true;
  }
}

}  // namespace

MatchedTable::MatchedTable(const Table& other, const Table& training, const Dataset& dataset,
                           DataOptions options)
    : table_{other.source, other.hasHeader, {}, other.lines, other.notes},
      dataset_(dataset),
      options_(std::move(options)),
      departsFromConstants_(other.rowCount()) {
  options_.excludedRows.clear();
  const Matches matches = match(other, training, dataset);
  for (Index i = 0; i < training.columnCount(); ++i) {
    const Column wanted = headingOf(training, i, dataset);
    const auto& found = matches[i];
    table_.columns.push_back(found ? convertedTo(wanted, other.columns[*found], other)
                                   : absentColumn(wanted, other));
    table_.columns.back().name = wanted.name;
  }
  for (const Input& input : dataset.inputs) requireUsable(table_, input.column);
  if (dataset.timeAxis && !matches[dataset.timeAxis->column]) {
    // Dates under another name may be in any order.
    if (std::ranges::contains(other.columns, ColumnType::date, &Column::type))
      requireUsable(table_, dataset.timeAxis->column);
    table_.notes.push_back(
        fmt::format("{} has no column {}, so its rows are taken as consecutive, oldest first.", other.source,
                    quote(training.columns[dataset.timeAxis->column].name)));
  }
  for (const ConstantInput& constant : dataset.constantInputs) {
    const Index column = constant.input.column;
    if (!matches[column] || constant.input.lag > 0) continue;
    markDepartures(other.columns[*matches[column]], training.columns[column], constant,
                   selectCodes(training, column, options_.missing), departsFromConstants_);
  }
}

Matrix MatchedTable::points() const {
  return inputValues(table_, dataset_.inputs, options_, dataset_.timeAxis);
}

std::vector<Column> MatchedTable::inputColumns() const {
  return select(table_.columns, columnsOf(dataset_.inputs));
}

std::vector<double> MatchedTable::noiseSd() const {
  const auto& column = dataset_.columns.noiseSd;
  if (!column || table_.columns[*column].isEmpty()) return {};
  requireUsable(table_, *column);
  return removeCodes(table_, *column, options_.missing);
}

Observations MatchedTable::observations(std::vector<std::string>& notes) const {
  ColumnChoice columns = dataset_.columns;
  if (noiseSd().empty()) columns.noiseSd.reset();
  for (const Index column : columns.targets()) requireUsable(table_, column);
  Observations observations = observe(table_, dataset_.inputs, columns, options_, dataset_.timeAxis, notes);
  if (observations.count() == 0)
    throw InputError(fmt::format("No row of {} has every value.", table_.source));
  if (dataset_.hasClasses()) indicateClasses(observations, dataset_.classes, table_, columns.target);
  return observations;
}

}  // namespace gpscope
