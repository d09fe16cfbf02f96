#include "runtime/operation.hpp"

#include <algorithm>
#include <array>

namespace gpscope {
namespace {

double entries(ConstView view) { return static_cast<double>(view.size()); }
double bytes(ConstView view) { return entries(view) * sizeof(double); }
double width(ConstView view) { return static_cast<double>(view.columns); }

double kernelFlops(ConstView block, const KernelBlock& kernel) {
  return entries(block) * kernel.flopsPerEntry * (kernel.onDiagonal ? 0.5 : 1);
}

Cost cost(const Copy& op) { return {TaskKind::transfer, 0, bytes(op.from)}; }
Cost cost(const Transpose& op) { return {TaskKind::transfer, 0, bytes(op.from)}; }
Cost cost(const FillIdentity& op) { return {TaskKind::assemble, 0, bytes(op.block)}; }
Cost cost(const Assemble& op) {
  return {TaskKind::assemble, kernelFlops(op.block, op.kernel), bytes(op.block)};
}
Cost cost(const Apply& op) {
  const auto pairs = static_cast<double>(op.kernel.rowPoints.rows * op.kernel.columnPoints.rows);
  return {TaskKind::assemble, pairs * op.kernel.flopsPerEntry, bytes(op.kernel.columnPoints)};
}
Cost cost(const Factor& op) {
  return {TaskKind::factor, entries(op.tile) * width(op.tile) / 3, bytes(op.tile) / 2};
}

Cost cost(const Solve& op) {
  return {TaskKind::solve, entries(op.block) * width(op.block), bytes(op.block) + bytes(op.triangle) / 2};
}

Cost cost(const Update& op) {
  const double share = op.symmetric() ? 0.5 : 1;
  return {TaskKind::update, 2 * entries(op.c) * width(op.a) * share,
          (bytes(op.a) + bytes(op.b) + bytes(op.c)) * share};
}

Cost cost(const Reduce& op) {
  return {TaskKind::reduce, 2 * entries(op.block) * width(op.sums), bytes(op.block)};
}

Cost cost(const Calibrate& op) {
  return {TaskKind::convert, 0, static_cast<double>(op.bounds.squaredNorms.size_bytes())};
}
Cost cost(const Convert& op) {
  return {TaskKind::convert, 0, bytes(op.from) + kMostModuli * entries(op.from)};
}
Cost cost(const Contract& op) {
  return {TaskKind::gradient, 2 * kernelFlops(op.negatedInverse, op.kernel), bytes(op.negatedInverse)};
}

double floatBytes(ConstFloatView view) { return static_cast<double>(view.size()) * sizeof(float); }

Cost cost(const Gather& op) { return {TaskKind::transfer, 0, floatBytes(op.to)}; }
Cost cost(const Multiply& op) {
  return {TaskKind::update, 2 * static_cast<double>(op.c.size() * op.depth()),
          floatBytes(op.a) + floatBytes(op.b) + floatBytes(op.c)};
}
Cost cost(const Score& op) {
  constexpr double kFlopsPerOutput = 40;
  return {TaskKind::reduce, kFlopsPerOutput * static_cast<double>(op.targets.size()), floatBytes(op.outputs)};
}

}  // namespace

std::string_view nameOf(TaskKind kind) {
  constexpr std::array<std::string_view, kTaskKindCount> kNames{"transfer", "assemble", "factor",   "solve",
                                                                "update",   "reduce",   "gradient", "convert",
                                                                "filter",   "pivot"};
  return kNames.at(static_cast<std::size_t>(kind));
}

Cost costOf(const Operation& operation) {
  return std::visit([](const auto& op) { return cost(op); }, operation);
}

bool brokeDown(const Operation& operation) {
  const auto* factor = std::get_if<Factor>(&operation);
  return factor != nullptr && !std::all_of(factor->pivots, factor->pivots + factor->tile.rows,
                                           [](double pivot) { return pivot > 0; });
}

}  // namespace gpscope
