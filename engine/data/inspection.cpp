#include "data/inspection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/column_choice.hpp"

namespace gpscope {
namespace {

void assign(const Table& table, const DataOptions& options, Inspection& inspection) {
  try {
    const ColumnChoice choice = assignRoles(table, options, inspection.notes);
    for (const Index input : choice.inputs) inspection.columns[input].role = ColumnRole::input;
    for (const Index target : choice.targets()) inspection.columns[target].role = ColumnRole::target;
    if (choice.noiseSd) inspection.columns[*choice.noiseSd].role = ColumnRole::noise;
    requireUsable(table, choice);
  } catch (const InputError& error) {
    inspection.problem = error.what();
  }
}

/// Calls `use` with each column's findings and its values, which are copied only if there are codes to
/// remove.
template <class Use>
void forEachColumn(const Table& table, const DataOptions& options, Inspection& inspection, Use use) {
  for (Index i = 0; i < table.columnCount(); ++i) {
    const Column& column = table.columns[i];
    if (options.missing.empty()) {
      use(column, inspection.columns[i], column.values);
    } else {
      use(column, inspection.columns[i], removeCodes(table, i, options.missing));
    }
  }
}

void describe(const Column& column, ColumnFindings& findings, std::span<const double> values) {
  const Extremes extremes = extremesOf(values);
  findings.missing = std::ssize(values) - extremes.count;
  if (column.type == ColumnType::text) return;
  findings.minimum = extremes.least.value;
  findings.maximum = extremes.greatest.value;
  if (column.type == ColumnType::number) findings.suspectedCode = suspectedMissingCode(values, extremes);
}

void countCosts(ColumnFindings& findings, std::span<const double> values, std::span<const int> gaps) {
  if (findings.missing == 0 && !findings.suspectedCode) return;
  const int ownGap = findings.role == ColumnRole::unused ? 0 : 1;
  const double code = findings.suspectedCode.value_or(Extreme()).value;
  for (std::size_t row = 0; row < values.size(); ++row) {
    findings.cost += std::isnan(values[row]) && gaps[row] == ownGap ? 1 : 0;
    findings.suspectedCost += values[row] == code && gaps[row] == 0 ? 1 : 0;
  }
}

}  // namespace

Inspection inspect(const Table& table, const DataOptions& options) {
  Inspection inspection{std::vector<ColumnFindings>(table.columns.size()), 0, {}, table.notes};
  assign(table, options, inspection);
  std::vector<Suspect> suspects;
  std::vector<int> gaps(table.rowCount());  // in each row, among the columns that are used
  forEachColumn(table, options, inspection,
                [&](const Column& column, ColumnFindings& findings, const auto& values) {
                  describe(column, findings, values);
                  if (findings.suspectedCode) suspects.push_back({column.name, *findings.suspectedCode});
                  if (findings.role == ColumnRole::unused || findings.missing == 0) return;
                  for (std::size_t row = 0; row < gaps.size(); ++row)
                    gaps[row] += std::isnan(values[row]) ? 1 : 0;
                });
  forEachColumn(table, options, inspection, [&](const Column&, ColumnFindings& findings, const auto& values) {
    countCosts(findings, values, gaps);
  });
  noteSuspects(table, suspects, inspection.notes);
  inspection.completeRows = std::ranges::count(gaps, 0);
  if (inspection.completeRows == 0 && inspection.problem.empty()) {
    inspection.problem = "No row of " + table.source + " has a value in every column that is used.";
  }
  return inspection;
}

std::string describeValues(const Column& column, const ColumnFindings& findings) {
  constexpr std::size_t kMostNamed = 4;
  if (column.type == ColumnType::text) {
    std::vector<std::string> named(std::min(kMostNamed, column.categories.size()));
    std::ranges::transform(std::span(column.categories).first(named.size()), named.begin(), quote);
    if (named.size() < column.categories.size()) named.emplace_back("others");
    return listOf(named);
  }
  if (std::isnan(findings.minimum)) return {};
  const auto text = [&](double value) {
    return column.type == ColumnType::number ? fmt::format("{:.7g}", value) : column.format(value);
  };
  return fmt::format("{} to {} {}", text(findings.minimum), text(findings.maximum), column.unit);
}

bool needsAttention(const Table& table, const Inspection& inspection) {
  const auto isSuspect = [](const ColumnFindings& column) {
    return column.role != ColumnRole::unused && column.suspectedCode;
  };
  return !inspection.problem.empty() || std::ranges::any_of(inspection.columns, isSuspect) ||
         (table.reading.sheets.size() > 1 && !table.reading.chosen.sheet);
}

}  // namespace gpscope
