#pragma once

#include <span>
#include <vector>

#include "data/observations.hpp"

namespace gpscope {

/// For each point, the first one that equals it: itself, unless it is a repeat.
std::vector<Index> firstOccurrences(const Matrix& points);

/// Returns the indices of `observations` that are not pasted copies, which would be taken as evidence of zero
/// noise. A copy equals an earlier row in every column of `table`, and is too unlikely to do so by chance.
std::vector<Index> findRowsWithoutCopies(const Table& table, const Observations& observations);

}  // namespace gpscope
