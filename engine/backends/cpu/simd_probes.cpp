// Highway compiles this file once for each instruction set.

#include "backends/cpu/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/simd_probes.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpscope::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Does whole vectors from `next` on, and returns where they end.
template <class Tag, class Scalar>
Index combineFrom(Index next, Tag tag, const Scalar* x, const Scalar* y, Scalar* z, Index count,
                  bool isTranscendental) {
  for (const auto lanes = static_cast<Index>(hn::Lanes(tag)); next + lanes <= count; next += lanes) {
    const auto a = hn::LoadU(tag, x + next);
    const auto b = hn::LoadU(tag, y + next);
    hn::StoreU(isTranscendental ? hn::Log(tag, hn::Add(b, hn::Sin(tag, a))) : hn::Mul(a, b), tag, z + next);
  }
  return next;
}

template <class Scalar>
void combineAll(const Scalar* x, const Scalar* y, Scalar* z, Index count, bool isTranscendental) {
  const Index done = combineFrom(0, hn::ScalableTag<Scalar>(), x, y, z, count, isTranscendental);
  combineFrom(done, hn::CappedTag<Scalar, 1>(), x, y, z, count, isTranscendental);
}

void combineFloats(const float* x, const float* y, float* z, Index count, bool isTranscendental) {
  combineAll(x, y, z, count, isTranscendental);
}

void combineDoubles(const double* x, const double* y, double* z, Index count, bool isTranscendental) {
  combineAll(x, y, z, count, isTranscendental);
}

}  // namespace
}  // namespace gpscope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpscope::simd {

HWY_EXPORT(combineFloats);
HWY_EXPORT(combineDoubles);

void combine(const float* x, const float* y, float* z, Index count, bool isTranscendental) {
  HWY_DYNAMIC_DISPATCH(combineFloats)(x, y, z, count, isTranscendental);
}

void combine(const double* x, const double* y, double* z, Index count, bool isTranscendental) {
  HWY_DYNAMIC_DISPATCH(combineDoubles)(x, y, z, count, isTranscendental);
}

}  // namespace gpscope::simd
#endif
