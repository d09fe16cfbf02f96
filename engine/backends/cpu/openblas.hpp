#pragma once

#include <string>

#include "runtime/operation.hpp"

// OpenBLAS on views. Each call runs on the calling thread alone, and many may run at once.

namespace gpscope::blas {

/// OpenBLAS keeps a fixed table of buffers, one for each concurrent call.
constexpr int kMostCallers = 127;

/// "OpenBLAS 0.3.21, Haswell kernels".
std::string description();

void update(const Update& operation);
/// For the backward form, and without its gate.
void multiply(const Multiply& operation);
void solve(const Solve& operation);

/// Returns the number of rows that were factored: all of them, if the tile is positive definite.
Index factor(View tile);

}  // namespace gpscope::blas
