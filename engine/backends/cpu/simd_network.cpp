// Highway compiles this file once for each instruction set.

#include <algorithm>

#include "backends/cpu/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/simd_network.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpscope::simd::HWY_NAMESPACE {
namespace {

// A network's products are so small that copying their operands into order, as OpenBLAS does, would take as
// long as the arithmetic. These read them where they are.

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kFloatAlignment> kTag;
constexpr Index kLanes = hn::MaxLanes(kTag);

template <int kVectors, int kColumns, bool kDescends>
HWY_INLINE void multiplyBlock(const Multiply& op, Index top, Index left) {
  // NOLINTNEXTLINE(*-avoid-c-arrays): std::array drops the alignment
  hn::Vec<decltype(kTag)> sums[kColumns][kVectors];
  for (auto& column : sums) std::fill_n(column, kVectors, hn::Zero(kTag));
  const float* a = &op.a(top, 0);
  const float* b = kDescends ? &op.b(left, 0) : &op.b(0, left);
  const Index aStride = op.a.stride;
  const Index bStride = op.b.stride;
#pragma GCC unroll 2
  for (Index k = op.depth(); k > 0; --k, a += aStride, b += kDescends ? bStride : 1) {
#pragma GCC unroll 16
    for (int j = 0; j < kColumns; ++j) {
      const auto factor = hn::Set(kTag, b[kDescends ? j : j * bStride]);
      for (int i = 0; i < kVectors; ++i)
        sums[j][i] = hn::MulAdd(hn::LoadU(kTag, a + i * kLanes), factor, sums[j][i]);
    }
  }
#pragma GCC unroll 16
  for (int j = 0; j < kColumns; ++j) {
    for (int i = 0; i < kVectors; ++i) {
      float* c = &op.c(top + i * kLanes, left + j);
      hn::StoreU(kDescends ? hn::LoadU(kTag, c) - sums[j][i] : sums[j][i], kTag, c);
    }
  }
}

/// Takes as many strips of this height as there is room for, and returns the first row after them.
template <int kVectors, int kColumns, bool kDescends>
Index multiplyStrips(const Multiply& op, Index top) {
  for (; top + kVectors * kLanes <= op.c.rows; top += kVectors * kLanes) {
    Index left = 0;
    for (; left + kColumns <= op.c.columns; left += kColumns)
      multiplyBlock<kVectors, kColumns, kDescends>(op, top, left);
    for (; left < op.c.columns; ++left) multiplyBlock<kVectors, 1, kDescends>(op, top, left);
  }
  return top;
}

template <bool kDescends>
void multiplyAll(const Multiply& op) {
  constexpr bool kHasManyRegisters = kLanes == 16;
  Index top =
      kHasManyRegisters ? multiplyStrips<4, 5, kDescends>(op, 0) : multiplyStrips<3, 4, kDescends>(op, 0);
  top = multiplyStrips<2, kHasManyRegisters ? 10 : 5, kDescends>(op, top);
  multiplyStrips<1, 10, kDescends>(op, top);
}

void multiplyFloats(const Multiply& op) {
  op.form == Multiply::Form::descent ? multiplyAll<true>(op) : multiplyAll<false>(op);
}

}  // namespace
}  // namespace gpscope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpscope::simd {

HWY_EXPORT(multiplyFloats);

void multiply(const Multiply& operation) { HWY_DYNAMIC_DISPATCH(multiplyFloats)(operation); }

}  // namespace gpscope::simd
#endif
