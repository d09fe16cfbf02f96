#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "runtime/dispatcher.hpp"
#include "runtime/streams.hpp"

namespace gpscope {

/// Enqueues each task on a stream, behind marks that stand for its predecessors, without waiting for it.
/// The host waits only for the inputs of a task that it runs itself.
class StreamDispatcher : public Dispatcher {
 public:
  StreamDispatcher(const Schedule& schedule, const Team& team, int member);

  void begin(Monitor& monitor, int run) override;
  void dispatch(TaskId id, int worker) override;
  void poll(const std::function<void(TaskId)>& onEnd) override;
  bool isIdle() const override { return flightCount_ == 0; }
  double secondsInFlight() const override { return secondsInFlight_; }
  void finish() override;

 private:
  double computingSeconds(TaskId id) const;
  bool canRetire(TaskId id);
  void retire(TaskId id);
  /// When a task could begin, for the trace. A mark in front of each would say the same at twice the cost.
  double startOf(TaskId id) const;

  Streams& streams_;
  std::vector<int> laneOf_;
  std::vector<std::optional<Streams::Mark>> endOf_;  // while the task is in flight
  std::vector<std::deque<TaskId>> flights_;          // for each lane, the oldest first
  Index flightCount_ = 0;
  double secondsInFlight_ = 0;
  Streams::Mark origin_ = 0;  // ties the device's clock to the monitor's
  double originSeconds_ = 0;
  std::vector<double> secondsOf_;  // when each task was enqueued, and then when it ended
  std::vector<double> laneFreeAt_;
};

}  // namespace gpscope
