#include "runtime/flow_graph.hpp"

#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/task_arena.h>

#include <chrono>
#include <deque>
#include <exception>
#include <map>
#include <thread>

#include "runtime/stream_dispatcher.hpp"

namespace gpscope {
namespace {

/// With more on a device, a cancellation would be slow to take effect.
constexpr double kMostSecondsInFlight = 0.05;
constexpr double kWorthSleeping = 0.02;

std::unique_ptr<Dispatcher> makeDispatcher(const Schedule& schedule, const Team& team, int member) {
  if (team[member].streams() != nullptr) return std::make_unique<StreamDispatcher>(schedule, team, member);
  return std::make_unique<ThreadDispatcher>(schedule, team, member);
}

/// Transfers have lanes of their own, and go as early as they can.
std::vector<tbb::flow::node_priority_t> prioritiesOf(const Schedule& schedule) {
  const auto count = static_cast<TaskId>(schedule.tasks.size());
  std::vector<tbb::flow::node_priority_t> priorities(count);
  for (TaskId place = 0; place < count; ++place) {
    const TaskId id = schedule.priorityOrder[place];
    priorities[id] = schedule.tasks[id].route == Route::compute ? count - place : 2 * count - id;
  }
  return priorities;
}

}  // namespace

/// Built and run inside the workers' arena, since a TBB graph attaches to the arena that creates it.
///
/// A node releases its successors on the same device once it is dispatched. Those on another device wait for
/// a second node, which fires when the task has ended.
class FlowGraph::Nodes {
 public:
  Nodes(TaskGraph graph, const Team& team)
      : schedule_(std::make_shared<Schedule>(std::move(graph), team)), team_(team) {
    for (int member = 0; member < team.size(); ++member)
      dispatchers_.push_back(makeDispatcher(*schedule_, team, member));
    for (const auto priority : prioritiesOf(*schedule_)) addNode(priority);
  }

  Outcome run(Monitor& monitor) {
    monitor_ = &monitor;
    stopped_ = false;
    const int run = monitor.tracing() ? monitor.beginRun(schedule_->lanes, schedule_) : 0;
    for (const auto& dispatcher : dispatchers_) guarded([&] { dispatcher->begin(monitor, run); });
    start_.try_put({});
    do {
      graph_.wait_for_all();
    } while (awaitRelease());
    if (stopped_ && !ends_.empty()) graph_.reset();
    for (const auto& dispatcher : dispatchers_) {
      if (!failure_) guarded([&] { dispatcher->finish(); });
    }
    if (failure_) rethrowFailure();
    if (std::ranges::any_of(dispatchers_, &Dispatcher::brokeDown)) return Outcome::notPositiveDefinite;
    return stopped_ ? Outcome::cancelled : Outcome::done;
  }

 private:
  using Message = tbb::flow::continue_msg;
  using Node = tbb::flow::continue_node<Message>;
  using Signal = tbb::flow::broadcast_node<Message>;

  void addNode(tbb::flow::node_priority_t priority) {
    const auto id = static_cast<TaskId>(nodes_.size());
    const Task& task = schedule_->tasks[id];
    Node& node = nodes_.emplace_back(graph_, [this, id](Message) { execute(id); }, priority);
    if (task.predecessors.empty()) tbb::flow::make_edge(start_, node);
    for (const TaskId before : task.predecessors) {
      if (schedule_->tasks[before].member == task.member) {
        tbb::flow::make_edge(nodes_[before], node);
      } else {
        tbb::flow::make_edge(ends_.try_emplace(before, graph_).first->second, node);
      }
    }
  }

  // After a stop the remaining nodes fire empty, which takes microseconds.
  void execute(TaskId id) {
    if (monitor_->cancelled() || std::ranges::any_of(dispatchers_, &Dispatcher::brokeDown)) stopped_ = true;
    if (stopped_) return;
    const Task& task = schedule_->tasks[id];
    Dispatcher& dispatcher = *dispatchers_[task.member];
    guarded([&] {
      while (task.route == Route::compute && dispatcher.secondsInFlight() > kMostSecondsInFlight) poll();
      dispatcher.dispatch(id, tbb::this_task_arena::current_thread_index());
    });
  }

  /// Returns true once the end of a task has released others, or false once nothing is running.
  bool awaitRelease() {
    hasReleased_ = false;
    guarded([this] {
      while (!failure_ && !hasReleased_ && !std::ranges::all_of(dispatchers_, &Dispatcher::isIdle)) poll();
    });
    return hasReleased_;
  }

  void poll() {
    const auto isBusy = [](const auto& each) { return each->secondsInFlight() > kWorthSleeping; };
    if (std::ranges::all_of(dispatchers_, isBusy)) std::this_thread::sleep_for(std::chrono::microseconds(20));
    for (const auto& dispatcher : dispatchers_) {
      dispatcher->poll([this](TaskId id) {
        if (const auto end = ends_.find(id); end != ends_.end()) hasReleased_ = end->second.try_put({});
      });
    }
  }

  template <class Work>
  void guarded(Work work) {
    try {
      work();
    } catch (...) {
      stopped_ = true;
      const std::scoped_lock lock(failureMutex_);
      if (!failure_) failure_ = std::current_exception();
    }
  }

  [[noreturn]] void rethrowFailure() {
    for (int member = 0; member < team_.size(); ++member) {
      if (Streams* streams = team_[member].streams()) streams->settle();
    }
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  std::shared_ptr<const Schedule> schedule_;
  const Team& team_;
  std::vector<std::unique_ptr<Dispatcher>> dispatchers_;
  tbb::flow::graph graph_;
  Signal start_{graph_};
  std::deque<Node> nodes_;
  std::map<TaskId, Signal> ends_;

  Monitor* monitor_ = nullptr;
  std::atomic<bool> stopped_ = false;
  bool hasReleased_ = false;
  std::mutex failureMutex_;
  std::exception_ptr failure_;
};

FlowGraph::FlowGraph(TaskGraph graph, Workers& workers) : workers_(workers) {
  workers_.enter([&] { nodes_ = std::make_unique<Nodes>(std::move(graph), workers_.team()); });
}

FlowGraph::~FlowGraph() = default;

Outcome FlowGraph::run(Monitor& monitor) {
  Outcome outcome{};
  workers_.enter([&] { outcome = nodes_->run(monitor); });
  return outcome;
}

}  // namespace gpscope
