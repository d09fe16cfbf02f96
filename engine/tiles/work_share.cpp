#include "tiles/work_share.hpp"

#include "runtime/flow_graph.hpp"
#include "tiles/task_list.hpp"

namespace gpscope {
namespace {

double productsPerSecond(Backend& backend, Index tileSize) {
  const TileMatrix matrix(backend, {{3 * tileSize, tileSize}, {2 * tileSize, tileSize}, Shape::full, 3});
  Workers workers(backend);
  Monitor monitor;
  TaskList filling({});
  filling.fillZero(matrix.whole());
  FlowGraph(std::move(filling).finish(), workers).run(monitor);
  TaskList tasks({});
  tasks.update(matrix.block({1, 3}, only(1)), matrix.block({1, 3}, only(0)), matrix.tile(0, 0));
  FlowGraph product(std::move(tasks).finish(), workers);
  return 1 / std::ranges::min(timeRuns({.fewest = 2}, [] {}, [&] { product.run(monitor); }));
}

}  // namespace

double measureHelperShare(const Team& team) {
  constexpr Index kManyRows = 1 << 15;
  const Index tileSize = team.lead().preferredTileSize(kManyRows);
  const double helper = productsPerSecond(*team.helper, tileSize);
  double all = helper;
  for (Backend* device : team.devices) all += productsPerSecond(*device, tileSize);
  return helper / all;
}

}  // namespace gpscope
