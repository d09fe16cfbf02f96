#include "backends/cpu/operations.hpp"

#include <oneapi/tbb/parallel_for_each.h>

#include <stdexcept>

#include "backends/cpu/openblas.hpp"
#include "backends/cpu/simd.hpp"
#include "core/matrix.hpp"
#include "core/subnormals.hpp"

namespace gpscope::cpu {
namespace {

using Runner = void(const Operation&);

/// OpenBLAS copies both operands before it multiplies, and so waits for memory; it is better only for few
/// rows.
void run(const Update& op) {
  if (op.transposed == Transposed::yes && 2 * op.c.rows >= simd::stripHeight()) return simd::update(op);
  blas::update(op);
}

/// block = block L⁻ᵀ. Most of the work is then in products, which run fastest.
void solveByHalves(View block, ConstView triangle) {
  if (triangle.rows <= simd::kNarrow) return simd::solveNarrow(block, triangle);
  const Range left{0, roundUp(triangle.rows / 2, 24)};
  const Range right{left.end, triangle.rows};
  solveByHalves(block.columnBlock(left), triangle.block(left, left));
  run(Update{block.columnBlock(right), block.columnBlock(left), triangle.block(right, left)});
  solveByHalves(block.columnBlock(right), triangle.block(right, right));
}

/// Returns the number of rows that were factored.
Index factorByHalves(View tile, Runner& runPart) {
  constexpr Index kSmall = 32;
  if (tile.rows <= kSmall) return blas::factor(tile);
  const Range top{0, roundUp(tile.rows / 2, kSmall)};
  const Range bottom{top.end, tile.rows};
  if (const Index factored = factorByHalves(tile.block(top, top), runPart); factored < top.end)
    return factored;
  runPart(Solve{tile.block(bottom, top), tile.block(top, top)});
  runPart(Update{tile.block(bottom, bottom), tile.block(bottom, top), tile.block(bottom, top)});
  return top.end + factorByHalves(tile.block(bottom, bottom), runPart);
}

void run(const Copy& op) { copy(op.from, op.to); }
void run(const Transpose& op) { op.isMirror() ? mirrorLowerTriangle(op.to) : copyTransposed(op.from, op.to); }
void run(const Apply& op) { simd::apply(op); }
void run(const Reduce& op) { simd::reduce(op); }

[[noreturn]] void run(const Calibrate& /*op*/) { throw std::logic_error("The CPU keeps no residues."); }
[[noreturn]] void run(const Convert& /*op*/) { run(Calibrate{}); }

void run(const FillIdentity& op) {
  for (Index column = 0; column < op.block.columns; ++column) {
    std::fill_n(&op.block(0, column), op.block.rows, 0.0);
    if (const Index row = column + op.diagonalOffset; row < op.block.rows) op.block(row, column) = op.value;
  }
}

/// block = minus the products of points that have norms.
void multiplyPoints(View block, const KernelBlock& kernel) {
  const Range inputs{0, kernel.rowPoints.columns - 1};
  run(FillIdentity{block, block.rows});
  Update products{block, kernel.rowPoints.columnBlock(inputs), kernel.columnPoints.columnBlock(inputs)};
  // A product of points with themselves would fill only the lower triangle.
  Matrix apart;
  if (products.symmetric() && !kernel.onDiagonal) products.b = (apart = Matrix(products.b)).view();
  run(products);
}

void run(const Assemble& op) {
  if (!op.kernel.hasNorms) return simd::assemble(op);
  multiplyPoints(op.block, op.kernel);
  simd::finishAssembly(op);
}

void run(const Contract& op) {
  if (!op.kernel.hasNorms) return simd::contract(op, {});
  Matrix products(op.negatedInverse.rows, op.negatedInverse.columns);
  multiplyPoints(products.view(), op.kernel);
  simd::contract(op, products.view());
}

void run(const Gather& op) {
  for (Index column = 0; column < op.to.columns; ++column)
    std::copy_n(&op.from(0, op.order[column]), op.to.rows, &op.to(0, column));
}

void run(const Multiply& op) {
  op.form == Multiply::Form::backward ? blas::multiply(op) : simd::multiply(op);
  for (Index column = 0; column < op.gate.columns; ++column) {
    float* values = &op.c(0, column);
    std::transform(values, values + op.c.rows, &op.gate(0, column), values,
                   [](float value, float gate) { return gate <= 0 ? 0 : value; });
  }
}

void run(const Score& op) {
  for (Index example = 0; example < op.outputs.columns; ++example) op.scoreExample(example);
}

void run(const Factor& op, Runner& runPart = runOnThisCore) {
  const Index factored = factorByHalves(op.tile, runPart);
  for (Index row = 0; row < op.tile.rows; ++row) op.pivots[row] = row < factored ? op.tile(row, row) : 0;
}

void run(const Solve& op) {
  if (op.transposed == Transposed::no || op.block.rows == 1) return blas::solve(op);
  solveByHalves(op.block, op.triangle);
}

std::vector<Operation> partsOf(const Solve& op) {
  std::vector<Operation> parts;
  for (const Range rows : split({0, op.block.rows}, simd::stripHeight()))
    parts.emplace_back(Solve{op.block.rowBlock(rows), op.triangle, op.transposed});
  return parts;
}

std::vector<Operation> partsOf(const Update& op) {
  if (op.transposed == Transposed::no) return {op};
  const Index side = op.c.size() > 1'000'000 ? 192 : 96;
  std::vector<Operation> parts;
  for (const Range columns : split({0, op.c.columns}, side)) {
    for (const Range rows : split({op.symmetric() ? columns.begin : 0, op.c.rows}, side))
      parts.emplace_back(Update{op.c.block(rows, columns), op.a.rowBlock(rows), op.b.rowBlock(columns)});
  }
  return parts;
}

}  // namespace

void runOnThisCore(const Operation& operation) {
  const FlushSubnormals flush;
  std::visit([](const auto& op) { run(op); }, operation);
}

void runOnAllCores(const Operation& operation) {
  constexpr double kFewestFlopsToShare = 1e6;
  const FlushSubnormals flush;
  if (const auto* factor = std::get_if<Factor>(&operation)) return run(*factor, runOnAllCores);
  if (costOf(operation).flops < kFewestFlopsToShare) return runOnThisCore(operation);
  if (const auto* solve = std::get_if<Solve>(&operation))
    return tbb::parallel_for_each(partsOf(*solve), runOnThisCore);
  if (const auto* update = std::get_if<Update>(&operation))
    return tbb::parallel_for_each(partsOf(*update), runOnThisCore);
  runOnThisCore(operation);
}

}  // namespace gpscope::cpu
