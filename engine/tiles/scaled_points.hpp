#pragma once

#include <optional>

#include "covariance/compiled_kernel.hpp"

namespace gpscope {

/// With fewer inputs, the differences themselves take no longer than a product.
constexpr Index kFewestInputsForProducts = 48;

/// Points about the training points' centre and over a kernel's lengths, whose squared distances can then
/// come from a matrix product: |a|² + |b|² - 2 a·b. That loses digits in proportion to the norms.
class PointScaling {
 public:
  /// Writes the scaled inputs to `to`, as apply() does. Returns nothing unless the kernel is one smooth term
  /// of the distance over all of them, and their norms are small enough for no covariance to lose more than a
  /// few roundings.
  static std::optional<PointScaling> tryOn(const CompiledKernel& kernel, ConstView inputs, View to);

  /// `to` has one more column, for the squared norms.
  void apply(ConstView points, View to) const;

 private:
  std::vector<double> centre_;
  std::vector<double> scales_;
};

}  // namespace gpscope
