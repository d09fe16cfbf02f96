#pragma once

#include <cuda_runtime_api.h>

#include "runtime/network_operations.hpp"

namespace gpscope::cuda {

void launch(const Gather& operation, cudaStream_t stream);
void launch(const Score& operation, cudaStream_t stream);
/// After the product itself.
void launchGate(const Multiply& operation, cudaStream_t stream);

}  // namespace gpscope::cuda
