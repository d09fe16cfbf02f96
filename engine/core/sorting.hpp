#pragma once

#include <span>
#include <vector>

#include "core/index.hpp"

namespace gpscope {

/// With SIMD. None is NaN.
void sortAscending(std::span<double> values);

/// The places of the values, from that of the least. Equal values keep their order. None is NaN.
std::vector<Index> ascendingOrder(std::span<const double> values);

}  // namespace gpscope
