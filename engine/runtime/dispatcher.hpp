#pragma once

#include <atomic>
#include <memory>

#include "runtime/monitor.hpp"
#include "runtime/schedule.hpp"

namespace gpscope {

/// Hands one member's tasks to its back end as they become ready, and reports them when they end.
class Dispatcher {
 public:
  Dispatcher(const Schedule& schedule, const Team& team, int member)
      : schedule_(schedule), backend_(team[member]), firstLane_(team.firstLane(member)) {}
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;
  virtual ~Dispatcher() = default;

  /// `run` is the monitor's number for it.
  virtual void begin(Monitor& monitor, int run);
  /// On return, the task's successors on the same member may be dispatched.
  virtual void dispatch(TaskId id, int worker) = 0;
  /// Reports the tasks that have ended since the last call, and calls `onEnd` with each.
  virtual void poll(const std::function<void(TaskId)>& /*onEnd*/) {}
  virtual bool isIdle() const { return true; }
  /// The computation that has been dispatched and not yet reported, as estimated.
  virtual double secondsInFlight() const { return 0; }
  /// Once it is idle for good.
  virtual void finish() {}

  /// Whether a tile has failed to factor, so that further tasks are pointless.
  bool brokeDown() const { return brokeDown_; }

 protected:
  const Schedule& schedule() const { return schedule_; }
  Backend& backend() const { return backend_; }
  Monitor& monitor() const { return *monitor_; }
  void execute(TaskId id, int lane);
  void report(TaskId id, int lane, double start, double end);

 private:
  const Schedule& schedule_;
  Backend& backend_;
  int firstLane_;
  Monitor* monitor_ = nullptr;
  int run_ = 0;
  std::atomic<bool> brokeDown_ = false;
};

/// Runs each task on the worker thread that dispatches it.
class ThreadDispatcher : public Dispatcher {
 public:
  using Dispatcher::Dispatcher;
  void dispatch(TaskId id, int worker) override;
};

}  // namespace gpscope
