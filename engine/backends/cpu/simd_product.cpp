// Highway compiles this file once for each instruction set.

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

#include "backends/cpu/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/simd_product.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpscope::simd::HWY_NAMESPACE {
namespace {

#include "backends/cpu/pack-inl.hpp"

// c -= a bᵀ, a slab of the inner index at a time. One strip of a stays in the first cache while all of b
// streams past it from the second, and both are fetched from memory during the arithmetic before them.
// A rough product rounds both to floats as it copies them, and adds up the slabs in double precision.

constexpr Index kSlab = kLanes == 8 ? 128 : 192;
constexpr Index kWidest = 96 * kPanel;
constexpr Index kLine = 8;  // doubles

/// Walks through a view one cache line at a time, asking for each in the second cache.
class Prefetcher {
 public:
  Prefetcher() = default;
  explicit Prefetcher(ConstView view) : view_(view) {}

  HWY_INLINE void step() {
    if (view_.columns <= 0) return;
    __builtin_prefetch(view_.data + row_, 0, 2);
    row_ += kLine;
    if (row_ < view_.rows) return;
    row_ = 0;
    view_.data += view_.stride;
    --view_.columns;
  }

 private:
  ConstView view_;
  Index row_ = 0;
};

constexpr hn::Rebind<float, decltype(kTag)> kFloatTag;
HWY_INLINE void storeAs(Native values, double* to) { hn::Store(values, kTag, to); }
HWY_INLINE void storeAs(Native values, float* to) {
  hn::Store(hn::DemoteTo(kFloatTag, values), kFloatTag, to);
}
HWY_INLINE Native loadAsDouble(const double* from) { return hn::Load(kTag, from); }
HWY_INLINE Native loadAsDouble(const float* from) { return hn::PromoteTo(kTag, hn::Load(kFloatTag, from)); }

HWY_INLINE void copyPanel(const double* from, double* to) {
  hwy::CopyBytes<kPanel * sizeof(double)>(from, to);
}
HWY_INLINE void copyPanel(const double* from, float* to) {
  if constexpr (kLanes >= kPanel) {
    const auto floats = hn::DemoteTo(kFloatTag, hn::MaskedLoad(hn::FirstN(kTag, kPanel), kTag, from));
    hn::BlendedStore(floats, hn::FirstN(kFloatTag, kPanel), kFloatTag, to);
  } else {
    for (Index i = 0; i < kPanel; ++i) to[i] = static_cast<float>(from[i]);
  }
}

/// One column of a strip in the precision of a product: of floats, it holds the rows of two Packs.
template <class Scalar>
struct Column {
  using Tag = hn::ScalableTag<Scalar>;
  static constexpr Index kPacks = std::is_same_v<Scalar, float> ? 2 : 1;
  static constexpr Index kRows = kPacks * kStrip;

  alignas(sizeof(Native)) std::array<Scalar, kRows> rows;

  HWY_INLINE hn::Vec<Tag> part(int i) const { return hn::Load(Tag(), &rows[i * kPacks * kLanes]); }
  HWY_INLINE void setPart(int i, hn::Vec<Tag> values) {
    hn::Store(values, Tag(), &rows[i * kPacks * kLanes]);
  }

  /// With zeros after the first `count`.
  HWY_INLINE void read(const double* from, Index count) {
    for (Index top = 0; top < kRows; top += kStrip) {
      const Pack pack = loadRows(from + top, {0, std::clamp<Index>(count - top, 0, kStrip)});
      for (int i = 0; i < kParts; ++i) storeAs(pack.part[i], &rows[top + i * kLanes]);
    }
  }

