#include "backends/cuda/lane.hpp"

#include "backends/cuda/integer_products.hpp"
#include "backends/cuda/kernels.hpp"
#include "backends/cuda/network_kernels.hpp"
#include "backends/cuda/residue_kernels.hpp"
#include "backends/cuda/tile_kernels.hpp"

namespace gpscope::cuda {
namespace {

constexpr double kOne = 1;
constexpr double kMinusOne = -1;
constexpr std::size_t kWorkspaceBytes = 32 << 20;
/// Beyond this, arithmetic matters more than waiting, and cuSOLVER's is faster.
constexpr Index kLargestOwnFactor = 3072;
/// So many targets are solved fastest with a multiprocessor for each.
constexpr Index kFewRows = 64;

int narrow(Index value) { return static_cast<int>(value); }

cublasOperation_t flag(Transposed transposed) {
  return transposed == Transposed::yes ? CUBLAS_OP_T : CUBLAS_OP_N;
}

/// A row vector on the left of a matrix is a column vector on the right of its transpose.
cublasOperation_t flagForRow(Transposed transposed) {
  return transposed == Transposed::yes ? CUBLAS_OP_N : CUBLAS_OP_T;
}

/// cuBLAS takes slower kernels for an odd extent, so a large product is better off with its last row or
/// column apart.
bool isWorthEvening(const Update& op) {
  constexpr Index kFewestProducts = 500'000'000;
  return (op.c.rows % 2 == 1 || op.c.columns % 2 == 1) && op.c.columns > 1 &&
         op.c.size() * op.a.columns > kFewestProducts;
}

}  // namespace

Lane::Lane(int priority)
    : hasTileKernels_(enableTileKernels()),
      stream_(make<decltype(stream_)>(cudaStreamCreateWithPriority, cudaStreamNonBlocking, priority)) {}

std::size_t Lane::estimateUnallocatedBytes() const {
  // Measured on an H100 with CUDA 13.0. The scratch buffer holds at most one task's block, 4,096 by 1,024.
  constexpr std::size_t kBlasHandleBytes = 64 << 20;
  constexpr std::size_t kSolverHandleBytes = 96 << 20;
  constexpr std::size_t kScratchBytes = 32 << 20;
  return (blas_ ? 0 : kBlasHandleBytes) + (solver_ ? 0 : kSolverHandleBytes) +
         (kWorkspaceBytes - blasWorkspace_.getByteCount()) +
         (kScratchBytes - std::min(kScratchBytes, scratch_.getByteCount()));
}

void Lane::run(const Copy& op) const {
  const auto& [from, to] = op;
  constexpr std::size_t kSize = sizeof(double);
  if (from.columns == 1 || (from.stride == from.rows && to.stride == to.rows)) {
    check(cudaMemcpyAsync(to.data, from.data, from.size() * kSize, cudaMemcpyDefault, stream()));
  } else {
    check(cudaMemcpy2DAsync(to.data, to.stride * kSize, from.data, from.stride * kSize, from.rows * kSize,
                            from.columns, cudaMemcpyDefault, stream()));
  }
}

void Lane::run(const Transpose& op, const Batch& batch) const { launch(op, batch, stream()); }
void Lane::run(const FillIdentity& op) const { launch(op, stream()); }
void Lane::run(const Apply& op) const { launch(op, stream()); }
void Lane::run(const Reduce& op, const Batch& batch) const { launch(op, batch, stream()); }

void Lane::run(const Gather& op) const { launch(op, stream()); }
void Lane::run(const Score& op) const { launch(op, stream()); }

void Lane::run(const Assemble& op, const Batch& batch) {
  if (!op.kernel.hasNorms) return launch(op, batch, stream());
  multiplyPoints(op.block, op.kernel);
  launchFinish(op, stream());
}

void Lane::run(const Contract& op) {
  const ConstView block = op.negatedInverse;
  const Index forProducts = op.kernel.hasNorms ? block.size() : 0;
  auto* scratch = scratch_.reserve<double>(forProducts + contractionScratch(op));
  const View products{scratch, block.rows, block.columns, block.rows};
  if (op.kernel.hasNorms) multiplyPoints(products, op.kernel);
  launch(op, products, scratch + forProducts, stream());
}

void Lane::multiplyPoints(View block, const KernelBlock& kernel) {
  constexpr double kZero = 0;
  const ConstView a = kernel.rowPoints;
  const ConstView b = kernel.columnPoints;
  check(cublasDgemm(blas(), CUBLAS_OP_N, CUBLAS_OP_T, narrow(a.rows), narrow(b.rows), narrow(a.columns - 1),
                    &kMinusOne, a.data, narrow(a.stride), b.data, narrow(b.stride), &kZero, block.data,
                    narrow(block.stride)));
}

void Lane::run(const Multiply& op) {
  const auto& [form, c, a, b, gate] = op;
  const bool descends = form == Multiply::Form::descent;
  const float ofProduct = descends ? -1 : 1;
  const float ofResult = descends ? 1 : 0;
  check(cublasSgemm(blas(), form == Multiply::Form::backward ? CUBLAS_OP_T : CUBLAS_OP_N,
                    descends ? CUBLAS_OP_T : CUBLAS_OP_N, narrow(c.rows), narrow(c.columns),
                    narrow(op.depth()), &ofProduct, a.data, narrow(a.stride), b.data, narrow(b.stride),
                    &ofResult, c.data, narrow(c.stride)));
  if (gate.data != nullptr) launchGate(op, stream());
}

void Lane::run(const Calibrate& op) { *op.moduli = chooseScales(op.bounds, op.scales); }

void Lane::run(const Convert& op) const {
  if (*op.to.moduli > 0) launch(op, stream());
}

void Lane::run(const Factor& op) {
  if (hasTileKernels_ && op.tile.rows <= kLargestOwnFactor && suitsTileKernels(op.tile))
    return launch(op, {}, counters(op.tile), stream());
  const int size = narrow(op.tile.rows);
  const int stride = narrow(op.tile.stride);
  int workSize = 0;
  check(cusolverDnDpotrf_bufferSize(solver(), CUBLAS_FILL_MODE_LOWER, size, op.tile.data, stride, &workSize));
  int* failedMinor = status_.reserve<int>(1);
  check(cusolverDnDpotrf(solver(), CUBLAS_FILL_MODE_LOWER, size, op.tile.data, stride,
                         scratch_.reserve<double>(workSize), workSize, failedMinor));
  launchPivotReport(op, {}, failedMinor, stream());
}

void Lane::run(const Factor& op, const Batch& batch) {
  if (hasTileKernels_ && suitsTileKernels(op.tile))
    return launch(op, batch, counters(op.tile, batch), stream());
  auto* tiles = scratch_.reserve<double*>(batch.count);
  int* failedMinors = status_.reserve<int>(batch.count);
  launchAddressList(op.tile.data, batch, tiles, stream());
  check(cusolverDnDpotrfBatched(solver(), CUBLAS_FILL_MODE_LOWER, narrow(op.tile.rows), tiles,
                                narrow(op.tile.stride), failedMinors, narrow(batch.count)));
  launchPivotReport(op, batch, failedMinors, stream());
}

void Lane::run(const Solve& op, const Batch& batch) {
  const auto& [block, triangle, transposed] = op;
  if (block.rows == 1 && block.columns <= kLongestRow) return launchRowSolves(op, batch, stream());
  if (hasOwnKernelFor(op)) return launch(op, batch, counters(op.block, batch), stream());
  auto* blocks = scratch_.reserve<double*>(2 * batch.count);
  double** triangles = blocks + batch.count;
  launchAddressList(block.data, batch, blocks, stream());
  launchAddressList(triangle.data, batch, triangles, stream());
  check(cublasDtrsmBatched(blas(), CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, flag(transposed),
                           CUBLAS_DIAG_NON_UNIT, narrow(block.rows), narrow(block.columns), &kOne, triangles,
                           narrow(triangle.stride), blocks, narrow(block.stride), narrow(batch.count)));
}

void Lane::run(const Solve& op) {
  const auto& [block, triangle, transposed] = op;
  if (block.rows == 1) {
    check(cublasDtrsv(blas(), CUBLAS_FILL_MODE_LOWER, flagForRow(transposed), CUBLAS_DIAG_NON_UNIT,
                      narrow(triangle.rows), triangle.data, narrow(triangle.stride), block.data,
                      narrow(block.stride)));
  } else if (block.rows <= kFewRows || hasOwnKernelFor(op)) {
    solveByHalves(op);
  } else {
    check(cublasDtrsm(blas(), CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, flag(transposed),
                      CUBLAS_DIAG_NON_UNIT, narrow(block.rows), narrow(block.columns), &kOne, triangle.data,
                      narrow(triangle.stride), block.data, narrow(block.stride)));
  }
}

void Lane::run(const Update& op) {
  const auto& [c, a, b, transposed, residues, isRough] = op;
  if (tryUpdateFromResidues(op)) return;
  if (op.symmetric()) {
    check(cublasDsyrk(blas(), CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, narrow(c.rows), narrow(a.columns),
                      &kMinusOne, a.data, narrow(a.stride), &kOne, c.data, narrow(c.stride)));
  } else if (c.rows == 1) {
    check(cublasDgemv(blas(), flagForRow(transposed), narrow(b.rows), narrow(b.columns), &kMinusOne, b.data,
                      narrow(b.stride), a.data, narrow(a.stride), &kOne, c.data, narrow(c.stride)));
  } else if (transposed == Transposed::yes && isWorthEvening(op)) {
    const Range rows{0, c.rows - c.rows % 2};
    const Range columns{0, c.columns - c.columns % 2};
    const auto update = [&](Range someRows, Range someColumns) {
      if (!someRows.empty() && !someColumns.empty())
        run(Update{c.block(someRows, someColumns), a.rowBlock(someRows), b.rowBlock(someColumns)});
    };
    update(rows, columns);
    update(rows, {columns.end, c.columns});
    update({rows.end, c.rows}, {0, c.columns});
  } else {
    check(cublasDgemm(blas(), CUBLAS_OP_N, flag(transposed), narrow(c.rows), narrow(c.columns),
                      narrow(a.columns), &kMinusOne, a.data, narrow(a.stride), b.data, narrow(b.stride),
                      &kOne, c.data, narrow(c.stride)));
  }
}

bool Lane::tryUpdateFromResidues(const Update& op) {
  if (op.residues.moduli() == 0) return false;
  if (!integerBlas_) integerBlas_ = make<decltype(integerBlas_)>(cublasLtCreate);
  if (!tryMultiplyResidues(op.residues, integerBlas_.get(), workspace(), stream())) return false;
  launchReconstruction(op, stream());
  return true;
}

// Where a block is tall enough to fill the card, the library's product is faster than the solve's own.
void Lane::solveByHalves(const Solve& op) {
  constexpr Index kTall = 2048;
  const auto& [block, triangle, transposed] = op;
  const bool isNarrow = block.columns <= kLongestRow;
  if (block.rows <= kFewRows && isNarrow) return launchRowSolves(op, {}, stream());
  if (block.rows > kFewRows && (isNarrow || block.rows < kTall))
    return launch(op, {}, counters(block), stream());
  const Range left{0, roundUp(block.columns / 2, 128)};
  const Range right{left.end, block.columns};
  const auto [first, second] =
      transposed == Transposed::yes ? std::pair(left, right) : std::pair(right, left);
  solveByHalves({block.columnBlock(first), triangle.block(first, first), transposed});
  run(Update{block.columnBlock(second), block.columnBlock(first), triangle.block(right, left), transposed});
  solveByHalves({block.columnBlock(second), triangle.block(second, second), transposed});
}

bool Lane::hasOwnKernelFor(const Solve& op) const {
  return hasTileKernels_ && op.transposed == Transposed::yes && suitsTileKernels(op.block) &&
         suitsTileKernels(op.triangle);
}

int* Lane::counters(ConstView block, const Batch& batch) {
  return status_.reserve<int>(batch.count * counterCount(block));
}

std::span<std::byte> Lane::workspace() {
  return {blasWorkspace_.reserve<std::byte>(kWorkspaceBytes), kWorkspaceBytes};
}

cublasHandle_t Lane::blas() {
  if (!blas_) {
    auto handle = createBlasHandle();
    // In this order: setting the stream resets the workspace.
    check(cublasSetStream(handle.get(), stream()));
    check(cublasSetWorkspace(handle.get(), workspace().data(), kWorkspaceBytes));
    blas_ = std::move(handle);
  }
  return blas_.get();
}

cusolverDnHandle_t Lane::solver() {
  if (!solver_) {
    auto handle = make<decltype(solver_)>(cusolverDnCreate);
    check(cusolverDnSetStream(handle.get(), stream()));
    solver_ = std::move(handle);
  }
  return solver_.get();
}

}  // namespace gpscope::cuda
