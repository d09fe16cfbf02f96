#include "data/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/host_memory.hpp"
#include "core/text.hpp"
#include "data/missing_codes.hpp"

namespace gpscope {

namespace {

Index inputsOf(const Column& column) {
  return column.type == ColumnType::text ? std::ssize(column.categories) : 1;
}

std::vector<double> delayValues(std::span<const double> values, Index lag, const RowHistory& history,
                                bool padsZeros) {
  std::vector<double> delayed(values.size());
  for (Index row = 0; row < std::ssize(values); ++row) {
    const std::optional<Index> earlier = history.findEarlierRow(row, lag);
    delayed[row] = earlier ? values[*earlier] : padsZeros && history.reachesStart(row) ? 0 : kMissing;
  }
  return delayed;
}

}  // namespace

std::string Input::variableName() const {
  return lag == 0 ? columnName : fmt::format("{}[-{}]", columnName, lag);
}

std::vector<Input> laggedInputs(const Table& table, std::span<const Index> columns,
                                const DataOptions& options) {
  if (options.lags < 1) throw InputError("The number of lags must be at least 1.");
  Index count = 0;
  for (const Index column : columns) count += inputsOf(table.columns[column]);
  if (count == 0) throw InputError(fmt::format("The inputs chosen from {} are empty.", table.source));
  if (options.lags > kMostInputs / count) {
    throw InputError(
        fmt::format("The limit is {}, lags and categories included.", countOf(kMostInputs, "input")));
  }
  if (options.lags > table.rowCount() && !options.padZeros) {
    throw InputError(fmt::format("{} has {}, too few for {}.", table.source, countOf(table.rowCount(), "row"),
                                 countOf(options.lags, "lag")));
  }
  std::vector<Input> inputs;
  for (const Index index : columns) {
    const Column& column = table.columns[index];
    for (Index lag = options.lags - 1; lag >= 0; --lag) {
      for (Index category = 0; category < inputsOf(column); ++category) {
        Input& input = inputs.emplace_back(Input{{}, column.name, index, lag, column.type, category});
        input.name =
            input.variableName() + (column.type == ColumnType::text ? "=" + column.categories[category] : "");
      }
    }
  }
  return inputs;
}

Matrix inputValues(const Table& table, std::span<const Input> inputs, const DataOptions& options,
                   const std::optional<TimeAxis>& timeAxis) {
  const Index rows = table.rowCount();
  requireHostMemory(
      static_cast<double>(rows * std::ssize(inputs)) * 2 * sizeof(double),
      fmt::format("Holding {} of {}", countOf(rows, "row"), countOf(std::ssize(inputs), "input")));
  std::optional<RowHistory> history;
  if (options.lags > 1) history.emplace(table, timeAxis);
  Matrix points(rows, std::ssize(inputs));
  for (Index i = 0; i < points.columns(); ++i) {
    std::vector<double> values = removeCodes(table, inputs[i].column, options.missing);
    if (inputs[i].type == ColumnType::text) {
      for (double& value : values) value = indicator(value, inputs[i].category);
    }
    if (inputs[i].lag > 0) values = delayValues(values, inputs[i].lag, history.value(), options.padZeros);
    std::ranges::copy(values, points.column(i).begin());
  }
  return points;
}

std::vector<Index> completeRows(const Matrix& points) {
  std::vector<bool> hasGap(points.rows());
  for (Index column = 0; column < points.columns(); ++column) {
    for (Index row = 0; row < points.rows(); ++row) {
      if (std::isnan(points(row, column))) hasGap[row] = true;
    }
  }
  std::vector<Index> rows = sequence(points.rows());
  std::erase_if(rows, [&](Index row) { return hasGap[row]; });
  return rows;
}

}  // namespace gpscope
