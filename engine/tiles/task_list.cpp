#include "tiles/task_list.hpp"

namespace gpscope {
namespace {

KernelBlock kernelBlock(const TileLayout& layout, Range rows, Range columns, const KernelSource& kernel) {
  return {kernel.program,
          kernel.rows.coordinates.rowBlock(layout.rows.elements(rows)),
          kernel.columns.coordinates.rowBlock(layout.columns.elements(columns)),
          layout.shape != Shape::full && rows == columns,
          kernel.flopsPerEntry,
          kernel.hasNorms};
}

}  // namespace

void TaskList::byRows(Index matrices, const std::function<void()>& list) {
  if (placer_ != nullptr) placer_->beginPass();
  list();
  if (placer_ != nullptr) placer_->endPass(matrices);
}

void TaskList::copy(const Block& to, const Block& from) { add(Copy{from.view, to.view}, to, {from.region}); }

void TaskList::transpose(const Block& to, const Block& from) {
  add(Transpose{from.view, to.view}, to, {from.region});
}

void TaskList::fillZero(const Block& block) { add(FillIdentity{block.view, block.view.rows}, block, {}); }

void TaskList::fillIdentity(const TileMatrix& matrix, Range rows, Index column, double value) {
  const Block block = matrix.block(rows, only(column));
  add(FillIdentity{block.view, (column - rows.begin) * matrix.layout().rows.tileSize, value}, block, {});
}

void TaskList::assemble(const TileMatrix& matrix, Range rows, Range columns, const KernelSource& kernel) {
  const Block block = matrix.block(rows, columns);
  Assemble operation{block.view, kernelBlock(matrix.layout(), rows, columns, kernel)};
  if (operation.kernel.onDiagonal && kernel.noise != nullptr) {
    operation.noise = kernel.noise + matrix.layout().rows.elements(rows).begin;
  }
  add(operation, block, {kernel.region, kernel.rows.region, kernel.columns.region});
}

void TaskList::assembleWhole(const TileMatrix& matrix, Index diagonal, const KernelSource& kernel) {
  const Block block = matrix.tile(diagonal, diagonal);
  Assemble operation{block.view, kernelBlock(matrix.layout(), only(diagonal), only(diagonal), kernel)};
  operation.kernel.onDiagonal = false;
  add(operation, block, {kernel.region, kernel.rows.region, kernel.columns.region});
}

void TaskList::apply(const Block& sums, Range points, const KernelSource& kernel, const Block& weights) {
  const KernelBlock block{kernel.program, kernel.rows.coordinates.rowBlock(points),
                          kernel.columns.coordinates, false, kernel.flopsPerEntry};
  add(Apply{sums.view.data, block, weights.view}, sums,
      {kernel.region, kernel.rows.region, kernel.columns.region, weights.region});
}

void TaskList::factor(const Block& tile, double* pivots) { add(Factor{tile.view, pivots}, tile, {}); }

void TaskList::solve(const Block& block, const Block& triangle, Transposed transposed) {
  add(Solve{block.view, triangle.view, transposed}, block, {triangle.region});
}

void TaskList::update(const Block& c, const Block& a, const Block& b, Transposed transposed) {
  if (!rough_) return add(Update{c.view, a.view, b.view, transposed}, c, {a.region, b.region});
  // A factor's first columns have by far the largest entries, and would bring most of the rounding error.
  constexpr Index kExactColumns = 384;
  const Index exact = a.region.columns.begin == 0 ? std::min(kExactColumns, a.view.columns) : 0;
  for (const Range part : {Range{0, exact}, Range{exact, a.view.columns}}) {
    const Update product{c.view, a.view.columnBlock(part), b.view.columnBlock(part), transposed,
                         {},     part.begin == exact};
    if (!part.empty()) add(product, c, {a.region, b.region});
  }
}

void TaskList::updateFromResidues(const TileMatrix& c, Range rows, Index column, const Operand& a,
                                  const Operand& b, Range depth) {
  const Block target = c.block(rows, only(column));
  const Block left = a.tiles.block(rows, depth);
  const Block right = b.tiles.block(only(column), depth);
  const Index height = roundUp(target.view.rows, kResidueAlignment);
  const ResidueProduct residues{
      a.residues->view(rows, depth),
      b.residues->view(only(column), depth),
      {a.residues->sums(rows), height, roundUp(target.view.columns, kResidueAlignment), height}};
  graph_.add({Update{target.view, left.view, right.view, Transposed::yes, residues}, target.traceRow, column,
              urgent_, rows.size()},
             {target.region, a.residues->sumsRegion(rows)}, {left.region, right.region});
}

void TaskList::calibrate(const Operand& x, Range rows, Index finished) {
  const Block leading = x.tiles.block(rows, {0, finished});
  const Block norms = x.residues->hostFinished(rows);
  add(Reduce{norms.view, leading.view, {}}, norms, {leading.region});
  sendScales(*x.residues, rows, x.residues->calibration(rows, norms.view.data, nullptr), norms.region);
}

void TaskList::calibrateInverse(const Operand& x, Range rows, const TileMatrix& factor,
                                const double* pivots) {
  const double* ownPivots = pivots + factor.layout().rows.elements(rows).begin;
  sendScales(*x.residues, rows, x.residues->calibration(rows, nullptr, ownPivots),
             factor.tile(rows.end - 1, rows.end - 1).region);
}

void TaskList::sendScales(const ResidueMatrix& residues, Range rows, const Calibrate& calibration,
                          const Region& read) {
  add(calibration, residues.hostScales(rows), {read});
  copy(residues.scales(rows), residues.hostScales(rows));
}

void TaskList::convert(const Operand& x, Range rows, Index column) {
  const Block block = x.tiles.block(rows, only(column));
  add(Convert{block.view, x.residues->view(rows, only(column))}, block, {x.residues->scales(rows).region});
}

void TaskList::reduce(const Block& sums, const Block& block, const Block& weights) {
  add(Reduce{sums.view, block.view, weights.view}, sums, {block.region, weights.region});
}

void TaskList::contract(const Block& sums, const TileMatrix& negatedInverse, Range rows, Index column,
                        const KernelSource& kernel, const TileMatrix& rowSums) {
  const Block block = negatedInverse.block(rows, only(column));
  const Block rowWeights = rowSums.blockRows(rows);
  const Block columnWeights = rowSums.blockRows(only(column));
  const Range weights{1, rowWeights.view.columns};
  const Contract operation{sums.view.data, block.view,
                           kernelBlock(negatedInverse.layout(), rows, only(column), kernel),
                           rowWeights.view.columnBlock(weights), columnWeights.view.columnBlock(weights)};
  add({operation, block.traceRow, column, urgent_, rows.size()}, sums.region,
      {block.region, kernel.region, rowWeights.region, columnWeights.region});
}

void TaskList::add(const Operation& operation, const Block& written, std::initializer_list<Region> read) {
  add({operation, written.traceRow, written.region.columns.begin, urgent_, written.region.rows.size()},
      written.region, read);
}

void TaskList::add(Task task, const Region& written, std::initializer_list<Region> read) {
  if (placer_ != nullptr) return placer_->add(std::move(task), written, read);
  graph_.add(std::move(task), {written}, read);
}

}  // namespace gpscope
