#pragma once

#include <concepts>

#include "core/index.hpp"

namespace gpscope {

/// A column-major block of someone else's memory, on the host or on a device.
template <class Scalar>
struct BasicView {
  Scalar* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index stride = 0;

  constexpr Scalar& operator()(Index row, Index column) const { return data[row + column * stride]; }
  constexpr Index size() const { return rows * columns; }

  constexpr BasicView block(Range rowRange, Range columnRange) const {
    return {data + rowRange.begin + columnRange.begin * stride, rowRange.size(), columnRange.size(), stride};
  }
  constexpr BasicView rowBlock(Range range) const { return block(range, {0, columns}); }
  constexpr BasicView columnBlock(Range range) const { return block({0, rows}, range); }

  template <std::same_as<const Scalar> Constant>
  constexpr operator BasicView<Constant>() const {
    return {data, rows, columns, stride};
  }
};

using View = BasicView<double>;
using ConstView = BasicView<const double>;

}  // namespace gpscope
