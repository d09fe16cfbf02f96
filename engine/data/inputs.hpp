#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "core/matrix.hpp"
#include "data/data_options.hpp"
#include "data/time_axis.hpp"

namespace gpscope {

/// One input of the model: a column of the table, perhaps from some steps earlier. Text gives an input for
/// each category, which is 1 in that category's rows and otherwise 0.
struct Input {
  std::string name;  ///< "force"; "force[-2]" for two steps earlier; "soil=clay" for a category
  std::string columnName{};
  Index column = 0;
  Index lag = 0;
  ColumnType type = ColumnType::number;
  Index category = 0;

  /// Without the category.
  std::string variableName() const;
  bool sharesVariableWith(const Input& other) const { return column == other.column && lag == other.lag; }
  bool operator==(const Input&) const = default;
};

/// Whether a text value is that category, as 1 or 0. A missing value stays missing.
inline double indicator(double value, Index category) {
  return std::isnan(value) ? value : static_cast<double>(value == static_cast<double>(category));
}

/// Each column's lags, the oldest first. Throws InputError for lags that the table cannot supply.
std::vector<Input> laggedInputs(const Table& table, std::span<const Index> columns,
                                const DataOptions& options);

/// A point for each row of the table, with NaN where a value or its history is missing.
Matrix inputValues(const Table& table, std::span<const Input> inputs, const DataOptions& options,
                   const std::optional<TimeAxis>& timeAxis);

/// The rows without a NaN.
std::vector<Index> completeRows(const Matrix& points);

}  // namespace gpscope
