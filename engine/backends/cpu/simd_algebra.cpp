// Highway compiles this file once for each instruction set.

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

#include "backends/cpu/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/simd_algebra.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpscope::simd::HWY_NAMESPACE {
namespace {

#include "backends/cpu/pack-inl.hpp"

/// Takes a few columns at a time, so that memory is read in order and the sums' rounding stays small.
void reduceStrips(const Reduce& op) {
  constexpr Index kColumnsAtOnce = 16;
  for (Index sum = 0; sum < op.sums.columns; ++sum) std::fill_n(&op.sums(0, sum), op.sums.rows, 0.0);
  const std::vector<Range> strips = split({0, op.block.rows}, kStrip);
  for (const Range columns : split({0, op.block.columns}, kColumnsAtOnce)) {
    for (const Range rows : strips) {
      for (Index sum = 0; sum < op.sums.columns; ++sum) {
        Pack part = 0.0;
        for (Index column = columns.begin; column < columns.end; ++column) {
          const Pack entries = loadRows(&op.block(rows.begin, column), {0, rows.size()});
          part = part + entries * (sum == 0 ? entries : Pack(op.weights(sum - 1, column)));
        }
        double* total = &op.sums(rows.begin, sum);
        storeFirst(loadRows(total, {0, rows.size()}) + part, rows.size(), total);
      }
    }
  }
}

static_assert(kNarrow % kPanel == 0);

/// A triangle in the order that the substitution reads it: panel after panel of rows, each from the left.
/// The diagonal is inverted, and rows past the end are those of the identity.
void packTriangle(ConstView triangle, double* packed) {
  for (Index first = 0; first < triangle.rows; first += kPanel) {
    for (Index column = 0; column < first + kPanel; ++column) {
      for (Index row = first; row < first + kPanel; ++row) {
        const bool stored = row < triangle.rows && column <= row;
        const double entry = stored ? triangle(row, column) : static_cast<double>(row == column);
        *packed++ = row == column ? 1 / entry : entry;
      }
    }
  }
}

/// Finishes the panel of columns that starts at `first`, and returns the rest of the packed triangle.
HWY_INLINE const double* substitutePanel(Pack* strip, Index first, const double* packed) {
  std::array<Pack, kPanel> panel;  // NOLINT(*-member-init)
#pragma GCC unroll 8
  for (Index j = 0; j < kPanel; ++j) panel[j] = strip[first + j];
  for (Index k = 0; k < first; ++k, packed += kPanel) {
#pragma GCC unroll 8
    for (Index j = 0; j < kPanel; ++j) panel[j] = panel[j] - strip[k] * packed[j];
  }
#pragma GCC unroll 8
  for (Index k = 0; k < kPanel; ++k, packed += kPanel) {
    strip[first + k] = panel[k] = panel[k] * packed[k];
#pragma GCC unroll 8
    for (Index j = k + 1; j < kPanel; ++j) panel[j] = panel[j] - panel[k] * packed[j];
  }
  return packed;
}

void solveStrips(View block, ConstView triangle) {
  std::array<double, kNarrow*(kNarrow + kPanel) / 2> packed;  // NOLINT(*-member-init)
  std::array<Pack, kNarrow> strip;                            // NOLINT(*-member-init)
  packTriangle(triangle, packed.data());
  for (Index top = 0; top < block.rows; top += kStrip) {
    const Index height = std::min(kStrip, block.rows - top);
    for (Index j = 0; j < roundUp(block.columns, kPanel); ++j) {
      strip[j] = j < block.columns ? loadRows(&block(top, j), {0, height}) : Pack(0.0);
    }
    const double* next = packed.data();
    for (Index first = 0; first < block.columns; first += kPanel)
      next = substitutePanel(strip.data(), first, next);
    for (Index j = 0; j < block.columns; ++j) storeFirst(strip[j], height, &block(top, j));
  }
}

const char* targetName() { return hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace gpscope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpscope::simd {

HWY_EXPORT(reduceStrips);
HWY_EXPORT(solveStrips);
HWY_EXPORT(targetName);

std::string_view instructionSet() { return HWY_DYNAMIC_DISPATCH(targetName)(); }
void reduce(const Reduce& operation) { HWY_DYNAMIC_DISPATCH(reduceStrips)(operation); }
void solveNarrow(View block, ConstView triangle) { HWY_DYNAMIC_DISPATCH(solveStrips)(block, triangle); }

}  // namespace gpscope::simd
#endif
