#pragma once

#include <cuda_runtime_api.h>

#include "runtime/relocation.hpp"

// Each function enqueues the project's own CUDA kernels for one operation.

namespace gpscope::cuda {

void launch(const FillIdentity& operation, cudaStream_t stream);
void launch(const Transpose& operation, const Batch& batch, cudaStream_t stream);
void launch(const Apply& operation, cudaStream_t stream);
void launch(const Assemble& operation, const Batch& batch, cudaStream_t stream);
void launch(const Reduce& operation, const Batch& batch, cudaStream_t stream);

/// The block holds minus the products of its points, which have norms.
void launchFinish(const Assemble& operation, cudaStream_t stream);

/// For a block of a few rows, each with at most this many entries.
constexpr int kLongestRow = 512;
void launchRowSolves(const Solve& operation, const Batch& batch, cudaStream_t stream);

/// How many doubles of scratch memory a contraction needs.
Index contractionScratch(const Contract& operation);
/// If the points have norms, it needs minus their products.
void launch(const Contract& operation, ConstView negatedProducts, double* scratch, cudaStream_t stream);

/// Reports a factored tile's diagonal. `failedMinors` has LAPACK's status for each member, in device memory.
void launchPivotReport(const Factor& operation, const Batch& batch, const int* failedMinors,
                       cudaStream_t stream);

/// Lists where each member has what the first has at `data`, as the libraries want to be told.
void launchAddressList(const double* data, const Batch& batch, double** addresses, cudaStream_t stream);

/// Whether this build has code for the current device.
cudaError_t probeKernels();

}  // namespace gpscope::cuda
