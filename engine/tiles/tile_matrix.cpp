#include "tiles/tile_matrix.hpp"

namespace gpscope {
namespace {

constexpr Index kCacheLine = 8;  // in doubles

}  // namespace

Range TileLayout::storedColumns(Range tileRows) const {
  if (shape == Shape::full) return columns.tiles();
  if (shape == Shape::upper) return {tileRows.begin, columns.count()};
  return {firstColumns.empty() ? 0 : firstColumns[tileRows.begin / bandHeight],
          shape == Shape::lower ? tileRows.end : storedRows(tileRows.end - 1).end};
}

Range TileLayout::storedRows(Index tileColumn) const {
  if (shape == Shape::full) return rows.tiles();
  if (shape == Shape::upper) return {0, tileColumn + 1};
  if (firstColumns.empty()) return {tileColumn, rows.count()};
  return {tileColumn,
          band(std::ranges::upper_bound(firstColumns, tileColumn) - firstColumns.begin() - 1).end};
}

Index TileLayout::stride(Range band) const {
  const Index height = rows.elements(band).size();
  if (height < kCacheLine) return height;
  // Columns a power of two apart would all compete for the same few cache sets.
  const Index aligned = roundUp(height, kCacheLine);
  return aligned % 128 == 0 && bandHeight == 1 ? aligned + kCacheLine : aligned;
}

Index TileLayout::valuesIn(Range band) const {
  return roundUp(stride(band) * columns.elements(storedColumns(band)).size(), 4 * kCacheLine);
}

Index TileLayout::largestBand() const {
  Index largest = 0;
  for (const Range band : bands(rows.tiles())) largest = std::max(largest, valuesIn(band));
  return largest;
}

Index TileLayout::storedValues() const {
  Index count = 0;
  for (const Range band : bands(rows.tiles())) count += valuesIn(band);
  return count;
}

TileMatrix::TileMatrix(Backend& backend, const TileLayout& layout, Memory memory)
    : TileMatrix(std::array{&backend}, layout, memory, false) {}

TileMatrix::TileMatrix(const Team& team, const TileLayout& layout, Residence residence)
    : TileMatrix(std::span(team.devices).first(residence == Residence::cyclic ? team.deviceCount() : 1),
                 layout, residence == Residence::host ? Memory::shared : Memory::device, true) {}

TileMatrix::TileMatrix(std::span<Backend* const> homes, const TileLayout& layout, Memory memory, bool isLarge)
    : TileGrid{layout.rows.count(), layout.columns.count()},
      layout_(layout),
      isLarge_(isLarge),
      isOnHost_(memory == Memory::shared) {
  const std::vector<Range> bands = layout.bands(layout.rows.tiles());
  bands_.resize(bands.size());
  for (std::size_t home = 0; home < homes.size(); ++home) {
    Index values = 0;
    for (std::size_t i = home; i < bands.size(); i += homes.size()) values += layout.valuesIn(bands[i]);
    double* next = buffers_.emplace_back(homes[home]->allocate(values, memory)).get();
    for (std::size_t i = home; i < bands.size(); i += homes.size()) {
      bands_[i] = {next, layout.rows.elements(bands[i]).size(),
                   layout.columns.elements(layout.storedColumns(bands[i])).size(), layout.stride(bands[i])};
      next += layout.valuesIn(bands[i]);
    }
  }
}

Block TileMatrix::block(Range tileRows, Range tileColumns) const {
  const Index band = tileRows.begin / layout_.bandHeight;
  const Range top = only(band * layout_.bandHeight);
  const auto relative = [](const Tiling& tiling, Range tiles, Range origin) {
    const Range elements = tiling.elements(tiles);
    const Index offset = tiling.elements(origin).begin;
    return Range{elements.begin - offset, elements.end - offset};
  };
  const View view = bands_[band].block(relative(layout_.rows, tileRows, top),
                                       relative(layout_.columns, tileColumns, layout_.storedColumns(top)));
  return {view, {this, tileRows, tileColumns}, layout_.firstRow + tileRows.begin};
}

}  // namespace gpscope
