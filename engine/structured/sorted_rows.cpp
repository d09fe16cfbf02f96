#include "structured/sorted_rows.hpp"

#include <algorithm>

#include "core/sorting.hpp"

namespace gpscope {

void SortedRows::load(const Problem& problem, Index input) {
  const std::span keys(&problem.inputs(0, input), problem.inputs.rows);
  if (std::ranges::is_sorted(keys)) {
    keys_.clear();
    order_.clear();
  } else if (!std::ranges::equal(keys, keys_)) {
    keys_.assign(keys.begin(), keys.end());
    order_ = ascendingOrder(keys);
  }
  gather(problem.inputs, inputs_);
  gather(problem.targets, targets_);
  gather(asColumn(problem.noise), noise_);
  kernel_ = problem.kernel;
}

void SortedRows::restoreOrder(Solution& solution) const {
  const auto scatter = [this](std::span<double> values) {
    const std::vector<double> sorted(values.begin(), values.end());
    for (std::size_t i = 0; i < sorted.size(); ++i) values[order_[i]] = sorted[i];
  };
  if (order_.empty()) return;
  if (solution.failedRow >= 0) solution.failedRow = order_[solution.failedRow];
  for (Index target = 0; target < solution.weights.columns(); ++target)
    scatter(solution.weights.column(target));
  scatter(solution.inverseDiagonal);
}

void SortedRows::gather(ConstView from, Matrix& to) const {
  if (to.rows() != from.rows || to.columns() != from.columns) to = Matrix(from.rows, from.columns);
  const std::span first(from.data, from.rows);
  const bool isConstant =
      from.columns == 1 && std::ranges::adjacent_find(first, std::not_equal_to()) == first.end();
  if (order_.empty() || isConstant) return copy(from, to.view());
  for (Index column = 0; column < from.columns; ++column) {
    for (Index row = 0; row < from.rows; ++row) to(row, column) = from(order_[row], column);
  }
}

}  // namespace gpscope
