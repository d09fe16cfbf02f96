// How quickly the window responds, on the offscreen platform. It prints a line for each figure.
// With the argument `long`, it works on a million rows instead.

#include <fmt/core.h>

#include <QApplication>

#include "core/statistics.hpp"
#include "data/generators.hpp"
#include "tests/ui/driver.hpp"
#include "ui/figures/timeline_figures.hpp"
#include "ui/plot/chart.hpp"

namespace gpscope::test {
namespace {

constexpr int kRepeats = 30;
constexpr auto kKernel = "matern52(variance=1, length=0.1)";

void report(std::string_view what, const std::vector<double>& seconds) {
  fmt::print("{:<52} median {:7.1f} ms, worst {:7.1f} ms, of {}\n", what, 1e3 * median(seconds),
             1e3 * std::ranges::max(seconds), seconds.size());
}

std::vector<double> timeEach(int count, const std::function<void(int)>& work) {
  std::vector<double> seconds;
  for (int i = 0; i < count; ++i) {
    const Stopwatch stopwatch;
    work(i);
    seconds.push_back(stopwatch.seconds());
  }
  return seconds;
}

Table sineTable(Index rows) {
  Random random(kDefaultSeed);
  Table table = sampleFunction("sine", rows, {}, random);
  addNoise(table, 0.1, random);
  return table;
}

ui::Launch denseLaunch(Index rows) {
  ui::Launch launch = launchOf(sineTable(rows), kKernel, "0.01");
  launch.run.solver = SolverKind::dense;
  return launch;
}

void launch() {
  report("Window made to first result, on the sample", timeEach(1, [](int) { Driver().settle(); }));
}

void slider() {
  const Driver window(denseLaunch(1000));
  window.settle();
  report("Slider to redrawn bands, 1,000 rows, dense", timeEach(kRepeats, [&](int i) {
           window.slide("noise slider", 0.4 + 0.01 * i);
           window.settle();
         }));
}

/// Adds the time between successive turns of the event loop.
void watchTurns(const Driver& window, std::vector<double>& turns, const std::function<bool()>& isOver) {
  Stopwatch turn;
  window.waitUntil([&] {
    turns.push_back(std::exchange(turn, {}).seconds());
    return isOver();
  });
}

void largeFit() {
  const Driver window(denseLaunch(20'000));
  std::vector<double> turns;
  std::vector<double> cancels;
  window.waitUntil([&] { return window.session().isBusy(); });
  for (const auto& [button, seconds] :
       {std::pair("", 0.5), {"Update", 2}, {"Update", 8}, {"Fit", 3}, {"Fit", 15}}) {
    if (*button != '\0') window.click(button);
    const Stopwatch running;
    watchTurns(window, turns, [&, limit = seconds] { return running.seconds() > limit; });
    if (!window.session().isBusy()) break;
    const Stopwatch cancelling;
    window.click("Cancel");
    window.settle();
    cancels.push_back(cancelling.seconds());
  }
  report("A turn of the event loop, fitting 20,000 rows", turns);
  if (!cancels.empty()) report("Cancel to idle, fitting 20,000 rows", cancels);
}

void otherRuns() {
  Random random(kDefaultSeed);
  const Driver window;
  window.settle();
  std::vector<double> turns;
  const auto during = [&](const std::function<void()>& action) {
    turns.push_back(timeEach(1, [&](int) { action(); }).front());
    watchTurns(window, turns, [&] {
      return !window.files().isBusy() && !window.session().isBusy() && !window.lab().isBusy();
    });
  };
  during([&] { window.files().open(launchOf(sampleFunction("friedman", 3000, {}, random))); });
  for (const char* mode : {"Profiler", "Map"}) during([&] { window.choose("Mode", mode); });
  for (const char* page : {"Diagnostics", "History", "Timeline"}) during([&] { window.trigger(page); });
  during([&] { window.click("Fit"); });
  during([&] { window.trigger("Compare"); });
  during([&] { window.click("Run on both"); });
  during([&] { window.trigger("Hardware"); });
  during([&] { window.click("Measure"); });
  report("A turn, optimising and on every page, 3,000 rows", turns);
}

void longSeries() {
  const Driver window;
  window.settle();
  std::vector<double> turns;
  const auto time = [&](std::string_view what, int count, const std::function<void(int)>& action) {
    report(fmt::format("{}, 1,000,000 rows", what), timeEach(count, [&](int i) {
             turns.push_back(timeEach(1, [&](int) { action(i); }).front());
             watchTurns(window, turns,
                        [&] { return !window.files().isBusy() && !window.session().isBusy(); });
           }));
    fmt::print("  worst turn {:.0f} ms\n", 1e3 * std::ranges::max(std::exchange(turns, {})));
  };
  const ui::Launch launch = launchOf(sineTable(1'000'000));
  time("Opening and optimising", 1, [&](int) { window.files().open(launch); });
  time("Slider to redrawn bands", 10, [&](int i) { window.slide("noise slider", 0.7 + 0.01 * i); });
  time("Zoom to redrawn bands", 10, [&](int) { window.scrollPlot(0.5, 2); });
  time("A readout", 10, [&](int i) { window.readoutAt(0.5, 0.01 * i); });
  for (const char* page : {"Diagnostics", "History", "Timeline", "Plot"})
    time(page, 1, [&](int) { window.trigger(page); });
  time("Optimising rbf", 1, [&](int) { window.type("Kernel", "rbf"); });
}

void closing() {
  std::optional<Driver> window(denseLaunch(20'000));
  window->waitUntil([&] { return window->session().progress() > 0.1; });
  report("Closing, while fitting 20,000 rows", timeEach(1, [&](int) { window.reset(); }));
}

void reportFrames(std::string_view what, QWidget& widget, QSize size) {
  widget.resize(size);
  widget.show();
  QApplication::processEvents();
  report(what, timeEach(kRepeats, [&](int) { widget.grab(); }));
}

void frames() {
  const Driver window(sineTable(100), kKernel, "0.01");
  ui::Figure figure = window.figure();
  const Table table = sineTable(100'000);
  figure.layers.front() = {ui::Mark::points, ui::Ink::data, "Data", table.columns[0].values,
                           table.columns[1].values};
  ui::Chart chart;
  chart.setFigure(std::move(figure));
  reportFrames("A frame of the plot, 100,000 points and both bands", chart, {850, 420});

  constexpr int kLanes = 16;
  const auto monitor = std::make_shared<Monitor>(Tracing::on);
  for (int i = 0; i < 200'000; ++i) {
    monitor->record(
        {{static_cast<TaskKind>(i % kTaskKindCount)}, 0, 0, i % kLanes, 1e-5 * i, 1e-5 * (i + kLanes)});
  }
  ui::TraceLog log;
  log.follow(monitor);
  monitor->beginRun({"cpu", kLanes}, nullptr);
  log.collect();
  chart.resize(850, 260);
  const ui::Track track = ui::Track::of(log);
  report("A frame of the timeline, 200,000 tasks", timeEach(kRepeats, [&](int) {
           chart.setFigure(ui::timelineFigure({&track, 1}, {}, 640, ui::LaneLabels::withIdleShare));
           chart.grab();
         }));
}

}  // namespace
}  // namespace gpscope::test

int main(int argc, char** argv) {
  using namespace gpscope::test;
  if (argc > 1 && argv[1] == std::string_view("long")) {
    longSeries();
  } else {
    for (const auto measure : {launch, slider, frames, otherRuns, largeFit, closing}) measure();
  }
}
