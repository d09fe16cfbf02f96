#include "data/repeats.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>
#include <numeric>
#include <ranges>
#include <set>

#include "core/parallel.hpp"
#include "core/sorting.hpp"

namespace gpscope {
namespace {

/// Rows are copies only if the probability that they agree by chance is under this.
constexpr double kMaxChanceProbability = 1e-6;

/// If every row occurs a multiple of k times, the whole table is there k times over, in whatever order.
Index timesOver(std::span<const Index> original) {
  std::vector<Index> occurrences(original.size());
  for (const Index row : original) ++occurrences[row];
  return std::reduce(occurrences.begin(), occurrences.end(), Index{0}, std::gcd<Index, Index>);
}

/// A copy that has been through a spreadsheet keeps only 15 digits.
Matrix withSpreadsheetDigits(Matrix matrix) {
  std::array<char, 32> text{};
  for (double& value : matrix.values()) {
    std::from_chars(text.data(),
                    std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, 14).ptr,
                    value);
  }
  return matrix;
}

/// Even in those digits.
bool allDiffer(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  sortAscending(sorted);
  const auto areClose = [](double a, double b) { return b - a <= 2e-14 * std::abs(b); };
  return std::ranges::adjacent_find(sorted, areClose) == sorted.end();
}

/// Those that may equal another in those digits, for a weighted sum of their values does.
std::vector<Index> possibleRepeats(const Matrix& points) {
  std::vector<double> sums(points.rows());
  std::vector<double> sizes(points.rows());
  shareOut(points.rows(), points.columns(), [&](Range rows) {
    for (Index column = 0; column < points.columns(); ++column) {
      const double weight = std::sqrt(static_cast<double>(column) + std::numbers::pi);
      for (Index row = rows.begin; row < rows.end; ++row) {
        sums[row] += weight * points(row, column);
        sizes[row] += weight * std::abs(points(row, column));
      }
    }
  });
  const double reach = (2e-14 + 3e-16 * static_cast<double>(points.columns())) * std::ranges::max(sizes);
  const std::vector<Index> order = ascendingOrder(sums);
  std::vector<bool> isPossible(order.size());
  for (std::size_t i = 1; i < order.size(); ++i) {
    if (sums[order[i]] - sums[order[i - 1]] <= reach) isPossible[order[i]] = isPossible[order[i - 1]] = true;
  }
  std::vector<Index> rows = sequence(points.rows());
  std::erase_if(rows, [&](Index row) { return !isPossible[row]; });
  return rows;
}

/// firstOccurrences() in those digits. Rounding every value of a table of images would take seconds.
std::vector<Index> firstAlike(const Matrix& points) {
  std::vector<Index> first = sequence(points.rows());
  const std::vector<Index> possible = possibleRepeats(points);
  if (possible.empty()) return first;
  for (std::size_t i = 0;
       const Index place : firstOccurrences(withSpreadsheetDigits(selectRows(points, possible))))
    first[possible[i++]] = possible[place];
  return first;
}

/// For each row, the index of the first one with equal inputs, and of the first one that is equal throughout.
struct FirstOccurrences {
  std::vector<Index> ofInputs;
  std::vector<Index> ofRow;
};

/// Writes a key for each of `rows`, equal only where the cells are known to be equal. Unreadable cells, and
/// text beyond the stored categories, are not.
void fillCellKeys(const Column& column, std::span<const Index> rows, std::span<double> keys) {
  constexpr double kEmptyKey = -1e100;
  const auto categoryCount = static_cast<double>(column.categories.size());
  for (const auto [row, key] : std::views::zip(rows, keys)) {
    const double value = column.values[row];
    const bool isUnknown =
        std::isnan(value) ? !column.fault.empty() : column.type == ColumnType::text && value >= categoryCount;
    key = isUnknown ? kEmptyKey * static_cast<double>(row + 2) : std::isnan(value) ? kEmptyKey : value;
  }
}

/// Refines the groups of equal inputs by one column at a time, and only for rows that are still in a group.
std::vector<Index> findFirstEqualRows(const Table& table, std::span<const Index> tableRows,
                                      std::vector<Index> first) {
  for (const Column& column : table.columns) {
    std::vector<Index> groupSizes(first.size());
    for (const Index index : first) ++groupSizes[index];
    std::vector<Index> grouped = sequence(std::ssize(first));
    std::erase_if(grouped, [&](Index index) { return groupSizes[first[index]] == 1; });
    Matrix keys(std::ssize(grouped), 2);
    std::vector<Index> rows;
    for (const auto [position, index] : std::views::enumerate(grouped)) {
      keys(position, 0) = static_cast<double>(first[index]);
      rows.push_back(tableRows[index]);
    }
    if (rows.empty()) break;
    fillCellKeys(column, rows, keys.column(1));
    for (const auto [index, position] :
         std::views::zip(grouped, firstOccurrences(withSpreadsheetDigits(std::move(keys)))))
      first[index] = grouped[position];
  }
  return first;
}

/// Only distinct targets are independent evidence: a dry day agrees with another in every row.
double countDistinctTargets(std::span<const double> targets) {
  return static_cast<double>(std::set(targets.begin(), targets.end()).size());
}

/// Marks blocks of consecutive rows that repeat an earlier block. The probability that one row agrees by
/// chance is estimated from the replicates outside the block.
void markCopiedBlocks(std::span<const double> targets, const FirstOccurrences& first,
                      std::vector<bool>& isCopy) {
  const std::span<const Index> original = first.ofRow;
  const Index rowCount = std::ssize(original);
  const auto countRepeats = [&](std::span<const Index> firstIndices) {
    return std::ranges::count_if(sequence(rowCount), [&](Index i) { return firstIndices[i] != i; });
  };
  const Index agreementCount = countRepeats(first.ofRow);
  const Index replicateCount = countRepeats(first.ofInputs);
  for (Index begin = 0; begin < rowCount;) {
    const Index source = original[begin];
    Index end = begin;
    while (source < begin && end < rowCount && original[end] == original[source + end - begin]) ++end;
    const double chance = static_cast<double>(agreementCount - (end - begin) + 1) /
                          static_cast<double>(replicateCount - (end - begin) + 2);
    const double distinctCount = countDistinctTargets(targets.subspan(begin, end - begin));
    if (static_cast<double>(rowCount) * std::pow(chance, distinctCount) < kMaxChanceProbability)
      std::fill(isCopy.begin() + begin, isCopy.begin() + end, true);
    begin = std::max(end, begin + 1);
  }
}

/// Marks all but one copy of a table that was pasted several times. Returns false if it was not.
bool markCopiedTable(std::span<const double> targets, const FirstOccurrences& first,
                     std::vector<bool>& isCopy) {
  const Index copyCount = timesOver(first.ofRow);
  if (copyCount == 1 || std::pow(0.5, countDistinctTargets(targets)) > kMaxChanceProbability) return false;
  std::vector<Index> occurrenceCounts(first.ofRow.size());
  for (const auto [index, original] : std::views::enumerate(first.ofRow))
    isCopy[index] = occurrenceCounts[original]++ % copyCount != 0;
  return true;
}

}  // namespace

