#include "backends/cuda/network_kernels.hpp"

namespace gpscope::cuda {
namespace {

constexpr int kThreads = 128;

// In these two, a block covers a column.

__global__ void gather(const __grid_constant__ Gather op) {
  const Index source = op.order[blockIdx.x];
  for (Index row = threadIdx.x; row < op.to.rows; row += kThreads)
    op.to(row, blockIdx.x) = op.from(row, source);
}

__global__ void gate(FloatView values, ConstFloatView by) {
  for (Index row = threadIdx.x; row < values.rows; row += kThreads) {
    if (by(row, blockIdx.x) <= 0) values(row, blockIdx.x) = 0;
  }
}

__global__ void score(const __grid_constant__ Score op) {
  if (const Index example = Index{blockIdx.x} * blockDim.x + threadIdx.x; example < op.outputs.columns)
    op.scoreExample(example);
}

}  // namespace

void launch(const Gather& operation, cudaStream_t stream) {
  gather<<<operation.to.columns, kThreads, 0, stream>>>(operation);
}

void launch(const Score& operation, cudaStream_t stream) {
  constexpr int kWarp = 32;
  score<<<divideRoundingUp(operation.outputs.columns, kWarp), kWarp, 0, stream>>>(operation);
}

void launchGate(const Multiply& operation, cudaStream_t stream) {
  gate<<<operation.c.columns, kThreads, 0, stream>>>(operation.c, operation.gate);
}

}  // namespace gpscope::cuda
