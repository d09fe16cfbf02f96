#include "runtime/flow_graph.hpp"

#include <array>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "backends/cpu/cpu_backend.hpp"
#include "core/random.hpp"
#include "runtime/trace.hpp"
#include "support/catch.hpp"

namespace gpscope::test {
namespace {

struct Access {
  Region written;
  std::array<Region, 2> read;
};

bool overlap(const Region& a, const Region& b) {
  const auto meet = [](Range x, Range y) { return x.begin < y.end && y.begin < x.end; };
  return a.grid == b.grid && meet(a.rows, b.rows) && meet(a.columns, b.columns);
}

bool conflict(const Access& a, const Access& b) {
  const auto disturbs = [](const Region& written, const Access& other) {
    return overlap(written, other.written) || overlap(written, other.read[0]) ||
           overlap(written, other.read[1]);
  };
  return disturbs(a.written, b) || disturbs(b.written, a);
}

class RandomTasks {
 public:
  RandomTasks(Index count, std::uint64_t seed) : random_(seed) {
    for (Index id = 0; id < count; ++id) accesses.push_back({region(), {region(), region()}});
  }

  /// Each task's operation carries its number.
  TaskGraph graph() const {
    TaskGraph graph;
    for (Index id = 0; const auto& [written, read] : accesses)
      graph.add({FillIdentity{{}, id++}}, {written}, {read[0], read[1]});
    return graph;
  }

  std::vector<Access> accesses;

 private:
  Region region() {
    const auto range = [&] {
      const Index begin = random_.below(6);
      return Range{begin, begin + 1 + random_.below(3)};
    };
    return {&grids_.at(random_.below(2)), range(), range()};
  }

  Random random_;
  std::array<TileGrid, 2> grids_{{{8, 8}, {8, 8}}};
};

/// Calls a function with each task's number, in place of any arithmetic.
class ScriptedBackend : public CpuBackend {
 public:
  ScriptedBackend(int threads, std::function<void(Index)> script)
      : CpuBackend({threads}), script_(std::move(script)) {}
  void execute(const Operation& operation, int /*lane*/) override {
    script_(std::get<FillIdentity>(operation).diagonalOffset);
  }

 private:
  std::function<void(Index)> script_;
};

}  // namespace

TEST_CASE("Every pair of conflicting tasks is ordered by a path, and every edge is a conflict") {
  constexpr Index kCount = 150;
  const RandomTasks random(kCount, GENERATE(range(1, 11)));
  const std::vector<Task> tasks = random.graph().finish();
  std::vector follows(kCount, std::vector<bool>(kCount));
  for (Index id = 0; id < kCount; ++id) {
    for (const TaskId parent : tasks[id].predecessors) {
      REQUIRE(conflict(random.accesses[id], random.accesses[parent]));
      follows[id][parent] = true;
      for (Index earlier = 0; earlier < parent; ++earlier)
        follows[id][earlier] = follows[id][earlier] || follows[parent][earlier];
    }
    for (Index earlier = 0; earlier < id; ++earlier) {
      if (conflict(random.accesses[id], random.accesses[earlier])) REQUIRE(follows[id][earlier]);
    }
  }
}

TEST_CASE("Conflicting tasks never run together or out of order, while others do run together") {
  constexpr Index kCount = 400;
  const RandomTasks random(kCount, GENERATE(1, 2, 3));
  std::atomic<Index> clock = 0;
  std::vector<Range> lifetimes(kCount);
  ScriptedBackend backend(8, [&](Index id) {
    lifetimes[id].begin = ++clock;
    std::this_thread::sleep_for(std::chrono::microseconds(100 + id % 7 * 50));
    lifetimes[id].end = ++clock;
  });
  Workers workers(backend);
  Monitor monitor;
  REQUIRE(FlowGraph(random.graph(), workers).run(monitor) == Outcome::done);

  CHECK(clock == 2 * kCount);
  CHECK(std::ranges::any_of(lifetimes, [](Range lifetime) { return lifetime.size() > 1; }));
  for (Index id = 0; id < kCount; ++id) {
    for (Index earlier = 0; earlier < id; ++earlier) {
      if (conflict(random.accesses[id], random.accesses[earlier]))
        REQUIRE(lifetimes[earlier].end < lifetimes[id].begin);
    }
  }
}

TEST_CASE("The critical path goes first") {
  const TileGrid grid{1, 4};
  TaskGraph graph;
  // Three lone tasks, then a chain of three.
  for (Index id = 0; id < 6; ++id)
    graph.add({FillIdentity{{}, id}}, {{&grid, only(0), only(std::min<Index>(id, 3))}}, {});
  std::vector<Index> order;
  ScriptedBackend backend(1, [&](Index id) { order.push_back(id); });
  Workers workers(backend);
  Monitor monitor;
  FlowGraph(std::move(graph), workers).run(monitor);
  REQUIRE(order.size() == 6);
  CHECK(order[0] == 3);
  CHECK(order[1] == 4);
}

TEST_CASE("No task starts after a cancellation or an exception, and the graph can run again") {
  const RandomTasks random(100, 1);
  Monitor cancelled;
  std::function<void()> atTenth;
  int started = 0;
  ScriptedBackend backend(1, [&](Index) {
    if (++started == 10) atTenth();
  });
  Workers workers(backend);
  FlowGraph graph(random.graph(), workers);
  SECTION("cancellation") {
    atTenth = [&] { cancelled.cancel(); };
    CHECK(graph.run(cancelled) == Outcome::cancelled);
  }
  SECTION("exception") {
    atTenth = [] { throw std::runtime_error("lost the device"); };
    CHECK_THROWS_WITH(graph.run(cancelled), "lost the device");
  }
  CHECK(started == 10);
  Monitor fresh;
  CHECK(graph.run(fresh) == Outcome::done);
  CHECK(started == 110);
}

TEST_CASE("A trace is exported as CSV and in Chrome's format") {
  const std::vector<TraceEvent> events{{{TaskKind::update, 2000, 48}, 3, 1, 2, 0.5, 0.75, {0}},
                                       {{TaskKind::factor, 9, 36}, 0, 0, 1, 0.125, 0.25}};
  CHECK(traceAsCsv(events) ==
        "kind,row,column,device,lane,start_s,end_s,flops,bytes\n"
        "factor,0,0,cpu,1,0.125000000,0.250000000,9,36\n"
        "update,3,1,gpu:0,2,0.500000000,0.750000000,2000,48\n");
  const auto entries = nlohmann::json::parse(traceAsJson(events))["traceEvents"];
  REQUIRE(entries.size() == 4);
  CHECK(entries[2]["args"]["name"] == "gpu:0");
  CHECK(entries[3]["pid"] == entries[2]["pid"]);
  CHECK(entries[3]["ts"] == 500'000);
  CHECK(entries[3]["dur"] == 250'000);
  CHECK(nlohmann::json::parse(traceAsJson({}))["traceEvents"].empty());
}

TEST_CASE("A cancellation stops the listing of tasks") {
  Monitor monitor;
  TaskGraph graph(&monitor);
  const TileGrid grid;
  graph.add({}, {Region{&grid}}, {});
  monitor.cancel();
  CHECK_THROWS_AS(graph.add({}, {Region{&grid}}, {}), Cancelled);
}

}  // namespace gpscope::test
