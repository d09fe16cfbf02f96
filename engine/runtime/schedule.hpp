#pragma once

#include <vector>

#include "runtime/task_graph.hpp"
#include "runtime/team.hpp"

namespace gpscope {

/// A task graph with what is known in advance of how it will run on one team.
struct Schedule {
  Schedule(TaskGraph graph, const Team& team);

  std::vector<Task> tasks;
  std::vector<Cost> costs;
  std::vector<double> seconds;  ///< estimated
  /// The tasks with the longest chain of work still behind them come first. It respects every edge.
  std::vector<TaskId> priorityOrder;
  Lanes lanes;
};

/// A stream for each of a member's tasks, if they are enqueued in priority order. A stream runs in order, so
/// a task goes where it is least likely to wait behind work that it does not depend on.
std::vector<int> assignStreams(const Schedule& schedule, int member, int streamCount);

}  // namespace gpscope
