#include "tiles/tiling.hpp"

#include <fmt/core.h>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gpscope {

Tiling chooseTiling(Index rows, const TileChoice& choice, Index preferredSize, Index mostTiles) {
  if (choice.count.value_or(1) < 1 || choice.size.value_or(1) < 1) {
    throw InputError("The number of tiles and their size must be at least 1.");
  }
  const Index smallestSize = divideRoundingUp(rows, mostTiles);
  const Index size = choice.count ? divideRoundingUp(rows, std::min(*choice.count, rows))
                                  : choice.size.value_or(std::max(preferredSize, smallestSize));
  if (size < smallestSize) {
    throw InputError(fmt::format("The limit is {} along a side, so {} need a tile size of at least {}.",
                                 countOf(mostTiles, "tile"), countOf(rows, "row"), smallestSize));
  }
  return {rows, std::min(size, rows)};
}

}  // namespace gpscope
