#pragma once

#include <atomic>
#include <functional>

#include "runtime/monitor.hpp"
#include "runtime/workers.hpp"

namespace gpscope {

/// Work on the CPU whose course depends on its own results, so that no graph can be drawn up in advance. Its
/// tasks are traced and cancelled like any others.
class HostRun {
 public:
  HostRun(Workers& workers, Monitor& monitor);

  int laneCount() const { return workers_.backend().laneCount(); }
  Monitor& monitor() const { return monitor_; }

  /// Calls `work` with 0 to count - 1, in parallel. It returns, or rethrows, once none is running.
  void forEach(Index count, const std::function<void(Index)>& work);

  // These are for `work` to call, and throw Cancelled. `row` places the task in the trace.
  void task(const Cost& cost, Index row, const std::function<void()>& body);
  void task(const Operation& operation, Index row);
  /// As one part of a task.
  void execute(const Operation& operation) const { workers_.backend().execute(operation, 0); }

 private:
  Workers& workers_;
  Monitor& monitor_;
  int run_;
  std::atomic<TaskId> nextId_ = 0;
};

}  // namespace gpscope
