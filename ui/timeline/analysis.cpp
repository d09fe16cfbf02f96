#include "ui/timeline/analysis.hpp"

#include <map>

namespace gpscope::ui {
namespace {

using KindShares = std::array<float, kTaskKindCount>;

void addTask(std::span<KindShares> columns, double left, double right, TaskKind kind) {
  constexpr double kNarrowestWithGap = 4;
  constexpr double kNarrowest = 1e-3;  // so that an instant still shows
  const auto count = static_cast<double>(columns.size());
  if (right < 0 || left > count) return;
  if (right - left >= kNarrowestWithGap) right = std::floor(right) - 1;
  const Index first = std::min(static_cast<Index>(std::max(left, 0.0)), std::ssize(columns) - 1);
  const Index end = std::max(static_cast<Index>(std::ceil(std::min(right, count))), first + 1);
  for (Index column = first; column < end; ++column) {
    const auto edge = static_cast<double>(column);
    const double share = std::min(right, edge + 1) - std::max(left, edge);
    columns[column][static_cast<std::size_t>(kind)] += static_cast<float>(std::max(share, kNarrowest));
  }
}

std::optional<TaskKind> largestOf(const KindShares& shares) {
  const auto* largest = std::ranges::max_element(shares);
  return *largest > 0 ? std::optional(static_cast<TaskKind>(largest - shares.begin())) : std::nullopt;
}

std::span<const TaskId> predecessorsOf(const TraceEvent& event) {
  return event.graph != nullptr ? std::span(event.graph[event.id].predecessors) : std::span<const TaskId>();
}

/// `places` has each task's event, or -1. A task's predecessors all have smaller ids.
void addLongestChain(Events events, std::span<const Index> places, std::vector<Index>& path) {
  std::vector<double> chain(places.size(), -1);
  std::vector<Index> previous(places.size(), -1);
  for (std::size_t id = 0; id < places.size(); ++id) {
    if (places[id] < 0) continue;
    const TraceEvent& event = events[places[id]];
    double longest = 0;
    for (const TaskId before : predecessorsOf(event)) {
      if (chain[before] < longest) continue;
      longest = chain[before];
      previous[id] = before;
    }
    chain[id] = longest + event.end - event.start;
  }
  for (Index id = std::ranges::max_element(chain) - chain.begin(); id >= 0; id = previous[id])
    path.push_back(places[id]);
}

/// The last run to have begun by then, of those that factor; or else the first of them.
std::optional<int> factoringRunAt(Events events, double seconds) {
  std::map<int, Limits> spans;
  std::map<int, bool> factors;
  for (const TraceEvent& event : events) {
    spans[event.run].include(event.start);
    if (event.cost.kind == TaskKind::factor) factors[event.run] = true;
  }
  std::optional<int> chosen;
  for (const auto& [run, unused] : factors) {
    if (!chosen || spans[run].low <= seconds) chosen = run;
  }
  return chosen;
}

}  // namespace

std::optional<Index> taskAt(Events events, int lane, double seconds, double tolerance) {
  std::optional<Index> nearest;
  for (Index i = 0; i < std::ssize(events); ++i) {
    const double distance = std::max(events[i].start - seconds, seconds - events[i].end);
    if (events[i].lane != lane || distance > tolerance) continue;
    nearest = i;
    tolerance = distance;
  }
  return nearest;
}

std::vector<std::optional<TaskKind>> kindsByColumn(Events events, int lanes, Limits range, int columns) {
  const auto width = static_cast<std::size_t>(columns);
  std::vector<KindShares> shares(width * lanes);
  const double scale = range.width() > 0 ? columns / range.width() : 0;
  for (const TraceEvent& event : events) {
    addTask(std::span(shares).subspan(width * event.lane, width), (event.start - range.low) * scale,
            (event.end - range.low) * scale, event.cost.kind);
  }
  std::vector<std::optional<TaskKind>> kinds(shares.size());
  std::ranges::transform(shares, kinds.begin(), largestOf);
  return kinds;
}

std::vector<double> idleShares(Events events, int lanes, Limits span) {
  std::vector<double> shares(lanes, 1);
  for (const TraceEvent& event : events) shares[event.lane] -= (event.end - event.start) / span.width();
  return shares;
}

Neighbours neighboursOf(Events events, Index task) {
  const TraceEvent& chosen = events[task];
  Neighbours neighbours;
  for (Index i = 0; i < std::ssize(events); ++i) {
    if (events[i].run != chosen.run) continue;
    if (std::ranges::contains(predecessorsOf(chosen), events[i].id)) neighbours.before.push_back(i);
    if (std::ranges::contains(predecessorsOf(events[i]), chosen.id)) neighbours.after.push_back(i);
  }
  return neighbours;
}

std::vector<Index> criticalPath(Events events) {
  std::map<int, std::vector<Index>> runs;
  for (Index i = 0; i < std::ssize(events); ++i) {
    std::vector<Index>& places = runs[events[i].run];
    if (events[i].id >= std::ssize(places)) places.resize(events[i].id + 1, -1);
    places[events[i].id] = i;
  }
  std::vector<Index> path;
  for (const auto& [run, places] : runs) addLongestChain(events, places, path);
  std::ranges::sort(path, {}, [&](Index i) { return events[i].start; });
  return path;
}

std::array<KindProfile, kTaskKindCount> profileOf(Events events) {
  std::array<KindProfile, kTaskKindCount> profile{};
  for (const TraceEvent& event : events) {
    KindProfile& kind = profile.at(static_cast<std::size_t>(event.cost.kind));
    kind = {kind.calls + 1, kind.seconds + event.end - event.start, kind.flops + event.cost.flops,
            kind.bytes + event.cost.bytes};
  }
  return profile;
}

TileMap tilesAt(Events events, double seconds) {
  constexpr Index kMostCellsAlongSide = 96;
  const std::optional<int> run = factoringRunAt(events, seconds);
  TileMap map;
  for (const TraceEvent& event : events) {
    if (event.run == run && event.cost.kind == TaskKind::factor) map.side = std::max(map.side, event.row + 1);
  }
  map.step = std::max<Index>(1, divideRoundingUp(map.side, kMostCellsAlongSide));
  map.cells.resize(map.cellsAlongSide() * map.cellsAlongSide());
  map.isUsed.resize(map.cells.size());
  std::vector<double> starts(map.cells.size(), -1);
  for (const TraceEvent& event : events) {
    const TaskKind kind = event.cost.kind;
    if (event.run != run || kind == TaskKind::transfer || kind == TaskKind::reduce ||
        kind == TaskKind::convert)
      continue;
    const Index height = event.graph != nullptr ? event.graph[event.id].height : 1;
    for (Index row = std::max(event.row, event.column); row < std::min(event.row + height, map.side); ++row) {
      const Index place = row / map.step * map.cellsAlongSide() + event.column / map.step;
      map.isUsed[place] = true;
      if (event.start > seconds || event.start < starts[place]) continue;
      starts[place] = event.start;
      map.cells[place] = {kind, event.end > seconds};
    }
  }
  return map;
}

}  // namespace gpscope::ui
