#include <set>

#include "tests/ui/examples.hpp"

namespace gpscope::test {
namespace {

using Activity = ui::Session::Activity;

/// Starts an optimisation that is far too long to finish, and waits until its curve has moved.
void startLongFit(const Driver& window) {
  window.choose("Optimiser", "Adam");
  window.type("Steps", "100000");
  window.type("Rate", "0.001");
  const Values before = window.layer("Mean").y;
  window.click("Fit");
  window.waitUntil([&] { return window.isShown("Loss") && window.layer("Mean").y != before; });
}

TEST_CASE("A typed value or a slider changes the model, and nothing else") {
  const Driver window(waveTable(), "rbf(variance=1.23456789, length=0.1)", kNoise);
  window.type("noise", "2.5e-3");
  window.settle();
  CHECK(Expected(waveTable(), "rbf(variance=1.23456789, length=0.1)", 2.5e-3).errorOf(window.layer("Mean")) <
        1e-9);

  for (const double share : evenlySpaced(0.2, 0.6, 30)) window.slide("rbf.length slider", share);
  window.settle();
  const Model& model = window.session().model();
  CHECK(model.kernel.terms[0].variance.value == 1.23456789);
  CHECK(Expected(waveTable(), toString(model.kernel), 2.5e-3).errorOf(window.layer("Mean")) < 1e-9);
  CHECK_THAT(window.text("Kernel"), mentions(window.text("rbf.length")));
}

TEST_CASE("A slider is logarithmic") {
  const Driver window(waveTable(), kKernel, kNoise);
  const auto valueAt = [&](double share) {
    window.slide("noise slider", share);
    return numberIn(window.text("noise"));
  };
  CHECK_THAT(valueAt(0.5), WithinRel(std::sqrt(valueAt(0.1) * valueAt(0.9)), 1e-3));
}

TEST_CASE("A slider that never rests still gets results") {
  const Driver window(waveTable(300), kKernel, kNoise);
  std::set<std::shared_ptr<const ui::Curve>> curves;
  int moves = 0;
  window.waitUntil([&] {
    window.slide("noise slider", ++moves % 500 / 1000.0 + 0.4);
    curves.insert(window.session().results().curve);
    return curves.size() > 3;
  });
  CHECK(window.session().isBusy());
}

TEST_CASE("An impossible value is refused beside its box") {
  const Driver window(waveTable(), kKernel, kNoise);
  const auto [text, complaint] = GENERATE(table<std::string, std::string>(
      {{"-1", "must be positive"}, {"0", "must be positive"}, {"<b>x</b>", "\"<b>x</b>\" is not a number"}}));
  window.type("rbf.length", text);
  window.settle();
  CHECK_THAT(window.text("rbf.length error"), mentions(complaint));
  CHECK(Expected(waveTable()).errorOf(window.layer("Mean")) < 1e-9);
  window.type("rbf.length", "1e-30");
  CHECK_FALSE(window.isShown("rbf.length error"));
}

TEST_CASE("A kernel with a fault is explained in place, and the model stays") {
  const Driver window(waveTable(), kKernel, kNoise);
  window.type("Kernel", "rbf + wiggly");
  CHECK_THAT(window.text("Kernel error"), mentions("position 7"));
  CHECK(window.cursorPosition("Kernel") == 6);
  window.type("Kernel", "rbf(on=depth)");
  window.click("Fit");
  window.settle();
  CHECK_THAT(window.text("Kernel error"), mentions("\"depth\", which is not an input"));
  CHECK(Expected(waveTable()).errorOf(window.layer("Mean")) < 1e-9);
}

TEST_CASE("A kernel's error disappears with the text that caused it") {
  const Driver window(waveTable(), kKernel, kNoise);
  window.type("Kernel", "rbf + wiggly");
  REQUIRE(window.isShown("Kernel error"));
  if (GENERATE(true, false)) {
    window.startTyping("Kernel", "rbf");
  } else {
    window.type("noise", "0.02");
    window.settle();
    CHECK(window.text("Kernel") == "rbf(variance=1, length=0.1)");
  }
  CHECK_FALSE(window.isShown("Kernel error"));
}

TEST_CASE("A typed kernel is taken as it is if complete, with the digits that were not shown") {
  const Driver window(waveTable(), "rbf(variance=1, length=fixed(0.123456789))", kNoise);
  window.type("Kernel", window.text("Kernel") + " + constant(variance=2)");
  window.settle();
  const Expected expected(waveTable(), "rbf(variance=1, length=0.123456789) + constant(variance=2)");
  CHECK(expected.errorOf(window.layer("Mean")) < 1e-9);
}

TEST_CASE("A preset, or a kernel with values left out, is fitted") {
  const Driver window(waveTable(), "rbf(variance=1, length=50)", kNoise);
  const std::string preset =
      GENERATE("", "Default (Matérn 5/2)", "Smooth", "Rough", "Trend + season + irregular");
  preset.empty() ? window.type("Kernel", "rq") : window.choose("Preset", preset);
  window.settle();
  CHECK(waveError(window) < 0.1);
  CHECK(window.text("Preset") == preset);
}

TEST_CASE("Fit reaches an optimum, and leaves locked values alone") {
  const Driver window(waveTable(), "rbf(variance=3, length=50)", "0.5");
  window.click("rbf.variance lock");
  window.click("Fit");
  window.settle();
  CHECK_THAT(window.text("Kernel"), mentions("variance=fixed(3)"));
  const Model& model = window.session().model();
  const Values gradient =
      Expected(waveTable(), toString(model.kernel), *model.noise.value).reference.gradient();
  CHECK_THAT(gradient[1] * numberIn(window.text("rbf.length")), WithinAbs(0, 0.05));
  CHECK_THAT(gradient[2] * *model.noise.value, WithinAbs(0, 0.05));
  CHECK(waveError(window) < 0.08);
}

TEST_CASE("Adam takes the steps asked for, from the values shown") {
  const Driver window(waveTable(), kKernel, kNoise);
  window.choose("Optimiser", "Adam");
  window.type("Rate", "fast");
  CHECK(window.isShown("Rate error"));
  window.type("Rate", "0.05");
  window.type("Steps", "7");
  window.click("Fit");
  window.settle();
  const Values& losses = window.figure("Loss").layers[0].y;
  REQUIRE(losses.size() == 7);
  CHECK_THAT(losses[0], WithinAbs(-Expected(waveTable()).reference.logLikelihood() / 60, 1e-9));
}

TEST_CASE("An optimisation moves live, and ending it keeps the best so far") {
  const Driver window(waveTable(200), "rbf(variance=1, length=0.5)", "1");
  startLongFit(window);
  CHECK(window.text("noise") != "1");
  window.scrollPlot(0.5, 1);
  CHECK(window.session().activity() == Activity::optimising);

  SECTION("Stop") {
    REQUIRE(window.text("Fit") == "Stop");
    window.click("Fit");
  }
  SECTION("Cancel") {
    window.waitUntil([&] { return window.isShown("Progress"); });
    window.click("Cancel");
    window.settle();
    CHECK_THAT(window.text("Status"), mentions("Cancelled"));
    window.click("Update");
  }
  window.settle();
  const double leastLoss = std::ranges::min(window.figure("Loss").layers[0].y);
  CHECK_THAT(numberIn(window.text("Status")), WithinAbs(-200 * leastLoss, 1e-3));
  CHECK_THAT(window.text("Notes"), mentions("stopped"));
  CHECK(window.layer("Mean").x.back() == window.figure().x.limits.high);
}

TEST_CASE("A change ends a stale optimisation, whose results never arrive") {
  const Driver window(waveTable(200), "rbf(variance=1, length=0.5)", "fixed(0.01)");
  startLongFit(window);
  window.type("Kernel", kKernel);
  window.settle();
  CHECK(Expected(waveTable(200)).errorOf(window.layer("Mean")) < 1e-9);
}

TEST_CASE("Closing the window cancels the work in hand") {
  std::weak_ptr<const ui::Prepared> data;
  {
    const Driver window(waveTable(1500), "rbf(variance=1, length=0.5)", "1");
    startLongFit(window);
    data = window.session().results().data;
  }
  CHECK(data.expired());
}

TEST_CASE("Closing in mid-run offers to save, and the project has the best model so far") {
  const ScratchFolder folder;
  {
    const Driver window(waveTable(600), "rbf(variance=1, length=0.5)", "1");
    startLongFit(window);
    window.close();
    window.answerDialog("Save");
    window.giveDialogPath(folder.path("kept.gpscope"));
    window.waitUntil([&] { return !window.isOpen(); });
  }
  const Project kept = loadProject(folder.path("kept.gpscope"));
  CHECK(kept.table.rowCount() == 600);
  CHECK(kept.model.noise.value.value() < 1);
}

TEST_CASE("A zero prior mean is where the curve ends up") {
  const Driver window(waveTable(60, 5), kKernel, kNoise);
  window.choose("Prior mean", "zero");
  window.scrollPlot(0.5, -8);
  window.settle();
  CHECK_THAT(window.layer("Mean").y.back(), WithinAbs(0, 1e-9));
}

TEST_CASE("Tiles and threads change the timeline, and not the result") {
  const Driver window(waveTable(), kKernel, kNoise);
  window.choose("Device", "cpu");
  window.type("Threads", "1");
  window.type("Tiles", "5");
  window.settle();
  CHECK_THAT(window.text("Status"), mentions("cpu, 1 thread") && mentions("5 tiles of 12"));
  CHECK(Expected(waveTable()).errorOf(window.layer("Mean")) < 1e-9);
  const auto isFactor = [](const TraceEvent& event) { return event.cost.kind == TaskKind::factor; };
  CHECK(std::ranges::count_if(window.session().trace().events(), isFactor) == 5);
  window.aimAt("Timeline");
  CHECK_THAT(window.readoutAt(window.layer("assemble").x.back(), 0), mentions("cpu, thread 0"));
}

TEST_CASE("The window says which solver it chose and why, and each can be named instead") {
  const auto* const kernel = "rbf(variance=1, length=0.03)";
  const Driver window(waveTable(400), kernel, kNoise);
  const Expected expected(waveTable(400), kernel);
  window.choose("Device", "cpu");
  for (const std::string solver : {"low-rank", "sparse-tiles", "dense"}) {
    window.choose("Solver", solver);
    window.settle();
    CHECK_THAT(window.text("Status"), mentions(solver));
    CHECK(expected.errorOf(window.layer("Mean")) < 1e-9);
  }
  window.choose("Solver", "state-space");
  window.settle();
  CHECK_THAT(window.text("Notes"), mentions("The dense solver took over"));
  CHECK_FALSE(window.isUsable("Tiles"));
  window.choose("Solver", "auto");
  window.type("Kernel", "matern32(variance=1, length=0.3)");
  window.settle();
  CHECK_THAT(window.text("Choice"), mentions("linear system of 2 states") && mentions(", dense "));
}

TEST_CASE("The tile matrix shows the tiles that are left out") {
  const Driver window(waveTable(400), "rbf(variance=1, length=0.01)", kNoise);
  window.choose("Solver", "sparse-tiles");
  window.type("Tiles", "10");
  window.trigger("Timeline");
  window.settle();
  window.aimAt("Tile matrix");
  // Covariances vanish at 9.1 lengths, which is less than a tile, so only two diagonals of the 55 tiles
  // remain.
  CHECK(window.layer("zero, and left out").x.size() == 55 - 10 - 9);
}

TEST_CASE("An absent GPU is explained, and the CPU can take over") {
  ui::Launch launch = launchOf(waveTable(), kKernel, kNoise);
  launch.run.device = parseDevice("gpu:99");
  const Driver window(launch);
  window.settle();
  CHECK_THAT(window.text("Banner"), mentions("No GPU is available") || mentions("There is no gpu:99"));
  if (surveyGpus().gpus.empty()) {
    window.waitUntil([&] { return !window.text("Why no GPU").empty(); });
    CHECK_THAT(window.text("Why no GPU"), mentions(surveyGpus().whyNone));
  }
  window.choose("Device", "cpu");
  window.settle();
  CHECK_FALSE(window.isShown("Banner"));
  CHECK(Expected(waveTable()).errorOf(window.layer("Mean")) < 1e-9);
}

TEST_CASE("Too little memory is said in the banner, over the data") {
  ui::Launch launch = launchOf(waveTable(2000));
  launch.run.solver = SolverKind::dense;
  launch.run.cpu.memoryLimit = 1'000'000;
  const Driver window(launch);
  window.settle();
  CHECK_THAT(window.text("Banner"), mentions("MB"));
  CHECK(window.layer("Data").x.size() == 2000);
}

TEST_CASE("A model that cannot be computed leaves the last plot, and no dialog") {
  const Driver window(tableOf({{0, 1, 1, 2}, {0, 1, 2, 0}}), kKernel, kNoise);
  const Values before = window.layer("Mean").y;
  window.type("noise", "0");
  window.settle();
  CHECK_THAT(window.text("Banner"), mentions("Rows 2 and 3"));
  CHECK(window.layer("Mean").y == before);
  CHECK_FALSE(window.hasDialog());
  window.type("noise", "0.1");
  window.settle();
  CHECK_FALSE(window.isShown("Banner"));
}

}  // namespace
}  // namespace gpscope::test
