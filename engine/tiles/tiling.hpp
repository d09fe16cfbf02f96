#pragma once

#include <optional>

#include "core/index.hpp"

namespace gpscope {

/// The number of tasks grows with the square of the tiles, and the work to order them with the cube.
constexpr Index kMostTiles = 1024;
/// Where most are left out.
constexpr Index kMostSparseTiles = 32 * kMostTiles;

/// A length cut into equal tiles, of which the last may be shorter.
struct Tiling {
  Index length = 0;
  Index tileSize = 1;

  static constexpr Tiling whole(Index length) { return {length, std::max<Index>(length, 1)}; }

  constexpr Index count() const { return divideRoundingUp(length, tileSize); }
  constexpr Range tiles() const { return {0, count()}; }
  constexpr Range elements(Range tiles) const {
    return {std::min(tiles.begin * tileSize, length), std::min(tiles.end * tileSize, length)};
  }
  constexpr bool operator==(const Tiling&) const = default;
};

/// The user's wish for the covariance matrix: at most one of the two.
struct TileChoice {
  std::optional<Index> count{};
  std::optional<Index> size{};

  bool operator==(const TileChoice&) const = default;
};

/// Throws InputError for a choice that is not positive or gives more than `mostTiles`.
Tiling chooseTiling(Index rows, const TileChoice& choice, Index preferredSize, Index mostTiles = kMostTiles);

}  // namespace gpscope
