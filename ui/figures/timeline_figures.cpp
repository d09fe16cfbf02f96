#include "ui/figures/timeline_figures.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace gpscope::ui {
namespace {

constexpr double kHalfHeight = 0.43;

std::vector<Layer> layerForEachKind(Ink ink) {
  std::vector<Layer> layers;
  for (int kind = 0; kind < kTaskKindCount; ++kind) {
    layers.emplace_back(Layer{Mark::boxes, ink, std::string(nameOf(static_cast<TaskKind>(kind)))}).hue = kind;
  }
  return layers;
}

void addLane(Figure& figure, std::span<const std::optional<TaskKind>> kinds, double y) {
  const auto edgeOf = [&](auto column) {
    return figure.x.limits.at(static_cast<double>(column - kinds.begin()) /
                              static_cast<double>(kinds.size()));
  };
  for (auto first = kinds.begin(); first != kinds.end();) {
    const auto end =
        std::find_if(first, kinds.end(), [&](const std::optional<TaskKind>& kind) { return kind != *first; });
    if (*first)
      figure.layers[static_cast<std::size_t>(**first)].add({edgeOf(first), edgeOf(end)},
                                                           {y - kHalfHeight, y + kHalfHeight});
    first = end;
  }
}

double heightOf(const Track& track, Index task) { return track.lanes.count - 1 - track.events[task].lane; }

Limits timeOf(const Track& track, Index task) {
  return {track.events[task].start - track.span.low, track.events[task].end - track.span.low};
}

void link(Layer& layer, const Track& track, Index from, Index to) {
  layer.add({timeOf(track, from).high, timeOf(track, to).low}, {heightOf(track, from), heightOf(track, to)});
}

}  // namespace

Figure timelineFigure(std::span<const Track> tracks, std::optional<Limits> range, int columns,
                      LaneLabels labels) {
  Figure figure{"Timeline", {.limits = {0, 0}, .isDuration = true, .hasGrid = false}, {.hasGrid = false}};
  int laneCount = 0;
  for (const Track& track : tracks) {
    figure.x.limits.include(track.span.width());
    laneCount += track.lanes.count;
  }
  if (!figure.x.limits.isDrawable()) return {.name = figure.name};
  figure.x.limits = range.value_or(figure.x.limits);
  figure.y.limits = {-0.5, laneCount - 0.5};
  figure.y.categories.resize(laneCount);
  figure.layers = layerForEachKind(Ink::task);
  for (const auto& [events, lanes, span] : tracks) {
    const auto kinds = kindsByColumn(
        events, lanes.count, {span.low + figure.x.limits.low, span.low + figure.x.limits.high}, columns);
    const std::vector<double> idle = idleShares(events, lanes.count, span);
    for (int lane = 0; lane < lanes.count; ++lane) {
      addLane(figure, std::span(kinds).subspan(static_cast<std::size_t>(lane) * columns, columns),
              --laneCount);
      figure.y.categories[laneCount] = (tracks.size() > 1 && lanes.names.empty() ? lanes.device + " " : "") +
                                       lanes.nameOf(lane) +
                                       (labels == LaneLabels::withIdleShare
                                            ? fmt::format(", {:.0f}% idle", 100 * std::max(0.0, idle[lane]))
                                            : "");
    }
  }
  std::erase_if(figure.layers, [](const Layer& layer) { return layer.x.empty(); });
  return figure;
}

void addCriticalPath(Figure& figure, const Track& track, std::span<const Index> path) {
  Layer& layer = figure.layers.emplace_back(Layer{Mark::segments, Ink::emphasis, "critical path"});
  for (std::size_t i = 0; i < path.size(); ++i) {
    layer.add(timeOf(track, path[i]), {heightOf(track, path[i]), heightOf(track, path[i])});
    if (i > 0 && track.events[path[i - 1]].run == track.events[path[i]].run)
      link(layer, track, path[i - 1], path[i]);
  }
}

void addDependencies(Figure& figure, const Track& track, Index task) {
  const auto [before, after] = neighboursOf(track.events, task);
  Layer outlines{Mark::boxes, Ink::emphasis, ""};
  Layer links{Mark::segments, Ink::emphasis, "dependencies"};
  const auto outline = [&](Index each, double half) {
    outlines.add(timeOf(track, each), {heightOf(track, each) - half, heightOf(track, each) + half});
  };
  outline(task, kHalfHeight);
  for (const Index each : before) link(links, track, each, task);
  for (const Index each : after) link(links, track, task, each);
  for (const auto* others : {&before, &after}) {
    for (const Index each : *others) outline(each, kHalfHeight / 3);
  }
  figure.layers.insert(figure.layers.end(), {outlines, links});
}

std::optional<Index> taskUnder(const Figure& figure, const Track& track, double x, double y) {
  constexpr double kReach = 2e-3;
  return taskAt(track.events, track.lanes.count - 1 - static_cast<int>(std::lround(y)), track.span.low + x,
                kReach * figure.x.limits.width());
}

std::string describeTask(const Track& track, std::optional<Index> task) {
  if (!task) return {};
  const TraceEvent& event = track.events[*task];
  const double seconds = event.end - event.start;
  const std::string work = event.cost.flops > 0 && seconds > 0
                               ? fmt::format("{:.1f} GFLOP/s", event.cost.flops / seconds / 1e9)
                               : formatBytes(event.cost.bytes);
  return fmt::format("{}, tile ({}, {})\n{}{}\n{}, {}", nameOf(event.cost.kind), event.row, event.column,
                     track.lanes.names.empty() ? event.device.name() + ", " : "",
                     track.lanes.nameOf(event.lane), formatDuration(seconds), work);
}

Figure tileFigure(const TileMap& map) {
  const auto side = static_cast<double>(map.side);
  Figure figure{.name = "Tile matrix",
                .x = {.title = "tile column", .limits = {-0.5, side - 0.5}, .hasGrid = false},
                .y = {},
                .hasLegend = false};
  if (map.side == 0) return figure;
  for (Index i = 0; i < map.side; ++i) figure.x.categories.push_back(std::to_string(i));
  figure.y = figure.x;
  figure.y.title = "tile row";
  std::ranges::reverse(figure.y.categories);
  figure.layers = layerForEachKind(Ink::finishedTask);
  std::ranges::move(layerForEachKind(Ink::task), std::back_inserter(figure.layers));
  const Index step = map.step;
  const double reach = static_cast<double>(step) - (map.side > 32 ? 0.5 : 0.55);
  Layer zeros{Mark::boxes, Ink::zeroTile, "zero, and left out"};
  for (Index row = 0; row < map.side; row += step) {
    for (Index column = 0; column <= row; column += step) {
      const Index cell = row / step * map.cellsAlongSide() + column / step;
      const std::optional<TileState>& tile = map.cells[cell];
      const auto [x, y] = std::pair(static_cast<double>(column), side - 1 - static_cast<double>(row));
      if (!map.isUsed[cell] && map.isUsed.back()) zeros.add({x - 0.5, x + reach}, {y - reach, y + 0.5});
      if (tile)
        figure.layers[static_cast<int>(tile->kind) + (tile->isRunning ? kTaskKindCount : 0)].add(
            {x - 0.5, x + reach}, {y - reach, y + 0.5});
    }
  }
  if (zeros.x.empty()) return figure;
  figure.x.title = "tile column; grey tiles are zero, and left out";
  figure.layers.push_back(std::move(zeros));
  return figure;
}

}  // namespace gpscope::ui
