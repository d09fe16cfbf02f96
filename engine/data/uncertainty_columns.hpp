#pragma once

#include "data/table.hpp"

namespace gpscope {

/// If column `index` holds the measurement uncertainty of an earlier column, as `flux_err` does of `flux` or
/// `errvel` of `mnvel`, returns the index of that column.
std::optional<Index> findMeasuredColumn(const Table& table, Index index);

}  // namespace gpscope
