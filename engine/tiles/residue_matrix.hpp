#pragma once

#include <vector>

#include "tiles/tile_matrix.hpp"

namespace gpscope {

/// A second copy of a matrix's finished tiles, as residues, for products on integer tensor cores.
/// The task graph tracks each tile's copy as part of the tile itself.
class ResidueMatrix {
 public:
  ResidueMatrix(Backend& backend, const TileLayout& layout);
  ResidueMatrix(const ResidueMatrix&) = delete;
  ResidueMatrix& operator=(const ResidueMatrix&) = delete;

  static double bytesFor(const TileLayout& layout);

  /// The caller sets these before each sweep: no finished row's squared norm exceeds its own.
  std::span<double> squaredNorms() { return squaredNorms_; }

  /// Likewise, unless it is to be that of double precision.
  void setTolerance(double tolerance) { tolerance_ = tolerance; }

  /// The rows lie in one band.
  ResidueView view(Range rows, Range columns) const;
  /// Chooses the scales of these rows, and the moduli of their band.
  Calibrate calibration(Range rows, const double* finished, const double* pivots) const;

  /// Scratch for the integer sums of one product on these rows.
  std::int32_t* sums(Range rows) const;
  Region sumsRegion(Range rows) const { return {&sumsGrid_, rows}; }

  Block hostFinished(Range rows) const { return hostFinished_.blockRows(rows); }
  Block hostScales(Range rows) const { return hostScales_.blockRows(rows); }
  Block scales(Range rows) const { return scales_.blockRows(rows); }

 private:
  TileLayout layout_;
  std::vector<double> squaredNorms_;
  double tolerance_ = kFullPrecision;
  mutable std::vector<int> moduli_;  // written by tasks, as the buffers are
  std::vector<Buffer> bands_;
  Buffer sums_;
  TileGrid sumsGrid_;
  TileMatrix hostFinished_;
  TileMatrix hostScales_;
  TileMatrix scales_;
};

/// A matrix as the algorithms use it.
struct Operand {
  Operand(const TileMatrix& tiles, const ResidueMatrix* residues = nullptr)
      : tiles(tiles), residues(residues) {}

  const TileMatrix& tiles;
  const ResidueMatrix* residues;  ///< null if its products are all in double precision
};

}  // namespace gpscope
