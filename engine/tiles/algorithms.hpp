#pragma once

#include "tiles/task_list.hpp"

// The tiled algorithms, each a serial loop that lists its tasks. K = L Lᵀ is the covariance with noise.
// Bordering K with more rows X and carrying the sweep on over them gives X L⁻ᵀ, which answers every
// question: the targets give z, the cross-covariance gives V, and the identity gives W = L⁻ᵀ.
// An operand with residues has them filled in as it is finished, and used for its long products.

namespace gpscope {

/// matrix = the kernel.
void assemble(TaskList& tasks, const TileMatrix& matrix, const KernelSource& kernel);

/// lower = the kernel without its noise, with whole diagonal tiles. `assembled` spares most of the work.
void keepKernel(TaskList& tasks, const TileMatrix& lower, const TileMatrix& assembled,
                const KernelSource& kernel);

/// result -= rows K, for one block row and the K that keepKernel() leaves.
void subtractSymmetricProduct(TaskList& tasks, const TileMatrix& result, const TileMatrix& rows,
                              const TileMatrix& lower);

/// matrix = L. The diagonal of L also goes to `pivots`.
void cholesky(TaskList& tasks, const Operand& matrix, double* pivots);

/// rows = rows L⁻ᵀ.
void sweep(TaskList& tasks, const Operand& rows, const Operand& factor);

/// rows = rows L⁻¹, for one block row.
void backSubstitute(TaskList& tasks, const TileMatrix& rows, const TileMatrix& factor);

/// upper = L⁻ᵀ.
void invert(TaskList& tasks, const Operand& upper, const Operand& factor, const double* pivots);

/// negated = -K⁻¹, in the tiles that a sparse factor has and their mirror images. This is Takahashi's
/// recurrence.
void invertSelected(TaskList& tasks, const TileMatrix& negated, const TileMatrix& factor);

/// sums = the diagonal of `square`, and then each row of `weights`.
void gatherRowSums(TaskList& tasks, const TileMatrix& sums, const TileMatrix& square,
                   const TileMatrix& weights);

/// sums = for each row of `rows`, its squared norm and its product with each row of `weights`.
void reduceRows(TaskList& tasks, const TileMatrix& sums, const TileMatrix& rows, const TileMatrix& weights);

/// The second column of `sums` = the kernel times one row of weights.
void applyKernel(TaskList& tasks, const TileMatrix& sums, const KernelSource& kernel,
                 const TileMatrix& weights);

/// lower -= rows rowsᵀ.
void subtractOuterProduct(TaskList& tasks, const TileMatrix& lower, const Operand& rows);

/// lower = -rows rowsᵀ.
void negateOuterProduct(TaskList& tasks, const TileMatrix& lower, const Operand& rows);

/// How many tasks contractGradient() makes.
Index gradientShareCount(const TileLayout& lower);

/// Each column of `shares` = one block's share of the likelihood's gradient by the kernel's log parameters.
/// `rowSums` has the weights after its first column.
void contractGradient(TaskList& tasks, const TileMatrix& shares, const TileMatrix& negatedInverse,
                      const TileMatrix& rowSums, const KernelSource& kernel);

}  // namespace gpscope
