#pragma once

#include "runtime/task_graph.hpp"
#include "tiles/placer.hpp"
#include "tiles/residue_matrix.hpp"

namespace gpscope {

/// Points on the device, a row for each, and the region that their upload writes.
struct Points {
  ConstView coordinates;
  Region region;
};

/// A kernel on the device, between the points along a matrix's rows and those along its columns.
struct KernelSource {
  KernelProgram program;
  double flopsPerEntry = 0;
  Region region;  ///< holds the program and the noise
  Points rows;
  Points columns;
  const double* noise = nullptr;
  bool hasNorms = false;  ///< as in KernelBlock
};

/// The algorithms' vocabulary: one call adds one operation, with the tiles that it reads and writes.
class TaskList {
 public:
  /// Without a placer, one device has all the operands. With one, there are no residues.
  explicit TaskList(TaskShape shape, Placer* placer = nullptr, const Monitor* monitor = nullptr)
      : graph_(monitor), shape_(shape), placer_(placer) {}

  const TaskShape& shape() const { return shape_; }
  /// Marks the tasks added from here on.
  void setUrgent(bool urgent) { urgent_ = urgent; }
  /// While this is set, products a bᵀ may be in single precision.
  void setRough(bool rough) { rough_ = rough; }
  /// In what `list` adds, no task needs a band that is further down than its own. So the bands may be
  /// finished a few at a time, of each of this many matrices.
  void byRows(Index matrices, const std::function<void()>& list);

  void copy(const Block& to, const Block& from);
  void transpose(const Block& to, const Block& from);
  void fillZero(const Block& block);
  void fillIdentity(const TileMatrix& matrix, Range rows, Index column, double value = 1);
  void assemble(const TileMatrix& matrix, Range rows, Range columns, const KernelSource& kernel);
  /// Both triangles of a diagonal tile, without the noise.
  void assembleWhole(const TileMatrix& matrix, Index diagonal, const KernelSource& kernel);
  /// `sums` has a row for each of the kernel's row points in `points`.
  void apply(const Block& sums, Range points, const KernelSource& kernel, const Block& weights);
  void factor(const Block& tile, double* pivots);
  void solve(const Block& block, const Block& triangle, Transposed transposed = Transposed::yes);
  void update(const Block& c, const Block& a, const Block& b, Transposed transposed = Transposed::yes);
  /// c(rows, column) -= a(rows, depth) b(column, depth)ᵀ, from the residues that both have.
  void updateFromResidues(const TileMatrix& c, Range rows, Index column, const Operand& a, const Operand& b,
                          Range depth);
  /// Chooses the scales of one band's rows, from their first `finished` tiles.
  void calibrate(const Operand& x, Range rows, Index finished);
  /// The same for rows of L⁻ᵀ, before any of them is finished.
  void calibrateInverse(const Operand& x, Range rows, const TileMatrix& factor, const double* pivots);
  void convert(const Operand& x, Range rows, Index column);
  void reduce(const Block& sums, const Block& block, const Block& weights);
  /// `rowSums` holds the weights after its first column, as reduce() leaves them.
  void contract(const Block& sums, const TileMatrix& negatedInverse, Range rows, Index column,
                const KernelSource& kernel, const TileMatrix& rowSums);

  TaskGraph finish() && { return placer_ != nullptr ? std::move(*placer_).finish() : std::move(graph_); }

 private:
  void sendScales(const ResidueMatrix& residues, Range rows, const Calibrate& calibration,
                  const Region& read);
  void add(const Operation& operation, const Block& written, std::initializer_list<Region> read);
  void add(Task task, const Region& written, std::initializer_list<Region> read);

  TaskGraph graph_;
  TaskShape shape_;
  Placer* placer_;
  bool urgent_ = false;
  bool rough_ = false;
};

}  // namespace gpscope
