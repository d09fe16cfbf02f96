#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/data_options.hpp"
#include "data/table.hpp"

namespace gpscope {

/// The column of times that orders a series, and the interval between its consecutive samples.
struct TimeAxis {
  Index column = 0;
  double step = 1;
  bool skipsWeekends = false;  ///< Monday is one step after Friday
};

/// Returns the column that `options.lagOrder` names. By default that is the date column with the most
/// distinct values, or else a column of times of day that is strictly monotonic. Throws InputError.
std::optional<Index> findTimeColumn(const Table& table, const DataOptions& options);

/// Returns the axis of findTimeColumn(), with the most frequent interval as its step. Absent if the rows are
/// a series in file order. Adds a note if the two orders differ. Throws InputError if the order is ambiguous.
std::optional<TimeAxis> findTimeAxis(const Table& table, const DataOptions& options,
                                     std::vector<std::string>& notes);

/// For each row of a table, the rows that precede it in time without a gap.
class RowHistory {
 public:
  /// Uses file order if `axis` is absent or its column is empty. Throws InputError if the order is ambiguous.
  RowHistory(const Table& table, const std::optional<TimeAxis>& axis);

  /// Returns the row `lag` steps before `row`; absent if a gap or the start of the series is in between.
  std::optional<Index> findEarlierRow(Index row, Index lag) const {
    return lag <= depths_[row] ? std::optional(order_[positions_[row] - lag]) : std::nullopt;
  }
  /// Whether no gap separates `row` from the first sample of the series.
  bool reachesStart(Index row) const { return depths_[row] == positions_[row]; }
  bool operator==(const RowHistory&) const = default;

 private:
  std::vector<Index> order_;      // row indices, oldest first
  std::vector<Index> positions_;  // each row's index in order_; -1 for a row without a date
  std::vector<Index> depths_;     // each row's number of consecutive predecessors
};

}  // namespace gpscope
