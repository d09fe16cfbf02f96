#pragma once

#include "tiles/replicas.hpp"

namespace gpscope {

/// Takes the algorithms' tasks for a team, or for matrices that live in host memory, and decides in which
/// order and on which member they run.
class Placer {
 public:
  Placer(const Team& team, Residence residence, const Slots& slots, std::vector<Buffer>& keptForGraph,
         const Monitor& monitor)
      : team_(team), residence_(residence), slots_(slots), replicas_(team, slots, keptForGraph, monitor) {}

  void add(Task task, const Region& written, std::span<const Region> read);
  /// See TaskList::byRows().
  void beginPass() { isInPass_ = true; }
  void endPass(Index matrices);
  TaskGraph finish() && { return std::move(replicas_).finish(); }

 private:
  struct Listed {
    Task task;
    Region written;
    std::vector<Region> read;
    Index band = 0;  ///< that it chiefly works on
  };

  void place(Listed& listed);
  bool goesToHelper(const Listed& listed);

  const Team& team_;
  Residence residence_;
  const Slots& slots_;
  Replicas replicas_;
  std::vector<Listed> pass_;
  bool isInPass_ = false;
  double flopsOwedToHelper_ = 0;
};

}  // namespace gpscope
