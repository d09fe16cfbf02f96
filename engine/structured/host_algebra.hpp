#pragma once

#include "core/matrix.hpp"
#include "runtime/host_run.hpp"

// Whole-matrix steps of the low-rank solver, on the back end's operations.

namespace gpscope {

Matrix stacked(ConstView top, ConstView bottom);
Matrix identityMatrix(Index size);
Matrix transposed(const Matrix& matrix);
Matrix negated(Matrix matrix);
/// In a fixed order, so that the sum does not depend on which thread finished first.
Matrix sumOf(std::vector<Matrix> parts);
void scaleRows(View block, std::span<const double> factors);

/// For each row: its squared norm, and its product with a row vector if there is one.
Matrix rowSums(ConstView block, const Matrix& vector, const HostRun& host);

// These run in parallel, and so are not for use inside HostRun::forEach().

/// Applies an operation to strips of a matrix's rows.
void forEachStrip(Matrix& matrix, HostRun& host, const std::function<Operation(View, Range)>& operationOn);
/// x L⁻ᵀ, or x L⁻¹.
Matrix solved(Matrix x, const Matrix& lower, Transposed how, HostRun& host);
/// c - a bᵀ.
Matrix lessProduct(Matrix c, const Matrix& a, Matrix b, HostRun& host);

}  // namespace gpscope
