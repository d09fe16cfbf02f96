// A Pack of SIMD vectors holds a strip of consecutive rows. Like the formulas, this file is included once for
// each instruction set, inside that set's namespace and after Highway's headers.

namespace hn = hwy::HWY_NAMESPACE;

#undef GPSCOPE_FORMULA
#define GPSCOPE_FORMULA HWY_INLINE
constexpr hn::ScalableTag<double> kTag;
using Native = hn::Vec<decltype(kTag)>;
constexpr Index kLanes = hn::MaxLanes(kTag);
constexpr int kParts = kLanes == 8 ? 4 : 3;
constexpr Index kStrip = kParts * kLanes;

HWY_INLINE Native splat(double value) { return hn::Set(kTag, value); }
HWY_INLINE Native exponential(Native x) { return hn::Exp(kTag, x); }
HWY_INLINE Native squareRoot(Native x) { return hn::Sqrt(x); }
HWY_INLINE Native logOnePlus(Native x) { return hn::Log1p(kTag, x); }
HWY_INLINE Native fractionOfProduct(Native a, Native b) { return hn::MulSub(a, b, hn::Round(a * b)); }
HWY_INLINE Native minimum(Native a, Native b) { return hn::Min(a, b); }
HWY_INLINE Native maximum(Native a, Native b) { return hn::Max(a, b); }

/// Whole turns are removed first, exactly: Highway's sine holds only for small arguments.
HWY_INLINE Native sinPi(Native x) {
  const Native reduced = x - splat(2) * hn::Round(x * splat(0.5));
  return hn::Sin(kTag, reduced * splat(std::numbers::pi));
}

#include "covariance/formulas-inl.hpp"

HWY_INLINE Pack load(const double* from) {
  Pack pack;
  for (int i = 0; i < kParts; ++i) pack.part[i] = hn::LoadU(kTag, from + i * kLanes);
  return pack;
}

HWY_INLINE void store(const Pack& pack, double* to) {
  for (int i = 0; i < kParts; ++i) hn::StoreU(pack.part[i], kTag, to + i * kLanes);
}

/// Zero outside `rows`, where nothing is read.
HWY_INLINE Pack loadRows(const double* from, Range rows) {
  if (rows.size() == kStrip) return load(from);
  std::array<double, kStrip> padded{};
  std::copy(from + rows.begin, from + rows.end, padded.begin() + rows.begin);
  return load(padded.data());
}

HWY_INLINE void storeFirst(const Pack& pack, Index count, double* to) {
  if (count == kStrip) return store(pack, to);
  std::array<double, kStrip> all{};
  store(pack, all.data());
  std::copy_n(all.begin(), count, to);
}

/// As many columns of a strip as the registers hold.
constexpr Index kPanel = kLanes == 8 ? 6 : 4;
