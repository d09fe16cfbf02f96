#include <algorithm>

#include "backends/cuda/kernels.hpp"

namespace gpscope::cuda {
namespace {

#define GPSCOPE_FORMULA __device__ __forceinline__
using Native = double;
GPSCOPE_FORMULA double splat(double value) { return value; }
GPSCOPE_FORMULA double exponential(double x) { return exp(x); }
GPSCOPE_FORMULA double squareRoot(double x) { return sqrt(x); }
GPSCOPE_FORMULA double logOnePlus(double x) { return log1p(x); }
GPSCOPE_FORMULA double sinPi(double x) { return sinpi(x); }
GPSCOPE_FORMULA double fractionOfProduct(double a, double b) { return fma(a, b, -rint(a * b)); }
GPSCOPE_FORMULA double minimum(double a, double b) { return fmin(a, b); }
GPSCOPE_FORMULA double maximum(double a, double b) { return fmax(a, b); }

// More entries for each thread share the cost of reading the kernel's program. The gradient has no registers
// for that.
namespace wide {
using cuda::exponential, cuda::fractionOfProduct, cuda::logOnePlus, cuda::maximum, cuda::minimum, cuda::sinPi,
    cuda::squareRoot;
constexpr int kParts = 8;
#include "covariance/formulas-inl.hpp"
}  // namespace wide
namespace narrow {
using cuda::exponential, cuda::fractionOfProduct, cuda::logOnePlus, cuda::maximum, cuda::minimum, cuda::sinPi,
    cuda::squareRoot;
constexpr int kParts = 4;
#include "covariance/formulas-inl.hpp"  // NOLINT(readability-duplicate-include)
}  // namespace narrow
using narrow::kParts;
using narrow::Pack;

constexpr int kWarp = 32;
constexpr int kThreads = 128;
constexpr int kWarpsInBlock = kThreads / kWarp;

unsigned blocksFor(Index items, Index perBlock) {
  return static_cast<unsigned>(divideRoundingUp(items, perBlock));
}

__device__ Index globalThread() { return Index{blockIdx.x} * blockDim.x + threadIdx.x; }

__device__ double sumOverWarp(double value) {
  for (int distance = kWarp / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

/// One row point against a pack of consecutive column points. Past the edge, the last point stands in.
template <class Pack, bool kMayPassEdge>
class RowPairs {
 public:
  GPSCOPE_FORMULA RowPairs(const KernelBlock& kernel, Index row, Index firstColumn)
      : row_(kernel.rowPoints.data + std::min(row, kernel.rowPoints.rows - 1)),
        columns_(kernel.columnPoints.data + firstColumn),
        rowStride_(static_cast<int>(kernel.rowPoints.stride)),
        columnStride_(static_cast<int>(kernel.columnPoints.stride)),
        lastPart_(static_cast<int>(kernel.columnPoints.rows - 1 - firstColumn)) {}

  GPSCOPE_FORMULA Pack row(int input) const { return __ldg(row_ + Index{input} * rowStride_); }

  GPSCOPE_FORMULA Pack column(int input) const {
    const double* first = columns_ + Index{input} * columnStride_;
    Pack pack{};
    for (int i = 0; i < std::ssize(pack.part); ++i)
      pack.part[i] = __ldg(first + (kMayPassEdge ? std::min(i, lastPart_) : i));
    return pack;
  }

 private:
  const double* row_;
  const double* columns_;
  int rowStride_;
  int columnStride_;
  int lastPart_;
};

/// Away from the edge, one address serves all the columns. Otherwise there is more arithmetic on addresses
/// than on values.
GPSCOPE_FORMULA wide::Pack covariancesAt(const KernelBlock& kernel, Index row, Index firstColumn) {
  if (firstColumn + wide::kParts > kernel.columnPoints.rows)
    return wide::covariance(kernel.program, RowPairs<wide::Pack, true>(kernel, row, firstColumn));
  return wide::covariance(kernel.program, RowPairs<wide::Pack, false>(kernel, row, firstColumn));
}

/// A block of threads covers kThreads rows, and every gridDim.y-th group of kParts columns, of one member.
dim3 gridOver(ConstView block, Index mostBlocks, const Batch& batch = {}) {
  const unsigned rowBlocks = blocksFor(block.rows, kThreads);
  return {rowBlocks,
          std::min(blocksFor(block.columns, kParts), blocksFor(mostBlocks, rowBlocks * batch.count)),
          static_cast<unsigned>(batch.count)};
}

template <int kColumns = kParts, class Visit>
__device__ void forEachColumnGroup(Index columns, bool lowerOnly, Visit visit) {
  const Index end = lowerOnly ? std::min(columns, roundUp(globalThread() + 1, kWarp)) : columns;
  for (Index first = Index{blockIdx.y} * kColumns; first < end; first += Index{gridDim.y} * kColumns)
    visit(first);
}

__global__ void fillIdentity(const __grid_constant__ FillIdentity op) {
  const Index row = globalThread();
  if (row >= op.block.rows) return;
  forEachColumnGroup(op.block.columns, false, [&](Index first) {
    for (Index column = first; column < std::min(first + kParts, op.block.columns); ++column) {
      op.block(row, column) = row == column + op.diagonalOffset ? op.value : 0;
    }
  });
}

__global__ void transpose(const __grid_constant__ Transpose ofFirst, Batch batch) {
  const Transpose op = batch.toMember(blockIdx.z)(ofFirst);
  const Index row = globalThread();
  if (row >= op.to.rows) return;
  forEachColumnGroup(op.to.columns, false, [&](Index left) {
    for (Index j = left; j < std::min(left + kParts, op.to.columns); ++j) {
      if (j > row || !op.isMirror()) op.to(row, j) = op.from(j, row);
    }
  });
}

__global__ void __launch_bounds__(kThreads, 4)
    assemble(const __grid_constant__ Assemble ofFirst, Batch batch) {
  const Assemble op = batch.toMember(blockIdx.z)(ofFirst);
  const Index row = globalThread();
  if (row >= op.block.rows) return;
  forEachColumnGroup<wide::kParts>(op.block.columns, op.kernel.onDiagonal, [&](Index first) {
    const wide::Pack values = covariancesAt(op.kernel, row, first);
    for (int i = 0; i < wide::kParts; ++i) {
      const double noise = op.noise != nullptr && row == first + i ? op.noise[row] : 0;
      if (first + i < op.block.columns) op.block(row, first + i) = values.part[i] + noise;
    }
  });
}

/// Past the edge, the last entry stands in.
__device__ Pack packAt(ConstView block, Index row, Index firstColumn) {
  Pack pack{};
  for (int i = 0; i < kParts; ++i)
    pack.part[i] = block(std::min(row, block.rows - 1), std::min(firstColumn + i, block.columns - 1));
  return pack;
}

__global__ void finishAssembly(const __grid_constant__ Assemble op) {
  const Index row = globalThread();
  if (row >= op.block.rows) return;
  const KernelFactor factor = *op.kernel.program.factors;
  const int last = static_cast<int>(op.kernel.rowPoints.columns) - 1;
  forEachColumnGroup(op.block.columns, op.kernel.onDiagonal, [&](Index first) {
    const RowPairs<Pack, true> pairs(op.kernel, row, first);
    const Pack values = narrow::covarianceFromProduct(factor, pairs.row(last) + pairs.column(last),
                                                      packAt(op.block, row, first));
    for (int i = 0; i < kParts && first + i < op.block.columns; ++i) {
      const bool isOwn = op.kernel.onDiagonal && row == first + i;
      op.block(row, first + i) =
          isOwn ? factor.variance + (op.noise != nullptr ? op.noise[row] : 0) : values.part[i];
    }
  });
}

/// Each warp owns one sum for every slot, so that no addition is atomic and their order is fixed.
struct WarpSums {
  double* slots;

  GPSCOPE_FORMULA void add(int slot, const Pack& pack) const {
    double sum = 0;
    for (const double part : pack.part) sum += part;
    sum = sumOverWarp(sum);
    if (threadIdx.x % kWarp == slot % kWarp) slots[slot] += sum;
  }
};

/// Each entry below the diagonal stands for its mirror image too, which cancels the gradient's ½.
__device__ double contractionWeight(const Contract& op, Index row, Index column) {
  const bool onDiagonal = op.kernel.onDiagonal;
  if (row >= op.negatedInverse.rows || column >= op.negatedInverse.columns || (onDiagonal && column > row))
    return 0;
  const Index targets = op.rowWeights.columns;
  double weight = op.negatedInverse(row, column) * static_cast<double>(targets);
  for (Index target = 0; target < targets; ++target) {
    weight += op.rowWeights(row, target) * op.columnWeights(column, target);
  }
  return onDiagonal && row == column ? weight / 2 : weight;
}

template <bool kHasNorms>
__global__ void contractByWarps(const __grid_constant__ Contract op, ConstView negatedProducts,
                                double* warpSums) {
  const int slotCount = op.kernel.program.slotCount;
  const Index warp = (Index{blockIdx.y} * gridDim.x + blockIdx.x) * kWarpsInBlock + threadIdx.x / kWarp;
  WarpSums sums{warpSums + warp * slotCount};
  // NOLINTNEXTLINE(modernize-use-integer-sign-comparison): a count is never negative
  for (unsigned slot = threadIdx.x % kWarp; slot < slotCount; slot += kWarp) sums.slots[slot] = 0;
  const Index row = globalThread();
  forEachColumnGroup(op.negatedInverse.columns, op.kernel.onDiagonal, [&](Index first) {
    Pack weight{};
    for (int i = 0; i < kParts; ++i) weight.part[i] = contractionWeight(op, row, first + i);
    const RowPairs<Pack, true> pairs(op.kernel, row, first);
    if constexpr (kHasNorms) {
      narrow::addGradientFromProduct(op.kernel.program, pairs, packAt(negatedProducts, row, first), weight,
                                     sums);
    } else {
      narrow::addGradient(op.kernel.program, pairs, weight, sums);
    }
  });
}

/// One block for each slot.
__global__ void addUpWarps(ConstView warpSums, double* sums) {
  __shared__ double partial[kWarpsInBlock];
  double sum = 0;
  for (Index warp = threadIdx.x; warp < warpSums.columns; warp += kThreads) sum += warpSums(blockIdx.x, warp);
  sum = sumOverWarp(sum);
  if (threadIdx.x % kWarp == 0) partial[threadIdx.x / kWarp] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < kWarpsInBlock; ++warp) sum += partial[warp];
  sums[blockIdx.x] = sum;
}

constexpr int kReducedRows = 16;
constexpr int kColumnLanes = 32;

/// The first thread of each row gets the result.
__device__ double2 sumOverColumnLanes(double2 sums) {
  __shared__ double2 partial[kColumnLanes][kReducedRows];
  partial[threadIdx.y][threadIdx.x] = sums;
  __syncthreads();
  for (unsigned lane = 1; threadIdx.y == 0 && lane < blockDim.y; ++lane) {
    sums.x += partial[lane][threadIdx.x].x;
    sums.y += partial[lane][threadIdx.x].y;
  }
  return sums;
}

__global__ void __launch_bounds__(kReducedRows* kColumnLanes) apply(const __grid_constant__ Apply op) {
  const Index row = globalThread();
  double sum = 0;
  for (Index first = Index{threadIdx.y} * wide::kParts; first < op.weights.columns;
       first += Index{kColumnLanes} * wide::kParts) {
    const wide::Pack values = covariancesAt(op.kernel, row, first);
    for (int i = 0; i < wide::kParts; ++i) {
      if (first + i < op.weights.columns) sum += values.part[i] * __ldg(&op.weights(0, first + i));
    }
  }
  sum = sumOverColumnLanes({sum, 0}).x;
  if (threadIdx.y == 0 && row < op.kernel.rowPoints.rows) op.sums[row] = sum;
}

/// A block covers kReducedRows rows and one target. Its threads interleave over the columns.
__global__ void reduce(const __grid_constant__ Reduce ofFirst, Batch batch) {
  const Reduce op = batch.toMember(blockIdx.z)(ofFirst);
  const Index row = globalThread();
  double2 sums{0, 0};
  if (row < op.block.rows) {
#pragma unroll 4
    for (Index column = threadIdx.y; column < op.block.columns; column += kColumnLanes) {
      const double entry = op.block(row, column);
      sums.x += entry * entry;
      if (op.weights.rows > 0) sums.y += entry * op.weights(blockIdx.y, column);
    }
  }
  sums = sumOverColumnLanes(sums);
  if (threadIdx.y != 0 || row >= op.block.rows) return;
  if (blockIdx.y == 0) op.sums(row, 0) = sums.x;
  if (op.weights.rows > 0) op.sums(row, 1 + blockIdx.y) = sums.y;
}

/// A block for each row of each member, and a thread for each entry. The warps finish theirs in turn. Without
/// the transposition that goes from the last entry back, so entries are then counted from there.
template <Transposed kTransposed>
__global__ void __launch_bounds__(kLongestRow) solveRows(const __grid_constant__ Solve ofFirst, Batch batch) {
  __shared__ double finished[kLongestRow];
  const ConstView stored = batch.toMember(blockIdx.x)(ofFirst.triangle);
  const int last = static_cast<int>(stored.columns) - 1;
  const int own = std::min(static_cast<int>(threadIdx.x), last);
  constexpr bool kForwards = kTransposed == Transposed::yes;
  const auto triangle = [&](int i, int j) { return kForwards ? stored(i, j) : stored(last - j, last - i); };
  double& entry = batch.toMember(blockIdx.x)(ofFirst.block)(blockIdx.y, kForwards ? own : last - own);
  const double reciprocal = 1 / triangle(own, own);
  double value = entry;
  for (int first = 0; first <= last; first += kWarp) {
    // All are fetched before any is needed.
    double entries[kWarp];
#pragma unroll
    for (int k = 0; k < kWarp; ++k) entries[k] = first + k < own ? triangle(own, first + k) : 0;
    if (own / kWarp == first / kWarp) {
#pragma unroll
      for (int k = 0; k < kWarp; ++k) value -= entries[k] * __shfl_sync(~0U, value * reciprocal, k);
      finished[threadIdx.x] = value *= reciprocal;
    }
    __syncthreads();
    if (own < first + kWarp) continue;
#pragma unroll
    for (int k = 0; k < kWarp; ++k) value -= entries[k] * finished[first + k];
  }
  // NOLINTNEXTLINE(modernize-use-integer-sign-comparison): std::cmp_less_equal is for the host
  if (static_cast<int>(threadIdx.x) <= last) entry = value;
}

__global__ void reportPivots(const __grid_constant__ Factor ofFirst, Batch batch, const int* failedMinors) {
  const Factor op = batch.toMember(blockIdx.y)(ofFirst);
  const int failedMinor = failedMinors[blockIdx.y];
  const Index row = globalThread();
  if (row < op.tile.rows) op.pivots[row] = failedMinor == 0 || row + 1 < failedMinor ? op.tile(row, row) : 0;
}

__global__ void listAddresses(const double* data, Batch batch, const double** addresses) {
  if (const Index member = globalThread(); member < batch.count)
    addresses[member] = batch.toMember(member)(data);
}

constexpr Index kMostFillingBlocks = 8192;
constexpr Index kMostContractingBlocks = 1024;

}  // namespace

void launch(const FillIdentity& operation, cudaStream_t stream) {
  fillIdentity<<<gridOver(operation.block, kMostFillingBlocks), kThreads, 0, stream>>>(operation);
}

void launch(const Transpose& operation, const Batch& batch, cudaStream_t stream) {
  transpose<<<gridOver(operation.to, kMostFillingBlocks, batch), kThreads, 0, stream>>>(operation, batch);
}

void launch(const Apply& operation, cudaStream_t stream) {
  const unsigned blocks = blocksFor(operation.kernel.rowPoints.rows, kReducedRows);
  apply<<<blocks, dim3(kReducedRows, kColumnLanes), 0, stream>>>(operation);
}

void launch(const Assemble& operation, const Batch& batch, cudaStream_t stream) {
  assemble<<<gridOver(operation.block, kMostFillingBlocks, batch), kThreads, 0, stream>>>(operation, batch);
}

void launch(const Reduce& operation, const Batch& batch, cudaStream_t stream) {
  const dim3 grid(blocksFor(operation.block.rows, kReducedRows), std::max<Index>(operation.weights.rows, 1),
                  batch.count);
  reduce<<<grid, dim3(kReducedRows, kColumnLanes), 0, stream>>>(operation, batch);
}

void launchFinish(const Assemble& operation, cudaStream_t stream) {
  finishAssembly<<<gridOver(operation.block, kMostFillingBlocks), kThreads, 0, stream>>>(operation);
}

void launchRowSolves(const Solve& operation, const Batch& batch, cudaStream_t stream) {
  const auto kernel =
      operation.transposed == Transposed::yes ? solveRows<Transposed::yes> : solveRows<Transposed::no>;
  const dim3 grid(batch.count, operation.block.rows);
  kernel<<<grid, roundUp(operation.block.columns, kWarp), 0, stream>>>(operation, batch);
}

Index contractionScratch(const Contract& operation) {
  const dim3 grid = gridOver(operation.negatedInverse, kMostContractingBlocks);
  return Index{grid.x} * grid.y * kWarpsInBlock * operation.kernel.program.slotCount;
}

void launch(const Contract& operation, ConstView negatedProducts, double* scratch, cudaStream_t stream) {
  const Index slots = operation.kernel.program.slotCount;
  const dim3 grid = gridOver(operation.negatedInverse, kMostContractingBlocks);
  const auto kernel = operation.kernel.hasNorms ? contractByWarps<true> : contractByWarps<false>;
  kernel<<<grid, kThreads, 0, stream>>>(operation, negatedProducts, scratch);
  const ConstView warpSums{scratch, slots, contractionScratch(operation) / slots, slots};
  addUpWarps<<<slots, kThreads, 0, stream>>>(warpSums, operation.sums);
}

void launchPivotReport(const Factor& operation, const Batch& batch, const int* failedMinors,
                       cudaStream_t stream) {
  const dim3 grid(blocksFor(operation.tile.rows, kThreads), batch.count);
  reportPivots<<<grid, kThreads, 0, stream>>>(operation, batch, failedMinors);
}

void launchAddressList(const double* data, const Batch& batch, double** addresses, cudaStream_t stream) {
  listAddresses<<<blocksFor(batch.count, kThreads), kThreads, 0, stream>>>(
      data, batch, const_cast<const double**>(addresses));
}

cudaError_t probeKernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, assemble);
}

}  // namespace gpscope::cuda