  HWY_INLINE void subtractFrom(double* to, Index count) const {
    for (Index top = 0; top < kRows && top < count; top += kStrip) {
      Pack pack;
      for (int i = 0; i < kParts; ++i) pack.part[i] = loadAsDouble(&rows[top + i * kLanes]);
      const Index height = std::min(count - top, kStrip);
      storeFirst(loadRows(to + top, {0, height}) - pack, height, to + top);
    }
  }
};

/// Panel after panel of rows, each in the order of the inner index.
template <class Scalar>
void packPanels(ConstView b, Scalar* packed) {
  for (Index first = 0; first < b.columns; first += kLine) {
    const Index last = std::min(first + kLine, b.columns);
    for (Index top = 0; top < b.rows; top += kPanel) {
      const Index height = std::min(kPanel, b.rows - top);
      for (Index k = first; k < last; ++k) {
        Scalar* to = packed + top * b.columns + k * kPanel;
        if (height == kPanel) {
          copyPanel(&b(top, k), to);
        } else {
          for (Index i = 0; i < kPanel; ++i) to[i] = i < height ? static_cast<Scalar>(b(top + i, k)) : 0;
        }
      }
    }
  }
}

struct Ahead {
  Prefetcher strip;
  Prefetcher slab;
};

/// c, of at most one strip by kPanel, -= strip panelᵀ.
template <class Scalar>
HWY_INLINE void subtractPanel(View c, const Column<Scalar>* strip, const Scalar* panel, Index depth,
                              Ahead& ahead) {
  constexpr Index kBetweenPrefetches = 8;
  constexpr typename Column<Scalar>::Tag kScalars;
  hn::Vec<decltype(kScalars)> sums[kPanel][kParts];  // NOLINT(*-avoid-c-arrays): as in Pack
#pragma GCC unroll 8
  for (Index j = 0; j < kPanel; ++j) {
    for (auto& sum : sums[j]) sum = hn::Zero(kScalars);
    for (Index i = 0; i < Column<Scalar>::kRows; i += kLine) __builtin_prefetch(&c(i, j), 1, 3);
  }
  const auto accumulate = [&](Index k) HWY_ATTR {
#pragma GCC unroll 8
    for (Index j = 0; j < kPanel; ++j) {
      const auto factor = hn::Set(kScalars, panel[k * kPanel + j]);
      for (int i = 0; i < kParts; ++i) sums[j][i] = hn::MulAdd(strip[k].part(i), factor, sums[j][i]);
    }
  };
  Index k = 0;
  for (; k + kBetweenPrefetches <= depth; k += kBetweenPrefetches) {
    for (Index i = 0; i < Column<Scalar>::kPacks; ++i) {
      ahead.strip.step();
      ahead.slab.step();
    }
#pragma GCC unroll 4  // any further, and the sums spill from their registers
    for (Index i = 0; i < kBetweenPrefetches; ++i) accumulate(k + i);
  }
  for (; k < depth; ++k) accumulate(k);
#pragma GCC unroll 8
  for (Index j = 0; j < kPanel; ++j) {
    Column<Scalar> product;  // NOLINT(*-member-init)
    for (int i = 0; i < kParts; ++i) product.setPart(i, sums[j][i]);
    if (j < c.columns) product.subtractFrom(&c(0, j), c.rows);
  }
}

/// `nextA` and `nextB` are the slabs that follow, which may be empty.
template <class Scalar>
void subtractSlab(View c, ConstView a, ConstView b, bool lowerOnly, ConstView nextA, ConstView nextB) {
  constexpr Index kHeight = Column<Scalar>::kRows;
  thread_local std::vector<Scalar> panels(kWidest * kSlab);
  std::array<Column<Scalar>, kSlab> strip;  // NOLINT(*-member-init)
  const Scalar* packed = panels.data();
  packPanels(b, panels.data());
  Ahead ahead{{}, Prefetcher(nextB)};
  const auto stripAt = [](ConstView view, Index top) {
    return view.rowBlock({top, std::min(top + kHeight, view.rows)});
  };
  for (Index top = 0; top < c.rows; top += kHeight) {
    const Range rows{top, std::min(top + kHeight, c.rows)};
    for (Index k = 0; k < a.columns; ++k) strip[k].read(&a(top, k), rows.size());
    ahead.strip = Prefetcher(rows.end < c.rows ? stripAt(a, rows.end) : stripAt(nextA, 0));
    for (Index left = 0; left < (lowerOnly ? rows.end : c.columns); left += kPanel) {
      subtractPanel(c.block(rows, {left, std::min(left + kPanel, c.columns)}), strip.data(),
                    packed + left * a.columns, a.columns, ahead);
    }
  }
}

void subtractColumns(View c, ConstView a, ConstView b, bool lowerOnly, bool isRough) {
  const Index slab = roundUp(divideRoundingUp(a.columns, divideRoundingUp(a.columns, kSlab)), kLine);
  const auto slabAt = [&](ConstView view, Index first) {
    return view.columnBlock({std::min(first, view.columns), std::min(first + slab, view.columns)});
  };
  const auto subtract = isRough ? subtractSlab<float> : subtractSlab<double>;
  for (Index first = 0; first < a.columns; first += slab)
    subtract(c, slabAt(a, first), slabAt(b, first), lowerOnly, slabAt(a, first + slab),
             slabAt(b, first + slab));
}

void subtractStrips(const Update& op) {
  for (const Range columns : split({0, op.c.columns}, kWidest)) {
    const auto subtract = [&](Range rows, bool lowerOnly) {
      subtractColumns(op.c.block(rows, columns), op.a.rowBlock(rows), op.b.rowBlock(columns), lowerOnly,
                      op.isRough);
    };
    if (op.symmetric()) subtract(columns, true);
    if (const Range rows{op.symmetric() ? columns.end : 0, op.c.rows}; !rows.empty()) subtract(rows, false);
  }
}

Index stripRows() { return kStrip; }

}  // namespace
}  // namespace gpscope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpscope::simd {

HWY_EXPORT(subtractStrips);
HWY_EXPORT(stripRows);

Index stripHeight() { return HWY_DYNAMIC_DISPATCH(stripRows)(); }
void update(const Update& operation) { HWY_DYNAMIC_DISPATCH(subtractStrips)(operation); }

}  // namespace gpscope::simd
#endif
