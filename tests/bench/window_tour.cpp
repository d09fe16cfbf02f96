// Takes the pictures of the manual, on the offscreen platform.
//
//   window_tour FOLDER [Light|Dark] [ROWS]
//
// With ROWS, it shows the timeline, the hardware and the comparison at that size, on every device there is.

#include <cstdio>
#include <span>

#include "data/generators.hpp"
#include "tests/ui/driver.hpp"

namespace gpscope::test {
namespace {

class Tour {
 public:
  Tour(std::string folder, const std::string& theme) : folder_(std::move(folder)) { go(theme); }

  void showModels() const {
    snap("window");
    go("Two inputs: a map", "map");
    go("Masses and springs: a lagged series", "lags");
    go("Five inputs: a profiler", "profiler");
    go("Diagnostics", "diagnostics");
    go("Plot");
    go("Three classes: a spiral", "classes");
    go("Baselines");
    window_.click("Train all");
    snap("baselines");
    go("Timeline", "training");
    go("A noisy curve");
    go("Likelihood", "likelihood");
    go("Plot");
    window_.choose("Preset", "Rough");
    window_.settle();
    go("History", "history");
    showSparseTiles();
    go("Export Plot", "export");
    window_.click("Cancel export");
    window_.files().paste(
        "Station "
        "4\nDay;Time;Site;Flow;Level\n;;;l/"
        "s;m\n01.03.2024;06:00;north;12,5;1,02\n02.03.2024;06:00;south;lost;0,98\n03.03.2024;06:00;north;13,"
        "1;1,07\n");
    snap("import");
    window_.click("Cancel import");
  }

  void showDevices(Index rows) const {
    Random random(kDefaultSeed);
    Table table = sampleFunction("ridge", rows, {}, random);
    addNoise(table, 0.1, random);
    ui::Launch launch = launchOf(table, "rbf(variance=1, length=2)", "0.01");
    if (!surveyGpus().gpus.empty()) launch.run.device = parseDevice("gpu");
    window_.files().open(launch);
    go("Hardware");
    window_.click("Measure");
    snap("hardware");
    go("Timeline");
    window_.click("Critical path");
    window_.slide("Replay position", 0.4);
    snap("timeline");
    go("Compare");
    window_.click("Run on both");
    snap("compare");
    window_.openTab("Experiments", 1);
    window_.type("Sweep rows", std::to_string(rows));
    window_.click("Start sweep");
    snap("sweep");
  }

 private:
  void showSparseTiles() const {
    Random random(kDefaultSeed);
    const Table table = sampleFunction("sine", 3000, {}, random);
    window_.files().open(launchOf(table, "rbf(variance=1, length=0.01)", "0.01"));
    window_.settle();
    window_.type("Tiles", "24");
    go("Timeline", "sparse");
    go("Plot");
  }

  void go(const std::string& menuItem, const std::string& picture = {}) const {
    window_.settle();
    window_.trigger(menuItem);
    window_.settle();
    if (!picture.empty()) snap(picture);
  }
  void snap(const std::string& name) const {
    window_.settle();
    window_.saveScreenshot(folder_ + "/" + name + ".png");
  }

  std::string folder_;
  Driver window_;
};

}  // namespace
}  // namespace gpscope::test

int main(int argc, char** argv) try {
  const std::span arguments(argv, argc);
  const gpscope::test::Tour tour(argc > 1 ? arguments[1] : ".", argc > 2 ? arguments[2] : "Light");
  argc > 3 ? tour.showDevices(std::stol(arguments[3])) : tour.showModels();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
