#include "runtime/stream_dispatcher.hpp"

#include <algorithm>
#include <thread>
#include <utility>

namespace gpscope {

StreamDispatcher::StreamDispatcher(const Schedule& schedule, const Team& team, int member)
    : Dispatcher(schedule, team, member),
      streams_(*backend().streams()),
      laneOf_(assignStreams(schedule, member, backend().laneCount())) {}

void StreamDispatcher::begin(Monitor& monitor, int run) {
  Dispatcher::begin(monitor, run);
  endOf_.assign(schedule().tasks.size(), std::nullopt);
  flights_.assign(backend().laneCount() + Streams::kTransferLanes, {});
  flightCount_ = 0;
  secondsInFlight_ = 0;
  if (!monitor.tracing()) return;
  origin_ = streams_.mark(0, true);
  while (!streams_.reached(origin_)) std::this_thread::yield();
  originSeconds_ = monitor.seconds();
  secondsOf_.resize(schedule().tasks.size());
  laneFreeAt_.assign(flights_.size(), originSeconds_);
}

void StreamDispatcher::dispatch(TaskId id, int /*worker*/) {
  const Task& task = schedule().tasks[id];
  const int lane = laneOf_[id];
  const bool runsOnHost = std::holds_alternative<Calibrate>(task.operation);
  for (const TaskId before : task.predecessors) {
    while (runsOnHost && endOf_[before]) poll([](TaskId) {});  // only a card on its own has such tasks
    const auto& end = endOf_[before];
    if (end && laneOf_[before] != lane) streams_.waitFor(*end, lane);
  }
  const bool timed = monitor().tracing();
  if (timed) secondsOf_[id] = monitor().seconds();
  execute(id, lane);
  endOf_[id] = streams_.mark(lane, timed);
  flights_[lane].push_back(id);
  ++flightCount_;
  secondsInFlight_ += computingSeconds(id);
}

void StreamDispatcher::finish() {
  if (monitor().tracing()) streams_.release(origin_);
}

void StreamDispatcher::poll(const std::function<void(TaskId)>& onEnd) {
  for (std::deque<TaskId>& lane : flights_) {
    while (!lane.empty() && canRetire(lane.front())) {
      retire(lane.front());
      onEnd(lane.front());
      lane.pop_front();
    }
  }
}

double StreamDispatcher::computingSeconds(TaskId id) const {
  return schedule().tasks[id].route == Route::compute ? schedule().seconds[id] : 0;
}

bool StreamDispatcher::canRetire(TaskId id) {
  const auto isInFlight = [this](TaskId before) { return endOf_[before].has_value(); };
  return std::ranges::none_of(schedule().tasks[id].predecessors, isInFlight) &&
         streams_.reached(endOf_[id].value());
}

void StreamDispatcher::retire(TaskId id) {
  const Streams::Mark mark = std::exchange(endOf_[id], std::nullopt).value();
  const int lane = laneOf_[id];
  double start = 0;
  double end = 0;
  if (monitor().tracing()) {
    end = std::max(laneFreeAt_[lane], originSeconds_ + streams_.secondsBetween(origin_, mark));
    start = std::min(startOf(id), end);
    secondsOf_[id] = laneFreeAt_[lane] = end;
  }
  report(id, lane, start, end);
  streams_.release(mark);
  --flightCount_;
  secondsInFlight_ -= computingSeconds(id);
}

double StreamDispatcher::startOf(TaskId id) const {
  double start = std::max(secondsOf_[id], laneFreeAt_[laneOf_[id]]);
  for (const TaskId before : schedule().tasks[id].predecessors) start = std::max(start, secondsOf_[before]);
  return start;
}

}  // namespace gpscope
