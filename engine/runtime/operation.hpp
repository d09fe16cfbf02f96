#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include "core/view.hpp"
#include "covariance/program.hpp"
#include "runtime/network_operations.hpp"
#include "runtime/residues.hpp"

// Everything that a back end must be able to do. Views point into memory that it allocated.
// The part of a diagonal tile above its diagonal holds nothing, and no operation may rely on it.

namespace gpscope {

struct Copy {
  ConstView from;
  View to;
};

/// to = fromᵀ. If they are one square, its lower triangle is mirrored into the upper.
struct Transpose {
  ConstView from;
  View to;

  constexpr bool isMirror() const { return from.data == to.data; }
};

/// block = 0, except for `value` where row = column + diagonalOffset.
struct FillIdentity {
  View block;
  Index diagonalOffset = 0;
  double value = 1;
};

/// A kernel between two sets of points, one for a block's rows and one for its columns.
struct KernelBlock {
  KernelProgram program;
  ConstView rowPoints;
  ConstView columnPoints;
  bool onDiagonal = false;  ///< the sets are the same, and only the lower triangle counts
  double flopsPerEntry = 0;
  /// The kernel is one term of the distance, the points are already over its lengths, and their last column
  /// is their squared norm. Assembly and contraction then take the distances from a matrix product.
  bool hasNorms = false;
};

/// block = the kernel, plus `noise` along the diagonal if there is any.
struct Assemble {
  View block;
  KernelBlock kernel;
  const double* noise = nullptr;
};

/// sums = the kernel times one row of weights, without storing the kernel's entries.
struct Apply {
  double* sums = nullptr;
  KernelBlock kernel;
  ConstView weights;
};

/// tile = L, where L Lᵀ = tile. The diagonal of L goes to `pivots`, which outside a batch are in shared
/// memory. If the tile is not positive definite, the first pivot that is not positive marks the row.
struct Factor {
  View tile;
  double* pivots = nullptr;
};

enum class Transposed : bool { no, yes };

/// block = block L⁻ᵀ, or block L⁻¹, for the lower triangle L.
struct Solve {
  View block;
  ConstView triangle;
  Transposed transposed = Transposed::yes;
};

/// Sets the scales of some rows and the moduli of their band, by chooseScales(). It runs on the host.
struct Calibrate {
  RowBounds bounds;
  double* scales = nullptr;
  int* moduli = nullptr;
};

/// to = the residues of `from`, for every modulus, unless their band is to have none.
struct Convert {
  ConstView from;
  ResidueView to;
};

/// The operands of a bᵀ once more, as residues.
struct ResidueProduct {
  ResidueView a{};
  ResidueView b{};
  /// Scratch memory: one such matrix for each modulus, in a row. Both extents are padded for the tensor
  /// cores.
  BasicView<std::int32_t> sums{};

  /// 0 if the product is to be in double precision.
  int moduli() const {
    return a.data != nullptr && *a.moduli > 0 && *b.moduli > 0 ? std::max(*a.moduli, *b.moduli) : 0;
  }
};

/// c -= a bᵀ, or c -= a b.
template <class Scalar>
struct BasicUpdate {
  BasicView<Scalar> c;
  BasicView<const Scalar> a;
  BasicView<const Scalar> b;
  Transposed transposed = Transposed::yes;
  ResidueProduct residues{};
  bool isRough = false;  ///< single precision is enough for the product

  /// Then c is a diagonal tile, and only its lower triangle counts.
  bool symmetric() const { return a.data == b.data; }
};
using Update = BasicUpdate<double>;

/// The first column of `sums` = the squared norm of each row of `block`; any others = block weightsᵀ.
struct Reduce {
  View sums;
  ConstView block;
  ConstView weights;
};

/// sums[slot] = Σ G ∘ d(kernel)/d(log parameter) / 2 over a block of the symmetric matrix G and its mirror
/// image, where G = rowWeights columnWeightsᵀ + (number of targets) × negatedInverse.
struct Contract {
  double* sums = nullptr;
  ConstView negatedInverse;
  KernelBlock kernel;
  ConstView rowWeights;
  ConstView columnWeights;
};

using Operation = std::variant<Copy, Transpose, FillIdentity, Assemble, Apply, Factor, Solve, Update, Reduce,
                               Contract, Calibrate, Convert, Gather, Multiply, Score>;

enum class TaskKind : std::uint8_t {
  transfer,
  assemble,
  factor,
  solve,
  update,
  reduce,
  gradient,
  convert,
  filter,
  pivot
};
constexpr int kTaskKindCount = 10;

std::string_view nameOf(TaskKind kind);

struct Cost {
  TaskKind kind = TaskKind::transfer;
  double flops = 0;
  double bytes = 0;  ///< read or written, each counted once
};

Cost costOf(const Operation& operation);

/// Whether a finished operation found its tile not positive definite.
bool brokeDown(const Operation& operation);

}  // namespace gpscope
