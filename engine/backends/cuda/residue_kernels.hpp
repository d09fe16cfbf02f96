#pragma once

#include <cuda_runtime_api.h>

#include "runtime/operation.hpp"

namespace gpscope::cuda {

void launch(const Convert& operation, cudaStream_t stream);

/// Finishes an update whose integer sums are in its scratch memory.
void launchReconstruction(const Update& operation, cudaStream_t stream);

}  // namespace gpscope::cuda
