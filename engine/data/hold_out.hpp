#pragma once

#include "data/dataset.hpp"

namespace gpscope {

/// Returns the sorted indices of the rows that `options.holdOut` selects from `candidateRows`.
/// Throws InputError if its fraction is outside [0, 1).
std::vector<Index> drawHeldOutRows(const Table& table, const ColumnChoice& columns,
                                   const DataOptions& options, std::vector<Index> candidateRows);

/// Returns the sorted indices of the held-out rows. They are drawn from all rows that have a target, so a
/// row's membership does not depend on exclusions or missing inputs.
std::vector<Index> selectHeldOutRows(const Table& table, const ColumnChoice& columns,
                                     const DataOptions& options);

/// Moves the rows of selectHeldOutRows() from `dataset.training` to `dataset.heldOut`. Throws InputError if
/// that leaves either empty.
void splitHoldOut(Dataset& dataset, const Table& table, const DataOptions& options);

}  // namespace gpscope
