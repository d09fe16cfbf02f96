#include "runtime/task_graph.hpp"

#include <utility>

#include "core/host_memory.hpp"
#include "core/text.hpp"
#include "runtime/monitor.hpp"

namespace gpscope {
namespace {

constexpr TaskId kNobody = -1;

bool overlap(Range a, Range b) { return a.begin < b.end && b.begin < a.end; }

}  // namespace

void TaskGraph::add(Task task, std::span<const Region> written, std::span<const Region> read) {
  if (monitor_ != nullptr && monitor_->cancelled()) throw Cancelled();
  requireMemoryToGrow();
  const auto id = static_cast<TaskId>(tasks_.size());
  std::vector<TaskId> conflicts;
  for (const Region& region : written) {
    collectWriters(region, conflicts);
    collectReaders(region, conflicts);
  }
  for (const Region& region : read) collectWriters(region, conflicts);
  task.predecessors = withoutImplied(conflicts);
  tasks_.push_back(std::move(task));
  impliedFor_.push_back(kNobody);

  for (const Region& region : read) {
    for (History& row : historiesOf(region)) {
      row.readers.push_back({id, region.columns});
      for (Tile& tile : row.tilesAt(region.columns)) tile.readSinceWritten = true;
    }
  }
  for (const Region& region : written) {
    const auto isOutdated = [columns = region.columns](const Reader& reader) {
      return reader.columns.begin >= columns.begin && reader.columns.end <= columns.end;
    };
    for (History& row : historiesOf(region)) {
      const std::span tiles = row.tilesAt(region.columns);
      // Whatever must follow those readers will follow this task.
      if (std::ranges::any_of(tiles, &Tile::readSinceWritten)) std::erase_if(row.readers, isOutdated);
      std::ranges::fill(tiles, Tile{id});
    }
  }
}

// Beside the list itself, which may have to double, each task will need a flow-graph node with its edges.
void TaskGraph::requireMemoryToGrow() const {
  constexpr std::size_t kTasksBetweenChecks = 1 << 16;
  constexpr std::size_t kNodeBytes = 512;
  if (tasks_.empty() || tasks_.size() % kTasksBetweenChecks != 0) return;
  requireHostMemory(static_cast<double>(tasks_.size() * (2 * sizeof(Task) + kNodeBytes)),
                    "With this many tiles, a graph of over " + countOf(std::ssize(tasks_), "task"));
}

std::span<TaskGraph::Tile> TaskGraph::History::tilesAt(Range columns) {
  if (tiles.empty()) first = columns.begin;
  if (columns.begin < first)
    tiles.insert(tiles.begin(), std::exchange(first, columns.begin) - columns.begin, {});
  if (columns.end - first > std::ssize(tiles)) tiles.resize(columns.end - first);
  return std::span(tiles).subspan(columns.begin - first, columns.size());
}

std::span<TaskGraph::History> TaskGraph::historiesOf(const Region& region) {
  std::vector<History>& rows = histories_[region.grid];
  rows.resize(region.grid->rows);
  return std::span(rows).subspan(region.rows.begin, region.rows.size());
}

void TaskGraph::collectWriters(const Region& region, std::vector<TaskId>& conflicts) {
  for (History& row : historiesOf(region)) {
    for (const Tile& tile : row.tilesAt(region.columns)) {
      if (tile.lastWriter != kNobody) conflicts.push_back(tile.lastWriter);
    }
  }
}

void TaskGraph::collectReaders(const Region& region, std::vector<TaskId>& conflicts) {
  for (History& row : historiesOf(region)) {
    if (std::ranges::none_of(row.tilesAt(region.columns), &Tile::readSinceWritten)) continue;
    for (const Reader& reader : row.readers) {
      if (overlap(reader.columns, region.columns)) conflicts.push_back(reader.task);
    }
  }
}

// A product along k tiles conflicts with 2k tasks, nearly all of them ancestors of the last two.
// Looking two generations back finds those, and keeps the number of edges proportional to the tasks.
std::vector<TaskId> TaskGraph::withoutImplied(const std::vector<TaskId>& conflicts) {
  const auto id = static_cast<TaskId>(tasks_.size());
  for (const TaskId conflict : conflicts) {
    for (const TaskId parent : tasks_[conflict].predecessors) {
      impliedFor_[parent] = id;
      for (const TaskId grandparent : tasks_[parent].predecessors) impliedFor_[grandparent] = id;
    }
  }
  std::vector<TaskId> needed;
  for (const TaskId conflict : conflicts) {
    if (impliedFor_[conflict] != id) needed.push_back(conflict);
    impliedFor_[conflict] = id;
  }
  return needed;
}

}  // namespace gpscope
