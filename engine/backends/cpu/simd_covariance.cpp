// Highway compiles this file once for each instruction set.

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

#include "backends/cpu/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/simd_covariance.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpscope::simd::HWY_NAMESPACE {
namespace {

#include "backends/cpu/pack-inl.hpp"

/// A strip of row points against one column point. The strip is copied, so that it stays in the first cache.
class StripPairs {
 public:
  explicit StripPairs(const KernelBlock& kernel) : kernel_(kernel), strip_(kernel.rowPoints.columns) {}

  void setRows(Range rows) {
    for (Index input = 0; input < kernel_.rowPoints.columns; ++input) {
      strip_[input] = loadRows(&kernel_.rowPoints(rows.begin, input), {0, rows.size()});
    }
  }
  void setColumn(Index column) { column_ = column; }

  HWY_INLINE Pack row(int input) const { return strip_[input]; }
  HWY_INLINE Pack column(int input) const { return kernel_.columnPoints(column_, input); }

 private:
  KernelBlock kernel_;
  std::vector<Pack> strip_;
  Index column_ = 0;
};

class SlotSums {
 public:
  explicit SlotSums(Index slots) : lanes_(slots * kLanes) {}

  HWY_INLINE void add(int slot, const Pack& pack) {
    Native sum = pack.part[0];
    for (int i = 1; i < kParts; ++i) sum = sum + pack.part[i];
    double* lanes = &lanes_[slot * kLanes];
    hn::StoreU(hn::LoadU(kTag, lanes) + sum, kTag, lanes);
  }

  double total(Index slot) const {
    return hn::GetLane(hn::SumOfLanes(kTag, hn::LoadU(kTag, &lanes_[slot * kLanes])));
  }

 private:
  std::vector<double> lanes_;
};

/// Each entry below the diagonal stands for its mirror image too, which cancels the gradient's ½.
HWY_INLINE Pack contractionWeight(const Contract& op, Range rows, Index column) {
  const Index diagonal = op.kernel.onDiagonal ? column - rows.begin : -1;
  const Range counted{std::max<Index>(diagonal, 0), rows.size()};
  const Index targets = op.rowWeights.columns;
  Pack weight = loadRows(&op.negatedInverse(rows.begin, column), counted) * static_cast<double>(targets);
  for (Index target = 0; target < targets; ++target) {
    weight =
        weight + loadRows(&op.rowWeights(rows.begin, target), counted) * op.columnWeights(column, target);
  }
  if (diagonal < 0) return weight;
  std::array<double, kStrip> entries{};
  store(weight, entries.data());
  entries[diagonal] /= 2;
  return load(entries.data());
}

void addNoise(const Assemble& op) {
  for (Index row = 0; op.noise != nullptr && row < op.block.rows; ++row) op.block(row, row) += op.noise[row];
}

void assembleStrips(const Assemble& op) {
  const KernelProgram program = op.kernel.program;
  StripPairs pairs(op.kernel);
  for (const Range rows : split({0, op.block.rows}, kStrip)) {
    pairs.setRows(rows);
    const Index columns = op.kernel.onDiagonal ? rows.end : op.block.columns;
    for (Index column = 0; column < columns; ++column) {
      pairs.setColumn(column);
      // The processor's own prefetching does not follow a stride this long.
      for (Index line = 0; line < kStrip; line += 8)
        __builtin_prefetch(&op.block(rows.begin + line, column + 4), 1);
      storeFirst(covariance(program, pairs), rows.size(), &op.block(rows.begin, column));
    }
  }
  addNoise(op);
}

void finishStrips(const Assemble& op) {
  const auto& [program, rowPoints, columnPoints, onDiagonal, flopsPerEntry, hasNorms] = op.kernel;
  const Index last = rowPoints.columns - 1;
  const std::vector<Range> strips = split({0, op.block.rows}, kStrip);
  for (Index column = 0; column < op.block.columns; ++column) {
    for (const Range rows : std::span(strips).subspan(onDiagonal ? column / kStrip : 0)) {
      double* entries = &op.block(rows.begin, column);
      const Pack norms =
          loadRows(&rowPoints(rows.begin, last), {0, rows.size()}) + columnPoints(column, last);
      storeFirst(covarianceFromProduct(*program.factors, norms, loadRows(entries, {0, rows.size()})),
                 rows.size(), entries);
    }
    if (onDiagonal) op.block(column, column) = program.factors->variance;
  }
  addNoise(op);
}

/// Sums a few columns at a time, so that the rounding stays small.
void applyStrips(const Apply& op) {
  const KernelProgram program = op.kernel.program;
  StripPairs pairs(op.kernel);
  const std::vector<Range> runs = split({0, op.weights.columns}, 64);
  for (const Range rows : split({0, op.kernel.rowPoints.rows}, kStrip)) {
    pairs.setRows(rows);
    Pack total = 0.0;
    for (const Range columns : runs) {
      Pack part = 0.0;
      for (Index column = columns.begin; column < columns.end; ++column) {
        pairs.setColumn(column);
        part = part + covariance(program, pairs) * op.weights(0, column);
      }
      total = total + part;
    }
    storeFirst(total, rows.size(), op.sums + rows.begin);
  }
}

void contractStrips(const Contract& op, ConstView negatedProducts) {
  const KernelProgram program = op.kernel.program;
  StripPairs pairs(op.kernel);
  SlotSums sums(program.slotCount);
  for (const Range rows : split({0, op.negatedInverse.rows}, kStrip)) {
    pairs.setRows(rows);
    const Index columns = op.kernel.onDiagonal ? rows.end : op.negatedInverse.columns;
    for (Index column = 0; column < columns; ++column) {
      pairs.setColumn(column);
      const Pack weight = contractionWeight(op, rows, column);
      if (op.kernel.hasNorms) {
        addGradientFromProduct(
            program, pairs, loadRows(&negatedProducts(rows.begin, column), {0, rows.size()}), weight, sums);
      } else {
        addGradient(program, pairs, weight, sums);
      }
    }
  }
  for (Index slot = 0; slot < program.slotCount; ++slot) op.sums[slot] = sums.total(slot);
}

}  // namespace
}  // namespace gpscope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpscope::simd {

HWY_EXPORT(assembleStrips);
HWY_EXPORT(finishStrips);
HWY_EXPORT(applyStrips);
HWY_EXPORT(contractStrips);

void assemble(const Assemble& operation) { HWY_DYNAMIC_DISPATCH(assembleStrips)(operation); }
void finishAssembly(const Assemble& operation) { HWY_DYNAMIC_DISPATCH(finishStrips)(operation); }
void apply(const Apply& operation) { HWY_DYNAMIC_DISPATCH(applyStrips)(operation); }
void contract(const Contract& operation, ConstView negatedProducts) {
  HWY_DYNAMIC_DISPATCH(contractStrips)(operation, negatedProducts);
}

}  // namespace gpscope::simd
#endif
