#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <utility>
#include <vector>

#include "core/matrix.hpp"

namespace gpscope {

constexpr std::uint64_t kDefaultSeed = 1;

/// Seeded random numbers. The standard's distributions differ between libraries; these do not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// In [0, 1).
  double uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  double logUniform(double low, double high) { return low * std::pow(high / low, uniform()); }
  Index below(Index count) { return static_cast<Index>(uniform() * static_cast<double>(count)); }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  Matrix normalMatrix(Index rows, Index columns) {
    Matrix matrix(rows, columns);
    for (double& value : matrix.values()) value = normal();
    return matrix;
  }

  std::vector<Index> permutation(Index count) {
    std::vector<Index> order = sequence(count);
    for (Index last = count - 1; last > 0; --last) std::swap(order[last], order[below(last + 1)]);
    return order;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace gpscope
