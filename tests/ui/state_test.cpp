#include <future>

#include "data/dates.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "ui/plot/geometry.hpp"
#include "ui/plot/ticks.hpp"
#include "ui/state/worker.hpp"
#include "ui/timeline/analysis.hpp"
#include "ui/timeline/trace_log.hpp"

namespace gpscope::test {
namespace {

using Texts = std::vector<std::string>;

/// Stands in for the window's event loop.
class Mailbox {
 public:
  ui::Post post() {
    return [this](ui::Callback callback) {
      const std::scoped_lock lock(mutex_);
      callbacks_.push_back(std::move(callback));
      arrived_.notify_one();
    };
  }

  void runNext() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [this] { return !callbacks_.empty(); });
    const ui::Callback callback = std::move(callbacks_.front());
    callbacks_.pop_front();
    lock.unlock();
    callback();
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<ui::Callback> callbacks_;
};

Texts labelsOf(const ui::Axis& axis, int most) {
  Texts labels;
  for (const ui::Tick& tick : ui::ticksOf(axis, most)) labels.push_back(tick.label);
  return labels;
}

ui::Axis dateAxis(const char* from, const char* to) {
  return {"", {*daysOf(from), *daysOf(to)}, ColumnType::date};
}

TraceEvent task(TaskKind kind, int lane, double start, double end) {
  return {{kind}, 0, 0, lane, start, end};
}

TEST_CASE("An interrupted job still delivers, and an abandoned one does not") {
  Mailbox mailbox;
  ui::Worker worker(mailbox.post());
  Texts heard;
  std::promise<void> started;
  worker.submit(
      [&](Monitor& monitor, const ui::Post& deliver) {
        started.set_value();
        while (!monitor.cancelled()) std::this_thread::yield();
        deliver([&] { heard.emplace_back("old"); });
      },
      {});
  started.get_future().wait();
  const bool abandons = GENERATE(true, false);
  abandons ? worker.abandon() : worker.interrupt();
  worker.submit([](Monitor&, const ui::Post&) { throw std::runtime_error("no"); },
                [&](const std::exception_ptr& failure) { heard.emplace_back(failure ? "failed" : "done"); });
  while (worker.busy()) mailbox.runNext();
  CHECK(heard == (abandons ? Texts{"failed"} : Texts{"old", "failed"}));
}

TEST_CASE("A worker finishes its queue before it goes, so that no save is lost") {
  Mailbox mailbox;
  int done = 0;
  {
    ui::Worker worker(mailbox.post());
    for (int i = 0; i < 50; ++i) worker.submit([&](Monitor&, const ui::Post&) { ++done; }, {});
  }
  CHECK(done == 50);
}

TEST_CASE("Ticks are round, and tell their values apart") {
  CHECK(labelsOf({"", {-0.25, 0.45}}, 4) == Texts{"-0.2", "0.0", "0.2", "0.4"});
  CHECK(labelsOf({"", {1.7e9, 1.7e9 + 25}}, 3) == Texts{"1700000000", "1700000010", "1700000020"});
  CHECK(labelsOf({"", {1e-9, 3.2e-9}}, 3) == Texts{"1e-09", "2e-09", "3e-09"});
}

TEST_CASE("Date ticks follow the calendar") {
  CHECK(labelsOf(dateAxis("1958-03", "2001-12"), 5) == Texts{"1960", "1970", "1980", "1990", "2000"});
  CHECK(labelsOf(dateAxis("2024-01-15", "2024-04-02"), 4) == Texts{"2024-02", "2024-03", "2024-04"});
  CHECK(ui::ticksOf(dateAxis("2024-01-15", "2024-04-02"), 4)[1].value == daysOf("2024-03-01"));
  CHECK(labelsOf(dateAxis("2024-02-28T17:00", "2024-02-29T07:00"), 3) ==
        Texts{"2024-02-28 18:00", "2024-02-29", "06:00"});
}

TEST_CASE("The timeline gives each column the kind that fills most of it") {
  const auto monitor = std::make_shared<Monitor>(Tracing::on);
  ui::TraceLog log;
  log.follow(monitor);
  monitor->beginRun({"gpu:0", 2, true}, nullptr);
  log.focus(10);
  monitor->record(task(TaskKind::reduce, 0, 8, 9));  // before the focus
  monitor->record(task(TaskKind::factor, 0, 10, 11.3));
  monitor->record(task(TaskKind::solve, 0, 11.3, 12));
  monitor->record(task(TaskKind::update, 1, 12, 13));
  log.collect();
  using Kinds = std::vector<std::optional<TaskKind>>;
  CHECK(ui::kindsByColumn(log.events(), 2, log.span(), 3) ==
        Kinds{TaskKind::factor, TaskKind::solve, {}, {}, {}, TaskKind::update});
  CHECK(log.events()[ui::taskAt(log.events(), 0, 11.5, 0.5).value()].cost.kind == TaskKind::solve);
  CHECK_FALSE(ui::taskAt(log.events(), 1, 10.5, 0.5));
  CHECK(log.lanes().noun() == "stream");
}

TEST_CASE("The timeline keeps the newest tasks, in bounded memory") {
  const auto monitor = std::make_shared<Monitor>(Tracing::on);
  ui::TraceLog log;
  log.follow(monitor);
  monitor->beginRun({"cpu", 1}, nullptr);
  constexpr int kCount = ui::TraceLog::kMostEvents + 1;
  for (int i = 0; i < kCount; ++i) monitor->record(task(TaskKind::update, 0, i, i + 1));
  log.collect();
  CHECK(std::ssize(log.events()) <= ui::TraceLog::kMostEvents);
  CHECK(log.span() == ui::Limits{static_cast<double>(kCount - std::ssize(log.events())), kCount});
}

TEST_CASE("The critical path is the longest chain, and not the one that ended last") {
  // 0 and 1 lead to 2, and 1 also to 3, which started late.
  std::vector<Task> graph(4);
  graph[2].predecessors = {0, 1};
  graph[3].predecessors = {1};
  std::vector events{task(TaskKind::factor, 0, 0, 3), task(TaskKind::solve, 1, 0, 1),
                     task(TaskKind::update, 0, 3, 5), task(TaskKind::update, 1, 7, 8)};
  for (TaskId id = 0; TraceEvent& event : events) {
    event.id = id++;
    event.graph = graph.data();
  }
  CHECK(ui::criticalPath(events) == std::vector<Index>{0, 2});
  CHECK(ui::neighboursOf(events, 1).after == std::vector<Index>{2, 3});
  CHECK(ui::neighboursOf(events, 2).before == std::vector<Index>{0, 1});
  CHECK(ui::idleShares(events, 2, {0, 8}) == std::vector{0.375, 0.75});
  CHECK(ui::profileOf(events)[static_cast<int>(TaskKind::update)].seconds == 3);
}

TEST_CASE("Lines and bands are cut where they leave the plot") {
  const std::vector<double> x{-0.5, 0.5, 1};
  const std::vector<double> y{-1, 2, 0};
  const std::vector<ui::Polyline> stretches = ui::clippedLine({}, x, y);
  REQUIRE(stretches.size() == 2);
  CHECK(stretches[0].front() == ui::Point{0, 0.5});
  CHECK(stretches[1] == ui::Polyline{{0.75, 1}, {1, 0}});
  const ui::Polyline edge = ui::clippedEdge({}, x, y);
  REQUIRE(edge.size() == 5);
  CHECK_THAT(edge[1].x, WithinAbs(1.0 / 6, 1e-12));
  CHECK(edge[2] == ui::Point{0.5, 1});
}

TEST_CASE("View settings that make no sense fall back to the defaults") {
  const Project project{.table = {}, .view = {{"from", "5"}, {"to", "1"}, {"axis", "?"}, {"page", "maps"}}};
  CHECK(ui::toDocument(project).view == ui::ViewSettings{});
}

}  // namespace
}  // namespace gpscope::test
