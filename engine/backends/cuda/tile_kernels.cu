// The left-looking sweep in miniature. Teams of threads claim 64 × 64 blocks column by column, subtract the
// finished columns as other teams publish them, and then factor or solve. A team waits only for blocks that
// were claimed before its own, so the launch cannot deadlock however few teams are resident.

#include <cuda_pipeline.h>

#include <algorithm>
#include <cuda/atomic>

#include "backends/cuda/handles.hpp"
#include "backends/cuda/tile_kernels.hpp"

namespace gpscope::cuda {
namespace {

constexpr int kBlock = 64;
constexpr int kTeam = 128;  // four warps, with 16 rows of the block each
constexpr int kGroup = 8;   // the columns of one tensor-core product
constexpr int kGroups = kBlock / kGroup;
constexpr int kChunk = 16;  // the columns of one stage of loads
constexpr int kStages = kBlock / kChunk;

/// Indexed by column, then row. The padding spreads a fragment over the banks.
using SharedBlock = double[kBlock][kBlock + 4];

struct Shared {
  SharedBlock rows;
  SharedBlock factor;
  double reciprocals[kBlock];  // of the factor's diagonal
  int broadcast;
};

struct Sweep {
  View block;
  ConstView triangle;
  double* pivots;  // null unless the block is the triangle, being factored
  int* nextClaim;
  int* finished;  // for each row of blocks, how many are final
};

/// A thread's share of a block. In each group of columns it holds two neighbours, in two rows 8 apart.
using Fragments = double[kGroups][4];

__device__ int quad() { return threadIdx.x % 32 / 4; }
__device__ int place() { return threadIdx.x % 4; }
__device__ int rowOf(int entry) { return threadIdx.x / 32 * 16 + quad() + entry / 2 * 8; }
__device__ int columnOf(int group, int entry) { return group * kGroup + 2 * place() + entry % 2; }

/// Calls visit(value, row, column) on a thread's share of one group of columns.
template <class Visit>
__device__ __forceinline__ void forEachEntry(double (&fragment)[4], int group, Visit visit) {
#pragma unroll
  for (int entry = 0; entry < 4; ++entry) visit(fragment[entry], rowOf(entry), columnOf(group, entry));
}

template <class Scalar>
__device__ BasicView<Scalar> blocksOf(BasicView<Scalar> view, Index row, Range columns) {
  return view.block({row * kBlock, std::min(view.rows, (row + 1) * kBlock)},
                    {columns.begin * kBlock, std::min(view.columns, columns.end * kBlock)});
}

/// c += a bᵀ over a warp, for 16 × 8 by 8 × 8.
// NOLINTNEXTLINE(misc-unused-parameters): only the device pass uses them
__device__ __forceinline__ void multiplyAdd(double (&c)[4], const double (&a)[4], double b0, double b1) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
      : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b0), "d"(b1));
#else
  __trap();
#endif
}

/// Starts copying one chunk of columns to its stage, with zeros past the edges. It bypasses the first cache,
/// which does not see other teams' writes.
__device__ __forceinline__ void loadChunk(SharedBlock& to, ConstView from, int chunk) {
#if __CUDA_ARCH__ >= 900
  const int row = threadIdx.x % 32 * 2;
  const int rowBytes = std::clamp(static_cast<int>(from.rows) - row, 0, 2) * sizeof(double);
#pragma unroll
  for (int step = 0; step < kChunk; step += kTeam / 32) {
    const int column = chunk * kChunk + step + threadIdx.x / 32;
    const int bytes = column < from.columns ? rowBytes : 0;
    const auto target = static_cast<unsigned>(__cvta_generic_to_shared(&to[column % kBlock][row]));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(target),
                 "l"(bytes > 0 ? &from(row, column) : from.data), "r"(bytes)
                 : "memory");
  }
#endif
}

/// One thread works the value out, and the whole team gets it.
template <class Produce>
__device__ int fromLeader(Shared& shared, Produce produce) {
  __syncthreads();
  if (threadIdx.x == 0) shared.broadcast = produce();
  __syncthreads();
  return shared.broadcast;
}

