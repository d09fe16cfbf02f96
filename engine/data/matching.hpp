#pragma once

#include "data/dataset.hpp"

namespace gpscope {

/// Another table's rows, read as the training table was. Columns are matched by name, or by position
/// where either table has no header. An ambiguous layout, or a column that is absent, unreadable or in
/// another unit, throws InputError.
class MatchedTable {
 public:
  MatchedTable(const Table& other, const Table& training, const Dataset& dataset, DataOptions options);

  /// A point for each row, with NaN where an input is missing.
  Matrix points() const;
  /// The input columns as the file has them, without lags.
  std::vector<Column> inputColumns() const;
  /// The standard deviation of each row, if the table has that column; otherwise empty.
  std::vector<double> noiseSd() const;
  /// The complete rows with their targets, which the table must have. Notes what was left out.
  Observations observations(std::vector<std::string>& notes) const;
  /// For each row, whether it changes an input that was constant in training, which is an extrapolation.
  const std::vector<bool>& departsFromConstants() const { return departsFromConstants_; }
  /// On how the file was read.
  const std::vector<std::string>& notes() const { return table_.notes; }

 private:
  Table table_;  // in the training table's layout, with unmatched columns empty
  const Dataset& dataset_;
  DataOptions options_;
  std::vector<bool> departsFromConstants_;
};

}  // namespace gpscope
