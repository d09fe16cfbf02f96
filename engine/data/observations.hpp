#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/column_choice.hpp"
#include "data/inputs.hpp"

namespace gpscope {

/// Rows as the model sees them: with a log target, the targets and their variances are of the logarithm.
struct Observations {
  Matrix inputs;
  Matrix targets;                        ///< a column for each
  std::vector<double> knownVariances{};  ///< empty, or one for each row
  std::vector<Index> rows{};             ///< each one's row in the table
  bool areClasses = false;               ///< the targets are the indicators of classes

  Index targetCount() const { return targets.columns(); }
  std::span<const double> target(Index index = 0) const { return targets.column(index); }
  /// So that one kernel suits targets in any units, each is brought to the spread of the first. Indicators of
  /// classes stay as they are.
  double unitOf(Index index) const;
  Index count() const { return inputs.rows(); }
  Observations subset(std::span<const Index> places) const;
  bool operator==(const Observations&) const = default;
};

/// Turns targets that are labels into an indicator for each class. Throws InputError for a label that is none
/// of them.
void indicateClasses(Observations& observations, std::span<const double> classes, const Table& table,
                     Index column);

/// Throws InputError unless `row`, a zero-based index, is in the table.
void requireRowToExclude(const Table& table, Index row);

/// The table's rows that have every value and are not among `options.excludedRows`.
/// Notes what was left out. Throws InputError for a value that cannot be used.
Observations observe(const Table& table, std::span<const Input> inputs, const ColumnChoice& columns,
                     const DataOptions& options, const std::optional<TimeAxis>& timeAxis,
                     std::vector<std::string>& notes);

}  // namespace gpscope
