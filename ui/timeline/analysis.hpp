#pragma once

#include <array>
#include <optional>

#include "runtime/trace.hpp"
#include "ui/state/limits.hpp"

// Questions about a trace. Tasks are named by their place among its events.

namespace gpscope::ui {

using Events = std::span<const TraceEvent>;

/// The task that a lane was running at that time, or else the nearest within `tolerance`.
std::optional<Index> taskAt(Events events, int lane, double seconds, double tolerance);

/// Cuts a range of time into columns, and gives the kind that fills most of each, lane after lane. A task
/// that is several columns long leaves its last one empty, to set it apart from the next.
std::vector<std::optional<TaskKind>> kindsByColumn(Events events, int lanes, Limits range, int columns);

/// For each lane, the share of `span` in which it ran nothing.
std::vector<double> idleShares(Events events, int lanes, Limits span);

struct Neighbours {
  std::vector<Index> before;  ///< what a task waited for
  std::vector<Index> after;   ///< what waited for it
};
Neighbours neighboursOf(Events events, Index task);

/// In each run of a graph, the chain of dependent tasks that took longest. No number of lanes could beat it.
std::vector<Index> criticalPath(Events events);

struct KindProfile {
  Index calls = 0;
  double seconds = 0;
  double flops = 0;
  double bytes = 0;
};
std::array<KindProfile, kTaskKindCount> profileOf(Events events);

struct TileState {
  TaskKind kind;  ///< of the last task to write it
  bool isRunning;
};

/// The covariance matrix at one moment. With very many tiles, a cell stands for a square of them.
struct TileMap {
  Index side = 0;                               ///< in tiles
  Index step = 1;                               ///< the tiles along a cell
  std::vector<std::optional<TileState>> cells;  ///< row after row
  std::vector<bool> isUsed;  ///< at any moment of that run; the others are left out as zero

  Index cellsAlongSide() const { return divideRoundingUp(side, step); }
};
TileMap tilesAt(Events events, double seconds);

}  // namespace gpscope::ui
