#pragma once

#include <string_view>

#include "runtime/operation.hpp"

// Operations written with Highway. Each runs the widest instructions that this processor has.

namespace gpscope::simd {

std::string_view instructionSet();

/// The rows that are worked on together. Blocks whose height is a multiple of this waste nothing.
Index stripHeight();

/// For Transposed::yes.
void update(const Update& operation);
void assemble(const Assemble& operation);
/// The block holds minus the products of its points, which have norms.
void finishAssembly(const Assemble& operation);
/// For any form but the backward one, and without its gate.
void multiply(const Multiply& operation);
void apply(const Apply& operation);
/// If the points have norms, it needs minus their products.
void contract(const Contract& operation, ConstView negatedProducts);
void reduce(const Reduce& operation);

/// The widest triangle for solveNarrow().
constexpr Index kNarrow = 96;

/// block = block L⁻ᵀ.
void solveNarrow(View block, ConstView triangle);

/// For the hardware probes: z = x y, or z = log(y + sin(x)), entry by entry.
void combine(const float* x, const float* y, float* z, Index count, bool isTranscendental);
void combine(const double* x, const double* y, double* z, Index count, bool isTranscendental);

}  // namespace gpscope::simd
