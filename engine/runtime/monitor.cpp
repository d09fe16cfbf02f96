#include "runtime/monitor.hpp"

#include <algorithm>

namespace gpscope {

void Monitor::plan(double flops) {
  doneFlops_ = 0;
  plannedFlops_ = flops;
}

void Monitor::setProgress(double share) {
  plannedFlops_ = 1;
  doneFlops_ = share;
}

double Monitor::progress() const {
  const double planned = plannedFlops_;
  return planned > 0 ? std::min(1.0, doneFlops_ / planned) : 0;
}

void Monitor::expect(double seconds) {
  plan(0);
  expectedAt_ = this->seconds();
  expectedSeconds_ = seconds;
}

// The two estimates of the whole, the expectation and elapsed / done, are weighted by 1 - done and done.
double Monitor::secondsLeft() const {
  const double expected = expectedSeconds_;
  const double undone = 1 - progress();
  return expected > 0 ? undone * (undone * expected + seconds() - expectedAt_) : 0;
}

Lanes Monitor::lanes() const {
  const std::scoped_lock lock(runsMutex_);
  return lanes_;
}

int Monitor::beginRun(Lanes lanes, std::shared_ptr<const void> graph) {
  const std::scoped_lock lock(runsMutex_);
  lanes_ = std::move(lanes);
  graphs_.insert(std::move(graph));
  return runs_++;
}

void Monitor::record(const TraceEvent& event) {
  EventBuffer& buffer = buffers_[event.lane % buffers_.size()];
  const std::scoped_lock lock(buffer.mutex);
  buffer.events.push_back(event);
}

std::vector<TraceEvent> Monitor::drain() {
  std::vector<TraceEvent> events;
  for (EventBuffer& buffer : buffers_) {
    const std::scoped_lock lock(buffer.mutex);
    events.append_range(buffer.events);
    buffer.events.clear();
  }
  return events;
}

}  // namespace gpscope
