#include <cstdlib>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "support/files.hpp"
#include "tests/ui/examples.hpp"

namespace gpscope::test {
namespace {

void useMenu(const Driver& window, const std::string& item, const std::string& path) {
  window.trigger(item);
  window.giveDialogPath(path);
  window.settle();
}

TEST_CASE("A data file that is opened or dropped is fitted by itself") {
  const ScratchFolder folder;
  const std::string path = folder.write("wave.csv", toCsv(waveTable(80).columns));
  const Driver window(twoInputTable(), "rbf");
  GENERATE(true, false) ? useMenu(window, "Open", path) : window.drop(path);
  window.settle();
  CHECK_THAT(window.title(), mentions("wave.csv"));
  CHECK_THAT(window.text("Status"), mentions("80 rows"));
  CHECK(waveError(window) < 0.08);
}

TEST_CASE("A file that cannot be used is named in the banner, and the window keeps its state") {
  const ScratchFolder folder;
  folder.write("empty.csv", "x,y\n");
  folder.write("cut.gpscope", serialise({waveTable()}).substr(0, 300));
  const auto [name, cause] = GENERATE(table<std::string, std::string>(
      {{"absent.csv", "No such file"}, {"empty.csv", "no rows"}, {"cut.gpscope", "damaged"}}));
  const Driver window(waveTable(), kKernel, kNoise);
  window.drop(folder.path(name));
  window.settle();
  CHECK_THAT(window.text("Banner"), mentions(name) && mentions(cause));
  CHECK(Expected(waveTable()).errorOf(window.layer("Mean")) < 1e-9);
  CHECK_FALSE(window.hasDialog());
  window.click("Dismiss");
  CHECK_FALSE(window.isShown("Banner"));
}

TEST_CASE("Undo restores the document that a pasted table replaced, with its file") {
  const Driver window(waveTable(), kKernel, kNoise);
  window.paste(toCsv(twoInputTable(40).columns));
  window.settle();
  REQUIRE(window.files().path().empty());
  window.trigger("Undo");
  window.settle();
  CHECK(window.files().path() == "table.csv");
  CHECK(Expected(waveTable()).errorOf(window.layer("Mean")) < 1e-9);
  window.trigger("Redo");
  window.settle();
  CHECK_THAT(window.text("Status"), mentions("40 rows"));
  CHECK(window.files().path().empty());
}

TEST_CASE("Targets can come from a file of their own") {
  const ScratchFolder folder;
  const std::vector<Column> columns = waveTable().columns;
  const Driver window(twoInputTable(), "rbf");
  window.drop(folder.write("inputs.csv", toCsv(std::span(columns).first(1))));
  window.settle();
  CHECK_THAT(window.text("Import problem"), mentions("no numeric column"));
  window.click("Targets file");
  window.giveDialogPath(folder.write("targets.csv", toCsv(std::span(columns).last(1))));
  window.settle();
  window.click("Open");
  window.settle();
  CHECK(waveError(window) < 0.08);
  useMenu(window, "Open Targets", folder.write("targets.csv", toCsv(std::span(columns).last(1))));
  CHECK(waveError(window) < 0.08);
}

TEST_CASE("Columns can change their roles") {
  const Table base = twoInputTable();
  const Driver window(tableOf({base.columns[0].values, base.columns[1].values, base.columns[2].values,
                               mapped(base.columns[0].values, [](double u) { return 0.1 + u / 1e3; })}),
                      "rbf");
  window.choose("Target", "x3");
  window.tick("Inputs", "x1");
  window.tick("Inputs", "x2");  // the last one stays
  window.click("More options");
  window.choose("Known noise", "y");
  window.settle();
  CHECK(window.figure().x.title == "x2");
  CHECK(window.figure().caption.empty());
  CHECK(waveError(window) < 0.08);
  CHECK(numberIn(window.text("noise")) < 0.004);  // of the 0.01 that is now known
}

TEST_CASE("An option that the data cannot take is explained, and the plot stays") {
  const Driver window(waveTable(), kKernel, kNoise);
  window.click("More options");
  window.click("Log target");
  window.settle();
  CHECK_THAT(window.text("Banner"), mentions("has no logarithm"));
  CHECK(Expected(waveTable()).errorOf(window.layer("Mean")) < 1e-9);
  window.click("Log target");
  window.settle();
  CHECK_FALSE(window.isShown("Banner"));
}

TEST_CASE("Names that look like markup are shown as they are") {
  Table table = waveTable();
  table.columns[0].name = "<b>x</b>";
  const Driver window(table, kKernel, kNoise);
  CHECK(window.text("rbf.length label") == "length: <b>x</b>");
  CHECK_THAT(window.toolTip("rbf.length"), mentions("<b>x</b>"));
}

TEST_CASE("A project brings back the model, the exclusions and the view") {
  const ScratchFolder folder;
  ui::Document saved;
  Values curve;
  {
    const Driver window(waveTable(), "rbf + linear");
    window.clickPlot(0, waveTable().columns[1].values[0]);
    window.scrollPlot(0.5, 2);
    window.choose("Samples", "Posterior samples");
    window.choose("Suggest", "For a minimum");
    useMenu(window, "Save", folder.path("wave"));
    CHECK(window.title() == "wave.gpscope – GPScope");
    saved = window.session().document();
    curve = window.layer("Posterior samples").y;
  }
  const Driver window(twoInputTable(), "rbf");
  window.drop(folder.path("wave.gpscope"));
  window.settle();
  CHECK(window.session().document().view == saved.view);
  CHECK(window.session().model() == saved.model);
  CHECK(window.layer("Excluded").rows == std::vector<Index>{0});
  CHECK(window.layer("Posterior samples").y == curve);
  CHECK(window.text("Suggest") == "For a minimum");
}

TEST_CASE("Unsaved work is not lost without a word") {
  const ScratchFolder folder;
  const Driver window(waveTable(), kKernel, kNoise);
  window.type("noise", "0.25");
  CHECK_THAT(window.title(), mentions("*"));
  window.trigger("A noisy curve");
  window.answerDialog("Cancel");
  window.close();
  REQUIRE(window.isOpen());

  SECTION("Discard") {
    window.answerDialog("Discard");
    window.settle();
    CHECK_FALSE(window.isOpen());
  }
  SECTION("Save") {
    window.answerDialog("Save");
    window.giveDialogPath(folder.path("kept.gpscope"));
    window.settle();
    CHECK_FALSE(window.isOpen());
    CHECK(loadProject(folder.path("kept.gpscope")).model.noise.value == 0.25);
  }
  SECTION("A save that fails") {
    window.answerDialog("Save");
    const std::string name = GENERATE("absent/kept.gpscope", "kept.csv");
    window.giveDialogPath(folder.path(name));
    window.settle();
    CHECK(window.isOpen());
    CHECK_THAT(window.text("Banner"), mentions(name));
    CHECK(folder.names().empty());
  }
}

TEST_CASE("The predictions and the timings are exported") {
  const ScratchFolder folder;
  const Driver window(waveTable(), kKernel, kNoise);
  useMenu(window, "Export Predictions", folder.path("curve.csv"));
  const Table curve = readTable(folder.path("curve.csv"));
  const auto column = [&](const char* name) { return curve.columns[curve.resolve(name)].values; };
  CHECK(error(column("observation_upper95"), Expected(waveTable()).curve(column("x1"), kBand95, 0.01)) <
        1e-9);

  useMenu(window, "Export Timings", folder.path("timings.csv"));
  CHECK_THAT(readFile(folder.path("timings.csv")),
             mentions("start_s,end_s") && mentions("\nfactor,0,0,cpu,"));
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread is running
TEST_CASE("Without a display, a screenshot works and a window is refused") {
  const ScratchFolder folder;
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) unsetenv(name);
  ui::Launch launch = launchOf(waveTable());
  SECTION("A window") { CHECK_THROWS_WITH(ui::runWindow(launch), mentions("no display")); }
  launch.screenshot = folder.path("window.png");
  SECTION("A screenshot") {
    ui::runWindow(launch);
    CHECK(readFile(launch.screenshot).starts_with("\x89PNG"));
  }
  SECTION("A screenshot of a failure") {
    launch.run.solver = SolverKind::dense;
    launch.run.cpu.memoryLimit = 100;
    CHECK_THROWS_AS(ui::runWindow(launch), ComputeError);
    CHECK(folder.names().empty());
  }
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace
}  // namespace gpscope::test
