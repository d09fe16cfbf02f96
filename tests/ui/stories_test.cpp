#include <numbers>

#include "core/files.hpp"
#include "data/generators.hpp"
#include "data/spring_chain.hpp"
#include "tests/ui/examples.hpp"
#include "ui/plot/readout.hpp"

// What a new user sets out to do, from the file to the answer. Each story that has a published file runs on
// that where it is at hand, and otherwise on data generated in its shape.

namespace gpscope::test {
namespace {

struct Story {
  /// Returns whether it is the published file.
  bool open(const std::string& published, const Table& standIn) const {
    const bool isThere = std::filesystem::exists(publishedFile(published));
    window.drop(isThere ? publishedFile(published) : folder.write("own.csv", toCsv(standIn.columns)));
    window.settle();
    return isThere;
  }
  void choose(const std::string& name, const std::string& item) const {
    window.choose(name, item);
    window.settle();
  }
  void trigger(const std::string& item) const {
    window.trigger(item);
    window.settle();
  }
  std::string save(const std::string& button, const std::string& name) const {
    if (!button.empty()) window.click(button);
    window.giveDialogPath(folder.path(name));
    window.settle();
    return readFile(folder.path(name));
  }

  ScratchFolder folder;
  Driver window{waveTable(), kKernel, kNoise};
};

TEST_CASE_METHOD(Story, "Forecast CO2 ten years ahead with trend and season, and export a PDF") {
  trigger("CO₂ at Mauna Loa: trend and season");
  CHECK(window.text("Preset") == "Trend + season + irregular");
  window.type("To", "2012");
  window.settle();
  const ui::Layer& mean = window.layer("Mean");
  CHECK(mean.x.back() == daysOf("2012-01-01"));
  // The record has risen by about 1.5 ppm a year from 371, and swings by about 6 within a year.
  const auto [low, high] = std::minmax_element(mean.y.end() - 31, mean.y.end());
  CHECK_THAT((*low + *high) / 2, WithinAbs(386, 5));
  CHECK_THAT(*high - *low, WithinAbs(6.5, 1.5));

  trigger("Export Plot");
  choose("Format", "PDF");
  window.type("Width", "127");
  const std::string pdf = save({}, "co2.pdf");
  CHECK(pdf.starts_with("%PDF"));
  CHECK_THAT(pdf, mentions("/MediaBox [0 0 360"));
}

TEST_CASE_METHOD(Story, "Smooth the motorcycle data, exclude a point and undo") {
  open("mcycle.csv", waveTable(133));
  choose("Preset", "Smooth");
  const ui::Layer data = window.layer("Data");
  const Values before = window.layer("Mean").y;
  const auto lowest = std::ranges::min_element(data.y) - data.y.begin();
  window.clickPlot(data.x[lowest], data.y[lowest]);
  window.settle();
  CHECK(window.layer("Excluded").rows == std::vector{data.rows[lowest]});
  CHECK(window.heightOf("Notes") > 10);
  CHECK(std::ranges::min(window.layer("Mean").y) > std::ranges::min(before));
  trigger("Undo");
  CHECK_FALSE(window.hasLayer("Excluded"));
  CHECK(error(window.layer("Mean").y, before) < 1e-9);
  trigger("Redo");
  CHECK(window.hasLayer("Excluded"));
}

TEST_CASE_METHOD(Story, "Map zinc along the Meuse") {
  Random random(1);
  Table standIn = sampleFunction("branin", 60, {}, random);
  standIn.columns[0].name = "x";
  standIn.columns[1].name = "y";
  standIn.columns[2].name = "zinc";
  const bool isPublished = open("meuse.txt", standIn);
  if (isPublished) choose("Target", "zinc");
  for (const std::string& input : std::vector(window.session().document().data.inputs)) {
    if (input != "x" && input != "y") window.tick("Inputs", input);
  }
  window.click("More options");
  window.click("Log target");
  window.settle();
  REQUIRE(window.text("Mode") == "Map");
  const ui::Figure& map = window.figure("Mean map");
  CHECK(map.hasEqualScales);
  CHECK(map.x.title + map.y.title + map.colourBar->axis.title == "xymedian zinc");
  const ui::Layer& data = map.layers.at(1);
  Values logRatios;
  for (std::size_t i = 0; i < data.x.size(); ++i)
    logRatios.push_back(std::numbers::ln10 *
                        (ui::fieldAt(map.layers[0], data.x[i], data.y[i]) - data.values[i]));
  CHECK(rootMeanSquareError(logRatios, Values(logRatios.size())) < 0.385);
  const ui::Layer& spread = window.figure("Uncertainty map").layers[0];
  CHECK(ui::fieldAt(spread, data.x[9], data.y[9]) < std::ranges::max(spread.values) / 2);
}

TEST_CASE_METHOD(Story, "Rank the yacht's inputs, and get five next runs") {
  Random random(1);
  const bool isPublished = open("yacht_hydrodynamics.data", sampleFunction("friedman", 150, {}, random));
  CHECK(window.text("Mode") == "Profiler");
  choose("Suggest", "Where least known");
  CHECK(parseNumber(window.cell("Suggested points", 4, 0)));
  CHECK_THROWS(window.cell("Suggested points", 5, 0));
  trigger("Diagnostics");
  // The Froude number; or in Friedman's function, the input with the largest share of the variance.
  CHECK(window.figure("Relevance").y.categories.back() == (isPublished ? "column6" : "x4"));
}

TEST_CASE_METHOD(Story, "Identify the mass-spring-damper with 8 lags") {
  Random random(1);
  const Table chain = simulate({}, multisine(300, 5, random));
  open("nowhere", chain);
  window.click("More options");
  window.type("Lags", "8");
  window.type("Hold out", "25");
  choose("Held-out part", "the last part");
  const ui::Layer& truth = window.layer("Held out");
  const Values& mean = window.layer("Mean").y;
  CHECK(rootMeanSquareError({mean.end() - std::ssize(truth.y), mean.end()}, truth.y) <
        0.25 * summarise(truth.y).deviation);
}

TEST_CASE_METHOD(Story, "Sweep tile counts, export the CSV, and load another machine's beside it") {
  trigger("Compare");
  window.openTab("Experiments", 1);
  choose("Varied", "tiles");
  window.type("Sweep rows", "128");
  window.click("Start sweep");
  window.settle();
  CHECK_THAT(window.figure("Sweep").caption, mentions("Best on cpu"));
  const Table saved = parseTable(save("Export sweeps", "tiles.csv"));
  const Values& counts = saved.columns[saved.resolve("value")].values;
  CHECK(Values(counts.begin(), counts.begin() + 4) == Values{1, 2, 3, 4});
  CHECK(saved.columns[saved.resolve("median_s")].values[0] > 0);

  folder.write("other.csv",
               "device,hardware,workload,varied,value,rows,runs,median_s,fastest_s,slowest_s,flop\n"
               "gpu:0,Other card,fit,tiles,1,128,3,0.1,0.1,0.1,7\ngpu:0,Other "
               "card,fit,tiles,10,128,3,0.01,0.01,0.01,7\n");
  save("Load…", "other.csv");
  window.aimAt("Sweep");
  CHECK(window.layer("gpu:0 Other card, 128 rows").y == Values{-1, -2});
  CHECK_THAT(window.figure("Sweep").caption, mentions("Best on cpu") && mentions("Best on gpu:0: 10 tiles"));
}

}  // namespace
}  // namespace gpscope::test