using Counter = ::cuda::atomic_ref<int, ::cuda::thread_scope_device>;

__device__ int waitUntilAbove(int& counter, int value) {
  int seen = 0;
  while ((seen = Counter(counter).load(::cuda::memory_order_acquire)) <= value) {
  }
  return seen;
}

/// c -= a bᵀ.
__device__ __forceinline__ void subtractProduct(Fragments& c, ConstView a, ConstView b, Shared& shared) {
  const int chunks = static_cast<int>(a.columns) / kChunk;
  const auto request = [&](int chunk) {
    if (chunk < chunks) {
      loadChunk(shared.rows, a, chunk);
      loadChunk(shared.factor, b, chunk);
    }
    __pipeline_commit();
  };
#pragma unroll 1
  for (int chunk = 0; chunk < kStages - 1; ++chunk) request(chunk);
#pragma unroll 1
  for (int chunk = 0; chunk < chunks; ++chunk) {
    __pipeline_wait_prior(kStages - 2);
    __syncthreads();
    request(chunk + kStages - 1);
#pragma unroll
    for (int step = 0; step < kChunk; step += kGroup) {
      const int k = chunk % kStages * kChunk + step + place();
      const double left[4] = {-shared.rows[k][rowOf(0)], -shared.rows[k][rowOf(2)],
                              -shared.rows[k + 4][rowOf(0)], -shared.rows[k + 4][rowOf(2)]};
#pragma unroll
      for (int group = 0; group < kGroups; ++group) {
        const int column = group * kGroup + quad();
        multiplyAdd(c[group], left, shared.factor[k][column], shared.factor[k + 4][column]);
      }
    }
  }
}

/// Finishes one group of columns by substitution. Multiplying by an inverse would be quicker, but would lose
/// as many digits as the triangle's condition has.
__device__ __forceinline__ void substitute(double (&c)[4], int group, const Shared& shared) {
  const int own = columnOf(group, 0);
#pragma unroll
  for (int owner = 0; owner < 4; ++owner) {
    const int k = group * kGroup + 2 * owner;
#pragma unroll
    for (int entry = 0; entry < 4; entry += 2) {
      const double candidate = c[entry] * shared.reciprocals[k];
      const double next = (c[entry + 1] - candidate * shared.factor[k][k + 1]) * shared.reciprocals[k + 1];
      const double first = __shfl_sync(~0U, candidate, owner, 4);
      const double second = __shfl_sync(~0U, next, owner, 4);
#pragma unroll
      for (int side = 0; side < 2; ++side) {
        double& value = c[entry + side];
        const double rest =
            value - first * shared.factor[k][own + side] - second * shared.factor[k + 1][own + side];
        value = place() > owner ? rest : place() < owner ? value : side == 0 ? first : second;
      }
    }
  }
}

/// Subtracts the first fragment, which is finished, from the others, and moves them up into its place. With
/// that the loop over the groups need not be unrolled: code that runs only once waits for its instructions.
__device__ __forceinline__ void retireGroup(Fragments& c, int group, const Shared& shared) {
  // The order along the inner index is free, so the fragment serves as the left operand just as it is held.
  const double left[4] = {-c[0][0], -c[0][2], -c[0][1], -c[0][3]};
  const int k = columnOf(group, 0);
#pragma unroll
  for (int ahead = 1; ahead < kGroups; ++ahead) {
    const int column = std::min(group + ahead, kGroups - 1) * kGroup + quad();
    multiplyAdd(c[ahead], left, shared.factor[k][column], shared.factor[k + 1][column]);
#pragma unroll
    for (int entry = 0; entry < 4; ++entry) c[ahead - 1][entry] = c[ahead][entry];
  }
}

