#pragma once

#include <cmath>
#include <numbers>

#include "core/matrix.hpp"

namespace gpscope {

/// Some of `rows` places, or all. Steps of the golden ratio spread evenly, and never fall in with a grid.
inline std::vector<Index> evenSample(Index rows, Index count) {
  if (count >= rows) return sequence(rows);
  std::vector<Index> sample(count);
  for (Index i = 0; i < count; ++i) {
    const double turns = static_cast<double>(i) * std::numbers::phi;
    sample[i] = static_cast<Index>((turns - std::floor(turns)) * static_cast<double>(rows));
  }
  return sample;
}

}  // namespace gpscope