std::vector<Index> firstOccurrences(const Matrix& points) {
  const auto before = [&](Index a, Index b) {
    for (Index column = 0; column < points.columns(); ++column) {
      if (points(a, column) != points(b, column)) return points(a, column) < points(b, column);
    }
    return false;
  };
  std::vector<Index> order = ascendingOrder(points.column(0));
  for (auto first = order.begin(); first != order.end();) {
    const auto last =
        std::find_if(first, order.end(), [&](Index row) { return points(row, 0) != points(*first, 0); });
    if (last - first > 1) std::stable_sort(first, last, before);
    first = last;
  }
  std::vector<Index> first(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    first[order[i]] = i > 0 && !before(order[i - 1], order[i]) ? first[order[i - 1]] : order[i];
  }
  return first;
}

std::vector<Index> findRowsWithoutCopies(const Table& table, const Observations& observations) {
  std::vector<Index> kept = sequence(observations.count());
  if (allDiffer(observations.inputs.column(0)) || allDiffer(observations.target())) return kept;
  FirstOccurrences first{firstAlike(observations.inputs), {}};
  first.ofRow = findFirstEqualRows(table, observations.rows, first.ofInputs);
  if (first.ofRow == kept) return kept;
  std::vector<bool> isCopy(kept.size());
  const Matrix targets = withSpreadsheetDigits(Matrix(asColumn(observations.target())));
  if (!markCopiedTable(targets.values(), first, isCopy)) markCopiedBlocks(targets.values(), first, isCopy);
  std::erase_if(kept, [&](Index index) { return isCopy[index]; });
  return kept;
}

}  // namespace gpscope