/// Every lane of one warp does the same work, since that is quicker than exchanging it.
__device__ __forceinline__ void factorCorner(int first, Shared& shared) {
  double corner[kGroup][kGroup];
#pragma unroll
  for (int j = 0; j < kGroup; ++j) {
#pragma unroll
    for (int i = j; i < kGroup; ++i) corner[j][i] = shared.factor[first + j][first + i];
  }
  __syncwarp();
  const bool writes = threadIdx.x % 32 == 0;
#pragma unroll
  for (int j = 0; j < kGroup; ++j) {
    const double reciprocal = rsqrt(corner[j][j]);
    if (writes) shared.reciprocals[first + j] = reciprocal;
#pragma unroll
    for (int i = j; i < kGroup; ++i) {
      corner[j][i] *= reciprocal;
      if (writes) shared.factor[first + j][first + i] = corner[j][i];
#pragma unroll
      for (int later = j + 1; later <= i; ++later) corner[later][i] -= corner[j][i] * corner[j][later];
    }
  }
}

/// Leaves the factor in shared memory too. A pivot that is not positive turns itself and the rest into NaN.
__device__ __forceinline__ void factorBlock(Fragments& c, View block, Shared& shared) {
  __syncthreads();
#pragma unroll 1
  for (int group = 0; group < kGroups; ++group) {
    const int first = group * kGroup;
    if (threadIdx.x / 32 == first / 16) {
      forEachEntry(c[0], group,
                   [&](double value, int row, int column) { shared.factor[column][row] = value; });
      __syncwarp();
      factorCorner(first, shared);
    }
    __syncthreads();
    substitute(c[0], group, shared);
    forEachEntry(c[0], group, [&](double value, int row, int column) {
      double& entry = shared.factor[column][row];
      if (row >= first + kGroup) entry = value;
      if (row >= column && row < block.rows) block(row, column) = entry;
    });
    __syncthreads();
    retireGroup(c, group, shared);
  }
}

__device__ __forceinline__ void solveBlock(Fragments& c, View block, ConstView triangle, Shared& shared) {
  __syncthreads();
#pragma unroll 1
  for (int chunk = 0; chunk < kStages; ++chunk) loadChunk(shared.factor, triangle, chunk);
  __pipeline_commit();
  if (const int k = threadIdx.x; k < kBlock) {
    shared.reciprocals[k] = k < triangle.rows ? 1 / __ldcg(&triangle(k, k)) : 0;
  }
  __pipeline_wait_prior(0);
  __syncthreads();
#pragma unroll 1
  for (int group = 0; group < kGroups; ++group) {
    substitute(c[0], group, shared);
    forEachEntry(c[0], group, [&](double value, int row, int column) {
      if (row < block.rows && column < block.columns) block(row, column) = value;
    });
    retireGroup(c, group, shared);
  }
}

template <bool kFactoring>
__device__ __forceinline__ void finishBlock(const Sweep& sweep, int i, int j, Shared& shared) {
  const View block = blocksOf(sweep.block, i, only(j));
  const bool onDiagonal = kFactoring && i == j;
  Fragments c;
#pragma unroll
  for (int group = 0; group < kGroups; ++group) {
    forEachEntry(c[group], group, [&](double& value, int row, int column) {
      const bool isStored = row < block.rows && column < block.columns && (row >= column || !onDiagonal);
      value = isStored ? block(row, column) : onDiagonal && row == column;
    });
  }
  for (int done = 0; done < j;) {
    const int ready = fromLeader(shared, [&] {
      const int ofRows = std::min(j, waitUntilAbove(sweep.finished[i], done));
      return kFactoring && i != j ? std::min(ofRows, waitUntilAbove(sweep.finished[j], done)) : ofRows;
    });
    subtractProduct(c, blocksOf(sweep.block, i, {done, ready}), blocksOf(sweep.triangle, j, {done, ready}),
                    shared);
    done = ready;
  }
  if (onDiagonal) {
    factorBlock(c, block, shared);
  } else {
    if (kFactoring && threadIdx.x == 0) waitUntilAbove(sweep.finished[j], j);
    solveBlock(c, block, blocksOf(sweep.triangle, j, only(j)), shared);
  }
  __syncthreads();
  if (threadIdx.x == 0) Counter(sweep.finished[i]).store(j + 1, ::cuda::memory_order_release);
  if (const int k = threadIdx.x; onDiagonal && k < block.rows)
    sweep.pivots[j * kBlock + k] = shared.factor[k][k];
}

