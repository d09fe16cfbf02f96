#include "data/hold_out.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/missing_codes.hpp"

namespace gpscope {
namespace {

/// A file may list the newest row first. The order is that of the lags, or else of an input of dates.
void sortByDate(std::vector<Index>& rows, const Table& table, const ColumnChoice& columns,
                const DataOptions& options) {
  std::optional<Index> index = options.lags > 1 ? findTimeColumn(table, options) : std::nullopt;
  for (const Index input : columns.inputs) {
    if (!index && table.columns[input].type == ColumnType::date) index = input;
  }
  if (!index) return;
  const Column& dates = table.columns[*index];
  std::ranges::stable_sort(rows, {}, [&](Index row) {
    return std::isnan(dates.values[row]) ? std::numeric_limits<double>::lowest() : dates.values[row];
  });
}

}  // namespace

std::vector<Index> drawHeldOutRows(const Table& table, const ColumnChoice& columns,
                                   const DataOptions& options, std::vector<Index> candidateRows) {
  const HoldOut& holdOut = options.holdOut;
  if (!(holdOut.share >= 0 && holdOut.share < 1))
    throw InputError(fmt::format("The hold-out fraction must be between 0 and 1, got {}.", holdOut.share));
  const Index rowCount = std::ssize(candidateRows);
  if (holdOut.share == 0 || rowCount == 0) return {};
  if (holdOut.fromEnd) {
    sortByDate(candidateRows, table, columns, options);
  } else {
    candidateRows = select(candidateRows, Random(holdOut.seed).permutation(rowCount));
  }
  const Index heldOutCount = std::max<Index>(1, std::lround(holdOut.share * static_cast<double>(rowCount)));
  candidateRows.erase(candidateRows.begin(), candidateRows.end() - heldOutCount);
  std::ranges::sort(candidateRows);
  return candidateRows;
}

std::vector<Index> selectHeldOutRows(const Table& table, const ColumnChoice& columns,
                                     const DataOptions& options) {
  if (!options.holdOut.rows.empty()) return options.holdOut.rows;
  std::vector<Index> rows = sequence(table.rowCount());
  // Missing-value codes would redraw a random split, but only move the boundary of a split by time.
  const std::vector<double> targets = options.holdOut.fromEnd
                                          ? removeCodes(table, columns.target, options.missing)
                                          : table.columns[columns.target].values;
  std::erase_if(rows, [&](Index row) { return std::isnan(targets[row]); });
  return drawHeldOutRows(table, columns, options, std::move(rows));
}

void splitHoldOut(Dataset& dataset, const Table& table, const DataOptions& options) {
  if (options.holdOut.share == 0) return;
  const std::vector<Index> heldOutRows = selectHeldOutRows(table, dataset.columns, options);
  std::vector<Index> trainingIndices;
  std::vector<Index> heldOutIndices;
  for (Index index = 0; const Index row : dataset.training.rows)
    (std::ranges::binary_search(heldOutRows, row) ? heldOutIndices : trainingIndices).push_back(index++);
  if (trainingIndices.empty() || heldOutIndices.empty()) {
    throw InputError(fmt::format("Holding out {} leaves none to {}.", countOf(std::ssize(heldOutRows), "row"),
                                 trainingIndices.empty() ? "fit" : "score: each is excluded or incomplete"));
  }
  dataset.heldOut = dataset.training.subset(heldOutIndices);
  dataset.training = dataset.training.subset(trainingIndices);
}

}  // namespace gpscope
