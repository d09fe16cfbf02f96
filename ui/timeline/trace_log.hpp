#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "runtime/monitor.hpp"
#include "ui/state/results.hpp"

namespace gpscope::ui {

/// The latest tasks of a job, in bounded memory.
class TraceLog {
 public:
  static constexpr Index kMostEvents = 500'000;

  /// Turns to another job. The old one's tasks stay until the first of the new come, so that nothing blinks.
  void follow(std::shared_ptr<Monitor> monitor);
  /// Forgets the tasks that began before `seconds`.
  void focus(double seconds);
  /// Takes in the tasks that have finished since the last call.
  void collect();

  std::span<const TraceEvent> events() const { return events_; }
  /// Enough for every event.
  const Lanes& lanes() const { return lanes_; }
  /// From the first start to the last end.
  Limits span() const { return span_; }
  /// Changes whenever the events do.
  std::uint64_t revision() const { return revision_; }
  /// Whether both show tasks of the same job.
  bool showsJobOf(const TraceLog& other) const { return shownMonitor_ == other.shownMonitor_; }

 private:
  void measure(std::span<const TraceEvent> events);

  std::shared_ptr<Monitor> monitor_;
  double since_ = 0;

  std::shared_ptr<Monitor> shownMonitor_;  // keeps the graphs that the events refer to
  std::uint64_t revision_ = 0;
  std::vector<TraceEvent> events_;
  Lanes lanes_;
  Limits span_;
};

}  // namespace gpscope::ui
