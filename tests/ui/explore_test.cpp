#include "tests/ui/examples.hpp"

namespace gpscope::test {
namespace {

constexpr auto kTwoInputKernel = "rbf(variance=1, length=[3, 0.1])";

/// The textbook's mean for twoInputTable().
double meanAt(double x1, double x2) {
  const Table table = twoInputTable();
  const Observations rows = makeDataset(table, {}).training;
  const double average = summarise(rows.target()).mean;
  const Reference reference(boundKernel(kTwoInputKernel, 2), rows.inputs,
                            mapped(targetsOf(rows), [&](double y) { return y - average; }), Values(60, 0.01));
  Matrix point(1, 2, x1);
  point(0, 1) = x2;
  return average + reference.mean(point)[0];
}

TEST_CASE("A box zooms both axes, and the keyboard does what the mouse does") {
  const Driver window(waveTable(), kKernel, kNoise);
  window.boxPlot({0.2, 0.4}, {-0.5, 0.5});
  window.settle();
  CHECK_THAT(window.layer("Mean").x.back(), WithinAbs(0.4, 0.005));
  CHECK_THAT(window.figure().y.limits.low, WithinAbs(-0.5, 0.02));
  window.press("Right");
  CHECK_THAT(window.figure().x.limits.high, WithinAbs(0.41, 0.005));
  window.press("Home");
  window.settle();
  window.readoutAt(0.5, 0);
  window.press("Shift+Right");
  window.press("Space");
  window.settle();
  CHECK(window.layer("Excluded").rows == std::vector<Index>{30});
}

TEST_CASE("The crosshair reads the mean and the bands, and a bad range is explained") {
  const Driver window(waveTable(), kKernel, kNoise);
  const std::string readout = window.readoutAt(0.3, 1);
  CHECK_THAT(std::stod(readout.substr(readout.find("Mean: ") + 6)),
             WithinAbs(Expected(waveTable()).curve({0.3})[0], 1e-3));
  CHECK_THAT(numberIn(readout), WithinAbs(Expected(waveTable()).curve({0.3}, kBand95, 0.01)[0], 1e-3));
  window.type("To", "soon");
  CHECK_THAT(window.text("Range error"), mentions("\"soon\" is not a number"));
}

TEST_CASE("A map has the textbook's mean, and a profiler follows its point") {
  const Driver window(twoInputTable(), kTwoInputKernel, kNoise);
  window.choose("Mode", "Map");
  window.settle();
  const ui::Layer field = window.figure("Mean map").layers[0];
  CHECK_THAT(field.values[7 + 20 * field.x.size()], WithinAbs(meanAt(field.x[7], field.y[20]), 1e-9));

  window.choose("Mode", "Profiler");
  window.settle();
  window.aimAt("Profile of x2");
  window.dragPlot(0.5, 0.125);
  window.settle();
  const double moved = window.session().document().view.curve.point.at(1);
  CHECK_THAT(moved, WithinAbs(0.125, 0.005));
  window.aimAt("Profile of x1");
  CHECK_THAT(window.layer("Mean").y[11], WithinAbs(meanAt(window.layer("Mean").x[11], moved), 1e-9));
}

TEST_CASE("Calibration and the covariance agree with the textbook") {
  const Driver window(waveTable(), kKernel, kNoise);
  window.trigger("Diagnostics");
  window.settle();
  const Values& residuals = window.figure("Residuals").layers[0].y;
  const auto inside = std::ranges::count_if(residuals, [](double z) { return std::abs(z) < 0.67449; });
  CHECK_THAT(window.figure("Calibration").layers[0].y[50],
             WithinAbs(100.0 * static_cast<double>(inside) / 60, 1e-9));
  const ui::Layer& field = window.figure("Covariance").layers[0];
  CHECK_THAT(
      field.values[5 + 9 * field.x.size()],
      WithinAbs(Expected(waveTable()).reference.covariance(pointsAt({field.x[5], field.y[9]}))(0, 1), 1e-10));
}

TEST_CASE("Fitted models are listed, overlaid, and can be returned to") {
  const Driver window(waveTable(), kKernel, kNoise);
  window.choose("Preset", "Rough");
  window.settle();
  window.trigger("History");
  CHECK_THAT(window.cell("Models", 0, 8), mentions("matern12"));
  CHECK_THAT(numberIn(window.cell("Models", 1, 4)),
             WithinAbs(Expected(waveTable()).reference.logLikelihood(), 1e-3));
  window.aimAt("Means");
  CHECK(Expected(waveTable()).errorOf(window.layer("Model 1")) < 1e-9);
  window.selectRow("Models", 1);
  window.click("Return to it");
  window.settle();
  CHECK(window.text("Kernel") == kKernel);
}

TEST_CASE("The moves of one slider are undone together") {
  const Driver window(waveTable(), kKernel, kNoise);
  window.type("rbf.length", "0.2");
  for (const double share : {0.3, 0.4, 0.5}) window.slide("noise slider", share);
  window.trigger("Undo");
  window.settle();
  CHECK(Expected(waveTable(), "rbf(variance=1, length=0.2)").errorOf(window.layer("Mean")) < 1e-9);
}

TEST_CASE("The timeline shows dependencies, sums the tasks and replays the tiles") {
  const Driver window(waveTable(240), kKernel, kNoise);
  window.type("Tiles", "4");
  window.settle();
  window.trigger("Timeline");
  window.settle();
  CHECK(window.cell("Profile", 2, 0) + window.cell("Profile", 2, 1) == "factor4");
  CHECK_THAT(window.figure("Tasks").y.categories[0], mentions("% idle"));
  const auto tilesShown = [&] {
    std::size_t count = 0;
    for (const ui::Layer& layer : window.figure("Tile matrix").layers) count += layer.x.size();
    return count;
  };
  CHECK(tilesShown() == 10);
  window.click("Replay");
  CHECK(tilesShown() < 10);
  window.click("Replay");

  window.aimAt("Tasks");
  const ui::Layer factors = window.layer("factor");
  window.clickPlot(factors.x.back(), factors.y.back() + 0.4);
  CHECK_FALSE(window.layer("dependencies").x.empty());
  window.click("Critical path");
  CHECK(window.layer("critical path").x.size() >= 10);
  const double whole = window.figure("Tasks").x.limits.width();
  window.scrollPlot(whole / 2, 3);
  CHECK(window.figure("Tasks").x.limits.width() < whole / 1.5);

  window.click("Follow live");
  window.type("Tiles", "2");
  window.settle();
  CHECK(window.cell("Profile", 2, 1) == "4");
}

TEST_CASE("A comparison runs on every device there is, and is set against the measured hardware") {
  const Driver window(waveTable(), kKernel, kNoise);
  window.trigger("Hardware");
  window.lab().probe(0.01);
  window.settle();
  CHECK_THAT(window.cell("Probes", 7, 1), mentions("GFLOP/s"));
  CHECK(window.figure("Memory rates").layers[0].x.size() == 10);
  const Values& shares = window.figure("Histogram").layers[0].upper;
  CHECK_THAT(summarise(shares).mean * static_cast<double>(shares.size()), WithinAbs(100, 1e-9));

  window.trigger("Compare");
  window.click("Run on both");
  window.settle();
  const bool hasGpu = !surveyGpus().gpus.empty();
  CHECK_THAT(window.text("Comparison"),
             mentions("of its GEMM rate") && mentions(hasGpu ? "Speed-up" : "No GPU is available"));
  CHECK(window.figure("Phases").layers.size() == (hasGpu ? 2 : 1));
}

}  // namespace
}  // namespace gpscope::test
