#pragma once

#include <cuda_runtime_api.h>

#include "runtime/relocation.hpp"

namespace gpscope::cuda {

// Cholesky and the triangular solve in one launch each, on Hopper's FP64 tensor cores. The libraries take
// many launches for these, and most of their time is the wait between them.

/// Whether the current device has these kernels. Call it once before any launch on that device.
bool enableTileKernels();

/// The kernels load 16 bytes at a time.
bool suitsTileKernels(ConstView view);

/// How many counters of device memory a launch over this block needs, for each member.
Index counterCount(ConstView block);

void launch(const Factor& operation, const Batch& batch, int* counters, cudaStream_t stream);
/// For Transposed::yes.
void launch(const Solve& operation, const Batch& batch, int* counters, cudaStream_t stream);

}  // namespace gpscope::cuda
