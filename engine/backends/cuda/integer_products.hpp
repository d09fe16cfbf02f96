#pragma once

#include <cublasLt.h>

#include <span>

#include "runtime/operation.hpp"

namespace gpscope::cuda {

/// Enqueues the product of the residues for each modulus in use, into the operands' scratch memory.
/// Returns false, with nothing enqueued, if cuBLASLt has no algorithm for these operands on this GPU.
bool tryMultiplyResidues(const ResidueProduct& operands, cublasLtHandle_t handle,
                         std::span<std::byte> workspace, cudaStream_t stream);

}  // namespace gpscope::cuda
