#pragma once

#include "import/rows.hpp"

namespace gpscope {

/// Returns how many of the footer's labeled rows are statistics of the rows above them, and so are not data.
/// The label is not sufficient: one of these rows must hold the sums or the means of the columns.
Index countSummaryRows(const Rows& rows, const Table* precedent);

}  // namespace gpscope
