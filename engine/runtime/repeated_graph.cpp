#include "runtime/repeated_graph.hpp"

#include <thread>

#include "core/stopwatch.hpp"
#include "runtime/streams.hpp"

namespace gpscope {
namespace {

std::vector<Operation> operationsOf(TaskGraph graph) {
  std::vector<Operation> operations;
  for (const Task& task : std::move(graph).finish()) operations.push_back(task.operation);
  return operations;
}

}  // namespace

RepeatedGraph::RepeatedGraph(TaskGraph graph, Workers& workers)
    : backend_(workers.backend()), operations_(operationsOf(graph)), flow_(std::move(graph), workers) {}

Outcome RepeatedGraph::run(Monitor& monitor) {
  constexpr double kShortSeconds = 0.05;
  if (Streams* streams = backend_.streams(); streams != nullptr && isShort_ && !monitor.tracing()) {
    if (monitor.cancelled()) return Outcome::cancelled;
    replay(*streams);
    return Outcome::done;
  }
  const Stopwatch stopwatch;
  const Outcome outcome = flow_.run(monitor);
  isShort_ = outcome == Outcome::done && stopwatch.seconds() < kShortSeconds;
  return outcome;
}

void RepeatedGraph::replay(Streams& streams) try {
  const auto enqueue = [this] {
    for (const Operation& operation : operations_) backend_.execute(operation, 0);
  };
  recording_ ? recording_() : enqueue();
  if (!recording_) recording_ = streams.record(0, enqueue);
  const Streams::Mark end = streams.mark(0, false);
  while (!streams.reached(end)) std::this_thread::yield();
  streams.release(end);
} catch (...) {
  streams.settle();
  throw;
}

}  // namespace gpscope
