#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/relocation.hpp"

namespace gpscope {

class Monitor;

using TaskId = std::int32_t;

/// Data that is tracked tile by tile. Its address is its identity.
struct TileGrid {
  Index rows = 1;
  Index columns = 1;
};

/// A rectangle of tiles.
struct Region {
  const TileGrid* grid = nullptr;
  Range rows{0, 1};
  Range columns{0, 1};
};

/// Which lanes of its device a task takes.
enum class Route : std::uint8_t { compute, inbound, outbound };

struct Task {
  Operation operation;
  Index row = 0;  ///< of the first tile that it writes, for the trace
  Index column = 0;
  bool urgent = false;  ///< small, and with much waiting for it
  Index height = 1;     ///< the tiles that it writes, from that one down
  int member = 0;       ///< of the team
  Route route = Route::compute;
  std::optional<Batch> batch{};
  std::vector<TaskId> predecessors{};
};

/// Turns a serial list of tasks into a graph: any order that respects the edges gives the serial result.
class TaskGraph {
 public:
  /// `monitor` may be null. It must outlive the last call of add().
  explicit TaskGraph(const Monitor* monitor = nullptr) : monitor_(monitor) {}

  /// The task follows every earlier one that writes what it touches, or reads what it writes. Throws
  /// Cancelled once the monitor is cancelled, and ComputeError if the graph outgrows the available memory.
  void add(Task task, std::span<const Region> written, std::span<const Region> read);
  void add(Task task, std::initializer_list<Region> written, std::initializer_list<Region> read) {
    add(std::move(task), std::span(written), std::span(read));
  }

  /// Every task comes after its predecessors.
  std::vector<Task> finish() && { return std::move(tasks_); }

 private:
  struct Reader {
    TaskId task = 0;
    Range columns;
  };

  struct Tile {
    TaskId lastWriter = -1;
    bool readSinceWritten = false;
  };

  /// Of one block row. It holds only the stretch of tiles that tasks have touched.
  struct History {
    std::span<Tile> tilesAt(Range columns);

    Index first = 0;
    std::vector<Tile> tiles;
    std::vector<Reader> readers;
  };

  void requireMemoryToGrow() const;
  std::span<History> historiesOf(const Region& region);
  void collectWriters(const Region& region, std::vector<TaskId>& conflicts);
  void collectReaders(const Region& region, std::vector<TaskId>& conflicts);
  std::vector<TaskId> withoutImplied(const std::vector<TaskId>& conflicts);

  const Monitor* monitor_;
  std::vector<Task> tasks_;
  std::unordered_map<const TileGrid*, std::vector<History>> histories_;
  std::vector<TaskId> impliedFor_;  // for each task, the latest task known to follow it already
};

}  // namespace gpscope
