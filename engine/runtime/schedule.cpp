#include "runtime/schedule.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

namespace gpscope {
namespace {

std::vector<TaskId> byCriticalPath(const std::vector<Task>& tasks, const std::vector<double>& seconds) {
  std::vector<double> remaining(tasks.size());
  for (Index id = std::ssize(tasks) - 1; id >= 0; --id) {
    remaining[id] += seconds[id];
    for (const TaskId before : tasks[id].predecessors) {
      remaining[before] = std::max(remaining[before], remaining[id]);
    }
  }
  std::vector<TaskId> order(tasks.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater(), [&](TaskId id) { return remaining[id]; });
  return order;
}

/// Of the streams that are free by `ready`, the last to become so; failing that, the first to be free.
int bestStream(std::span<const double> freeAt, Range candidates, double ready) {
  const auto rank = [&](Index stream) { return std::pair(std::max(freeAt[stream], ready), -freeAt[stream]); };
  Index best = candidates.begin;
  for (Index stream = best + 1; stream < candidates.end; ++stream) {
    if (rank(stream) < rank(best)) best = stream;
  }
  return static_cast<int>(best);
}

}  // namespace

Schedule::Schedule(TaskGraph graph, const Team& team) : tasks(std::move(graph).finish()) {
  constexpr double kLinkBytesPerSecond = 25e9;
  bool hasTransfers = false;
  for (const Task& task : tasks) {
    Cost& cost = costs.emplace_back(costOf(task.operation));
    const auto repeats = static_cast<double>(task.batch.value_or(Batch()).count);
    cost = {cost.kind, repeats * cost.flops, repeats * cost.bytes};
    const bool isTransfer = task.route != Route::compute;
    seconds.push_back(isTransfer ? cost.bytes / kLinkBytesPerSecond
                                 : team[task.member].estimateSeconds(cost));
    hasTransfers = hasTransfers || isTransfer;
  }
  priorityOrder = byCriticalPath(tasks, seconds);
  lanes = team.lanes(hasTransfers);
}

std::vector<int> assignStreams(const Schedule& schedule, int member, int streamCount) {
  const Range urgentStreams{0, std::max(1, streamCount / 2)};
  const Range bulkStreams{streamCount / 2, streamCount};
  std::vector<int> streams(schedule.tasks.size());
  std::vector<double> endsAt(schedule.tasks.size());
  std::vector<double> freeAt(streamCount);
  for (const TaskId id : schedule.priorityOrder) {
    const Task& task = schedule.tasks[id];
    double ready = 0;
    for (const TaskId before : task.predecessors) ready = std::max(ready, endsAt[before]);
    if (task.member != member || task.route != Route::compute) {
      streams[id] = streamCount + (task.route == Route::outbound ? 1 : 0);
      endsAt[id] = ready + schedule.seconds[id];
      continue;
    }
    const int stream = bestStream(freeAt, task.urgent ? urgentStreams : bulkStreams, ready);
    streams[id] = stream;
    endsAt[id] = freeAt[stream] = std::max(ready, freeAt[stream]) + schedule.seconds[id];
  }
  return streams;
}

}  // namespace gpscope
