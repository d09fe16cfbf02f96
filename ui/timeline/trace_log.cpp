#include "ui/timeline/trace_log.hpp"

#include <utility>

namespace gpscope::ui {

void TraceLog::follow(std::shared_ptr<Monitor> monitor) {
  collect();
  monitor_ = std::move(monitor);
  since_ = 0;
}

void TraceLog::focus(double seconds) {
  since_ = seconds;
  if (!monitor_ || shownMonitor_ != monitor_) return collect();
  std::erase_if(events_, [&](const TraceEvent& event) { return event.start < since_; });
  lanes_ = monitor_->lanes();
  span_ = {};
  measure(events_);
  collect();
}

void TraceLog::collect() {
  if (!monitor_) return;
  std::vector<TraceEvent> fresh = monitor_->drain();
  std::erase_if(fresh, [&](const TraceEvent& event) { return event.start < since_; });
  if (fresh.empty()) return;
  if (std::exchange(shownMonitor_, monitor_) != monitor_) {
    events_.clear();
    lanes_ = monitor_->lanes();
    span_ = {};
  }
  // A job may go on to a larger team than it began with.
  if (Lanes latest = monitor_->lanes(); latest.count >= lanes_.count) lanes_ = std::move(latest);
  events_.append_range(fresh);
  measure(fresh);
  if (std::ssize(events_) <= kMostEvents) return;

  const auto firstKept = events_.end() - kMostEvents / 2;
  std::ranges::nth_element(events_, firstKept, {}, &TraceEvent::start);
  events_.erase(events_.begin(), firstKept);
  span_.low = events_.front().start;
}

void TraceLog::measure(std::span<const TraceEvent> events) {
  ++revision_;
  for (const TraceEvent& event : events) {
    span_.include(event.start);
    span_.include(event.end);
    lanes_.count = std::max(lanes_.count, event.lane + 1);
  }
}

}  // namespace gpscope::ui
