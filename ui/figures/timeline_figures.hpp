#pragma once

#include "ui/plot/figure.hpp"
#include "ui/timeline/analysis.hpp"
#include "ui/timeline/trace_log.hpp"

namespace gpscope::ui {

/// One device's tasks.
struct Track {
  Events events;
  Lanes lanes;
  Limits span;  ///< its start is time 0 of a figure

  static Track of(const TraceLog& log) { return {log.events(), log.lanes(), log.span()}; }
};

enum class LaneLabels { plain, withIdleShare };

/// A row for each lane, the first at the top, with the tasks coloured by kind. It resolves `columns` steps of
/// time.
Figure timelineFigure(std::span<const Track> tracks, std::optional<Limits> range, int columns,
                      LaneLabels labels = LaneLabels::plain);

// These are for the timeline of a single track.

void addCriticalPath(Figure& figure, const Track& track, std::span<const Index> path);
/// Outlines a task, with lines from what it waited for and to what waited for it.
void addDependencies(Figure& figure, const Track& track, Index task);
std::optional<Index> taskUnder(const Figure& figure, const Track& track, double x, double y);
/// Nothing, for no task.
std::string describeTask(const Track& track, std::optional<Index> task);

Figure tileFigure(const TileMap& map);

}  // namespace gpscope::ui
