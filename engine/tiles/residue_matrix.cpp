#include "tiles/residue_matrix.hpp"

namespace gpscope {
namespace {

Index padded(Index extent) { return roundUp(extent, kResidueAlignment); }

/// Rows a power of two apart would all compete for the same memory channels.
Index strideOf(const TileLayout& layout, Range band) {
  return roundUp(layout.storedColumns(band).size() * padded(layout.columns.tileSize), 256) + 128;
}

/// A product rounds its rows up, and so may read a few past the last.
Index planeBytes(const TileLayout& layout, Range band) {
  return (layout.rows.elements(band).size() + kResidueAlignment) * strideOf(layout, band);
}

/// For each block row: a tile of a product with the factor, or with the matrix itself.
Index sumsPerTile(const TileLayout& layout) {
  return kMostModuli * padded(layout.rows.tileSize) *
         padded(std::max(layout.rows.tileSize, layout.columns.tileSize));
}

Index sumsBytes(const TileLayout& layout) {
  return layout.rows.count() * sumsPerTile(layout) * Index{sizeof(std::int32_t)};
}

Buffer allocateBytes(Backend& backend, Index bytes) {
  return backend.allocate(divideRoundingUp(bytes, sizeof(double)), Memory::device);
}

TileLayout valueForEachRow(const TileLayout& layout) {
  return {layout.rows, Tiling::whole(1), Shape::full, layout.rows.count(), layout.firstRow};
}

}  // namespace

ResidueMatrix::ResidueMatrix(Backend& backend, const TileLayout& layout)
    : layout_(layout),
      squaredNorms_(layout.rows.length),
      moduli_(layout.bands(layout.rows.tiles()).size()),
      sums_(allocateBytes(backend, sumsBytes(layout))),
      sumsGrid_{layout.rows.count(), 1},
      hostFinished_(backend, valueForEachRow(layout), Memory::shared),
      hostScales_(backend, valueForEachRow(layout), Memory::shared),
      scales_(backend, valueForEachRow(layout)) {
  for (const Range band : layout.bands(layout.rows.tiles()))
    bands_.push_back(allocateBytes(backend, kMostModuli * planeBytes(layout, band)));
}

double ResidueMatrix::bytesFor(const TileLayout& layout) {
  Index bytes = sumsBytes(layout);
  for (const Range band : layout.bands(layout.rows.tiles())) bytes += kMostModuli * planeBytes(layout, band);
  return static_cast<double>(bytes) + valueForEachRow(layout).bytes();
}

ResidueView ResidueMatrix::view(Range rows, Range columns) const {
  const Index index = rows.begin / layout_.bandHeight;
  const Range band = layout_.band(index);
  const Index stride = strideOf(layout_, band);
  const Index tileDepth = padded(layout_.columns.tileSize);
  const Index offset = (rows.begin - band.begin) * layout_.rows.tileSize * stride +
                       (columns.begin - layout_.storedColumns(band).begin) * tileDepth;
  return {reinterpret_cast<std::int8_t*>(bands_[index].get()) + offset,
          (columns.size() - 1) * tileDepth + padded(layout_.columns.elements(only(columns.end - 1)).size()),
          stride,
          planeBytes(layout_, band),
          scales(rows).view.data,
          &moduli_[index]};
}

Calibrate ResidueMatrix::calibration(Range rows, const double* finished, const double* pivots) const {
  const Range elements = layout_.rows.elements(rows);
  return {{std::span(squaredNorms_).subspan(elements.begin, elements.size()), finished, pivots, &tolerance_},
          hostScales(rows).view.data,
          &moduli_[rows.begin / layout_.bandHeight]};
}

std::int32_t* ResidueMatrix::sums(Range rows) const {
  return reinterpret_cast<std::int32_t*>(sums_.get()) + rows.begin * sumsPerTile(layout_);
}

}  // namespace gpscope