template <bool kFactoring>
__device__ __forceinline__ void claimBlocks(const Sweep& sweep) {
  extern __shared__ double2 memory[];
  Shared& shared = *reinterpret_cast<Shared*>(memory);
  const int rows = static_cast<int>(divideRoundingUp(sweep.block.rows, kBlock));
  const int columns = static_cast<int>(divideRoundingUp(sweep.block.columns, kBlock));
  // Claims count the blocks down each column, from the diagonal if only the triangle exists.
  for (int j = 0, columnEnd = rows;;) {
    const int claim = fromLeader(shared, [&] { return atomicAdd(sweep.nextClaim, 1); });
    while (j < columns && claim >= columnEnd) {
      ++j;
      columnEnd += kFactoring ? rows - j : rows;
    }
    if (j == columns) return;
    finishBlock<kFactoring>(sweep, rows - (columnEnd - claim), j, shared);
  }
}

template <bool kFactoring>
__global__ void __launch_bounds__(kTeam, 3) sweepBlocks(const __grid_constant__ Sweep sweep) {
  claimBlocks<kFactoring>(sweep);
}

/// It is apart from the above, whose operands then need no registers.
template <bool kFactoring>
__global__ void __launch_bounds__(kTeam, 3)
    sweepBatch(const __grid_constant__ Sweep first, Batch batch, int countersEach) {
  const Relocation own = batch.toMember(blockIdx.y);
  int* counters = first.nextClaim + Index{blockIdx.y} * countersEach;
  claimBlocks<kFactoring>({own(first.block), own(first.triangle), own(first.pivots), counters, counters + 1});
}

template <bool kFactoring>
void launchSweep(const Sweep& sweep, const Batch& batch, cudaStream_t stream) {
  // More teams would only wait, and keep other streams off their multiprocessors.
  constexpr Index kColumnsInFlight = 3;
  constexpr Index kTeamsForBatch = 128;
  const Index columns = std::min(kColumnsInFlight, divideRoundingUp(sweep.block.columns, kBlock));
  const Index teams = divideRoundingUp(sweep.block.rows, kBlock) * columns;
  const Index counters = counterCount(sweep.block);
  check(cudaMemsetAsync(sweep.nextClaim, 0, batch.count * counters * sizeof(int), stream));
  if (batch.count == 1) {
    sweepBlocks<kFactoring><<<teams, kTeam, sizeof(Shared), stream>>>(sweep);
  } else {
    const dim3 grid(std::min(teams, divideRoundingUp(kTeamsForBatch, batch.count)), batch.count);
    sweepBatch<kFactoring><<<grid, kTeam, sizeof(Shared), stream>>>(sweep, batch, static_cast<int>(counters));
  }
}

void allowSharedMemory(auto... kernels) {
  (check(cudaFuncSetAttribute(kernels, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared))), ...);
}

}  // namespace

bool enableTileKernels() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, sweepBlocks<true>));
  if (attributes.binaryVersion != 90 || attributes.ptxVersion != 90) return false;
  allowSharedMemory(sweepBlocks<true>, sweepBlocks<false>, sweepBatch<true>, sweepBatch<false>);
  return true;
}

bool suitsTileKernels(ConstView view) {
  return reinterpret_cast<std::uintptr_t>(view.data) % 16 == 0 && view.stride % 2 == 0;
}

Index counterCount(ConstView block) { return 1 + divideRoundingUp(block.rows, kBlock); }

void launch(const Factor& operation, const Batch& batch, int* counters, cudaStream_t stream) {
  launchSweep<true>({operation.tile, operation.tile, operation.pivots, counters, counters + 1}, batch,
                    stream);
}

void launch(const Solve& operation, const Batch& batch, int* counters, cudaStream_t stream) {
  launchSweep<false>({operation.block, operation.triangle, nullptr, counters, counters + 1}, batch, stream);
}

}  // namespace gpscope::cuda
