#pragma once

#include <fmt/format.h>

#include <ranges>

#include "data/inspection.hpp"

// Formats the parts of a table as single strings, for compact comparisons.

namespace gpscope::test {

/// Joins a member of every column, such as Column::name, with "|".
inline std::string joinColumns(const Table& table, std::string Column::* member) {
  return fmt::format("{}", fmt::join(table.columns | std::views::transform(member), "|"));
}

/// Joins the cells of a column with "|". A missing cell is empty.
inline std::string joinCells(const Table& table, Index columnIndex) {
  const Column& column = table.columns.at(columnIndex);
  const auto cells =
      column.values | std::views::transform([&](double value) { return column.format(value); });
  return fmt::format("{}", fmt::join(cells, "|"));
}

inline std::string joinNotes(const Table& table, const DataOptions& options = {}) {
  return fmt::format("{}", fmt::join(inspect(table, options).notes, " "));
}

/// Returns the first letter of each column's role: unused, input, target or noise.
inline std::string formatRoles(const Table& table, const DataOptions& options = {}) {
  const Inspection inspection = inspect(table, options);
  std::string roles;
  for (const ColumnFindings& column : inspection.columns) roles += nameOf(column.role).front();
  return roles + inspection.problem;
}

}  // namespace gpscope::test
