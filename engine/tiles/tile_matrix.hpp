#pragma once

#include <vector>

#include "runtime/task_graph.hpp"
#include "runtime/team.hpp"
#include "tiles/tiling.hpp"

namespace gpscope {

/// Which tiles exist. The others are zero, or the mirror image of those that do.
enum class Shape {
  full,
  lower,
  upper,
  symmetric,  ///< the lower triangle's tiles, and their mirror images too
};

/// Storage is a list of bands of block rows. Each band is one column-major array, so that a product can run
/// along a block row, and holds only the columns that its rows use.
struct TileLayout {
  Tiling rows;
  Tiling columns;
  Shape shape = Shape::full;
  Index bandHeight = 1;  ///< in tiles
  Index firstRow = 0;    ///< its place below the covariance matrix, for the trace
  /// For each band of a lower or symmetric matrix, if it is sparse: the tiles before this are left out. It
  /// never decreases, so a Cholesky factor needs no others.
  std::vector<Index> firstColumns{};

  /// One tile, for data that is only ever used whole.
  static TileLayout untiled(Index rows, Index columns) {
    return {Tiling::whole(rows), Tiling::whole(columns)};
  }

  Range storedColumns(Range tileRows) const;
  /// Of a symmetric matrix, those in the lower triangle.
  Range storedRows(Index tileColumn) const;
  /// The rows cut at the edges of the bands: no task crosses one.
  std::vector<Range> bands(Range tileRows) const { return split(tileRows, bandHeight); }
  Range band(Index index) const {
    return {index * bandHeight, std::min(rows.count(), (index + 1) * bandHeight)};
  }
  Index stride(Range band) const;
  Index valuesIn(Range band) const;
  Index largestBand() const;
  Index storedValues() const;
  double bytes() const { return static_cast<double>(storedValues()) * sizeof(double); }

  bool operator==(const TileLayout&) const = default;
};

/// Tiles as memory for the back end, and as a region for the task graph.
struct Block {
  View view;
  Region region;
  Index traceRow = 0;
};

/// Where a team keeps the bands of its large matrices.
enum class Residence {
  lead,    ///< all on its one device
  cyclic,  ///< dealt out to the devices in turn
  host,    ///< in host memory, from where they are streamed
};

class TileMatrix : private TileGrid {
 public:
  static constexpr int kHost = -1;

  /// A small one, which is not shared out. The back end leads any team.
  TileMatrix(Backend& backend, const TileLayout& layout, Memory memory = Memory::device);
  /// A large one.
  TileMatrix(const Team& team, const TileLayout& layout, Residence residence);
  TileMatrix(const TileMatrix&) = delete;
  TileMatrix& operator=(const TileMatrix&) = delete;

  /// The region is that of one of its blocks.
  static const TileMatrix& of(const Region& region) { return static_cast<const TileMatrix&>(*region.grid); }

  const TileLayout& layout() const { return layout_; }
  bool isLarge() const { return isLarge_; }
  /// The member of the team that keeps a band, or kHost.
  int homeOf(Index band) const { return isOnHost_ ? kHost : static_cast<int>(band % std::ssize(buffers_)); }

  /// The rows must lie in one band.
  Block block(Range tileRows, Range tileColumns) const;
  Block tile(Index row, Index column) const { return block(only(row), only(column)); }
  Block blockRows(Range tileRows) const { return block(tileRows, layout_.storedColumns(tileRows)); }
  /// For a matrix of one band.
  Block whole() const { return blockRows(layout_.rows.tiles()); }

 private:
  TileMatrix(std::span<Backend* const> homes, const TileLayout& layout, Memory memory, bool isLarge);

  TileLayout layout_;
  bool isLarge_;
  bool isOnHost_;
  std::vector<Buffer> buffers_;  // one for each home
  std::vector<View> bands_;
};

}  // namespace gpscope
