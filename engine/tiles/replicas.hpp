#pragma once

#include <deque>
#include <map>

#include "tiles/slots.hpp"
#include "tiles/tile_matrix.hpp"

namespace gpscope {

/// Builds a graph whose tasks find their operands on their own device. Where a band lives elsewhere, the task
/// works on a replica, and transfers are added that keep replica and home in step, tile by tile. A graph
/// starts and ends with everything at home, so it can run again.
class Replicas {
 public:
  /// Replicas of small matrices take no slot: their memory is added to `keptForGraph`.
  Replicas(const Team& team, const Slots& slots, std::vector<Buffer>& keptForGraph, const Monitor& monitor);

  /// The task is written for the homes, and has its member.
  void add(Task task, const Region& written, std::span<const Region> read);
  /// Until the next call, bands that are written give up their slots last.
  void beginGroup() { ++group_; }
  TaskGraph finish() &&;

 private:
  enum class State : std::uint8_t { stale, clean, dirty };

  struct Replica {
    State& state(Index row, Index column);
    /// Some of the home's tiles, as the graph knows them here.
    Region regionOf(const Region& tiles) const;
    /// Those in that state, as stretches of a column.
    std::vector<Region> find(const Region& tiles, State wanted);
    void set(const Region& tiles, State to);

    Region home;
    int member;
    Relocation relocation;
    TileGrid grid;
    std::vector<State> states;
    const Replica* formerTenant;  ///< of its slot, until a task has been made to wait for that
    Index lastUse = 0;
    Index writtenInGroup = -1;
  };

  /// A matrix, a band and a member.
  using Key = std::tuple<const TileGrid*, Index, int>;

  bool isAtHome(const Region& tiles, int member) const;
  /// Null if the member works at home.
  Replica* replicaFor(const Region& tiles, int member);
  Replica& settle(const Region& band, int member);
  Index vacateSlot(int member);
  std::vector<Replica*> replicasOf(const Region& tiles) const;

  void bringUpToDate(const Region& tiles, Replica* replica);
  void writeBack(Replica& replica, const Region& tiles);
  void transfer(Replica& replica, const Region& tiles, Route route);
  void addWriter(Task task, const Region& written, Replica* replica, std::span<const Region> read);

  const Team& team_;
  const Slots& slots_;
  std::vector<Buffer>& keptForGraph_;
  TaskGraph graph_;
  std::deque<Replica> all_;  // the evicted too, since the graph knows a grid by its address
  std::map<Key, Replica*> present_;
  std::vector<std::vector<Replica*>> tenants_;  // for each device and slot
  Index clock_ = 0;
  Index group_ = 0;
};

/// The number of the band that the tiles are in.
inline Index bandOf(const Region& tiles) {
  return tiles.rows.begin / TileMatrix::of(tiles).layout().bandHeight;
}

}  // namespace gpscope
