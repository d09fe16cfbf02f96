#pragma once

#include <cmath>
#include <span>

#include "core/index.hpp"

// What the diagonal of a Cholesky factor tells.

namespace gpscope {

/// Where the matrix with this diagonal ceased to be positive definite, or -1.
inline Index firstFailedRow(const double* pivots, std::span<const double> diagonal) {
  // A squared pivot below this share of its diagonal entry has lost most of its digits, whatever its sign.
  constexpr double kSmallestShare = 1e-11;
  for (Index row = 0; row < std::ssize(diagonal); ++row) {
    if (!(pivots[row] * pivots[row] > kSmallestShare * std::abs(diagonal[row]))) return row;
  }
  return -1;
}

/// A logarithm is taken only when the product nears the end of its range.
inline double logDeterminantOf(const double* pivots, Index rows) {
  double logarithm = 0;
  double product = 1;
  for (const double pivot : std::span(pivots, rows)) {
    product *= pivot;
    if (product > 1e-100 && product < 1e100) continue;
    logarithm += std::log(product);
    product = 1;
  }
  return 2 * (logarithm + std::log(product));
}

}  // namespace gpscope
