#include "data/dates.hpp"
#include "tests/ui/examples.hpp"

namespace gpscope::test {
namespace {

constexpr double kTight = 1e-9;

TEST_CASE("The sample opens fitted, with its credit and a forecast") {
  const Driver window;
  window.settle();
  CHECK_THAT(window.text("Status"), mentions("2,225 rows"));
  CHECK_THAT(window.text("Notes"), mentions("Keeling and Whorf (2004), CDIAC; from the statsmodels package"));
  CHECK(window.text("Preset") == "Trend + season + irregular");
  CHECK_THAT(numberIn(window.text("periodic.period")), WithinAbs(365.25, 0.5));
  CHECK_THAT(window.toolTip("rbf.length[0]"), mentions("\"date\" must move, in days"));
  CHECK(window.figure().x.type == ColumnType::date);
  CHECK_THAT(window.layer("Extrapolation").x.back(), WithinAbs(*daysAt(2001, 12, 29), 15));
  CHECK(window.layer("Mean").x.back() > *daysAt(2006, 1, 1));
  CHECK_FALSE(window.isShown("Loss"));
}

TEST_CASE("The mean, both bands and the likelihood are the textbook's") {
  const Driver window(waveTable(), kKernel, kNoise);
  const Expected expected(waveTable());
  CHECK(expected.errorOf(window.layer("Mean")) < kTight);
  for (const auto& [name, noise] : {std::pair("95%: the function", 0.0), {"95%: a new observation", 0.01}}) {
    const ui::Layer& band = window.layer(name);
    CHECK(error(band.y, expected.curve(band.x, -kBand95, noise)) < kTight);
    CHECK(error(band.upper, expected.curve(band.x, kBand95, noise)) < kTight);
  }
  CHECK_THAT(numberIn(window.text("Status")), WithinAbs(expected.reference.logLikelihood(), 1e-3));
}

TEST_CASE("The bands are painted where they belong, in any units and either palette") {
  const double unit = GENERATE(1.0, 1e-15);
  const Table table = tableOf({{0, unit}, {-unit, unit}});
  const Driver window(table, unit == 1 ? "rbf(variance=1, length=9)" : "rbf(variance=1e-30, length=9e-15)",
                      unit == 1 ? "1" : "1e-30");
  // Here the function's band reaches to about 1.1, and an observation's to 2.3.
  const auto lightness = [&](double y) { return window.lightnessAt(0.53 * unit, y * unit); };
  CHECK(lightness(0.7) < lightness(1.7));
  CHECK(lightness(1.7) < lightness(2.38));
  window.trigger("Dark");
  window.settle();
  CHECK(lightness(0.7) > lightness(1.7));
  CHECK(lightness(1.7) > lightness(2.38));
}

TEST_CASE("Zooming and panning recompute the curve for what is in view") {
  const Driver window(waveTable(), kKernel, kNoise);
  const ui::Limits whole = window.figure().x.limits;
  window.scrollPlot(0.25, -3);
  window.settle();
  const ui::Limits wider = window.figure().x.limits;
  CHECK(wider.width() > 1.5 * whole.width());
  CHECK_THAT(wider.shareOf(0.25), WithinAbs(whole.shareOf(0.25), 0.002));

  window.dragPlot(1, 0);
  window.settle();
  CHECK_THAT(window.layer("Mean").x.back(), WithinAbs(wider.high + 1, 0.01));
  CHECK(Expected(waveTable()).errorOf(window.layer("Mean")) < kTight);
  CHECK_THAT(window.layer("Extrapolation").x.back(), WithinAbs(1, 0.01));
  CHECK_FALSE(window.files().hasUnsavedWork());

  window.click("Reset view");
  CHECK(window.figure().x.limits == whole);
}

TEST_CASE("A click excludes a point, and another restores it") {
  Table table = waveTable();
  table.columns[1].values[30] = 3;
  const double x = table.columns[0].values[30];
  const Driver window(table, kKernel, kNoise);
  window.clickPlot(x, 3);
  window.settle();
  std::vector<Values> rest{table.columns[0].values, table.columns[1].values};
  for (Values& column : rest) column.erase(column.begin() + 30);
  CHECK(window.layer("Excluded").y == Values{3});
  CHECK(Expected(tableOf(rest)).errorOf(window.layer("Mean")) < kTight);

  GENERATE(true, false) ? window.clickPlot(x, 3) : window.click("Restore all");
  window.settle();
  CHECK_FALSE(window.hasLayer("Excluded"));
  CHECK(Expected(table).errorOf(window.layer("Mean")) < kTight);
}

TEST_CASE("A log target has a median, and a mean above it") {
  const Driver window(waveTable(60, 3), "rbf");
  window.click("More options");
  window.click("Log target");
  window.settle();
  CHECK(std::ranges::equal(window.layer("Mean").y, window.layer("Median").y, std::greater()));
  const ui::Layer& band = window.layer("95%: the function");
  CHECK_THAT(window.layer("Median").y[9], WithinRel(std::sqrt(band.y[9] * band.upper[9]), kTight));
  CHECK(window.layer("Data").y == waveTable(60, 3).columns[1].values);
}

TEST_CASE("Several inputs give a slice along the one that matters, or along any other") {
  const Driver window(twoInputTable(61), "rbf");
  CHECK(window.text("Axis") == "Along x2");
  CHECK(waveError(window) < 0.08);
  window.choose("Axis", "Along x1");
  window.settle();
  CHECK_THAT(window.figure().caption, mentions("at x2 = 0.5."));
  const Values& means = window.layer("Mean").y;
  CHECK(error(means, Values(means.size(), wave(0.5))) < 0.15);
}

TEST_CASE("A lagged series shows prediction and truth over the rows") {
  Random random(1);
  const Values force = uniformValues(80, 1, random);
  Values delayed(80);
  std::copy_n(force.begin(), 79, delayed.begin() + 1);
  const Driver window(tableOf({force, noisy(delayed, 0.01, 2)}), "rbf");
  window.click("More options");
  window.type("Lags", "2");
  window.settle();
  CHECK(error(window.layer("Mean").x, evenlySpaced(2, 80, 79)) < kTight);
  CHECK(rootMeanSquareError(window.layer("Mean").y, window.layer("Data").y) < 0.02);
  window.click("Pad with zeros");
  window.settle();
  CHECK(window.layer("Mean").x.front() == 1);
}

TEST_CASE("Each component has its own posterior") {
  const std::string kernel = "rbf(variance=1, length=0.1) + linear(variance=0.5)";
  const Driver window(waveTable(), kernel, kNoise);
  window.choose("Component", "linear");
  window.settle();
  const ui::Layer& mean = window.layer("Mean");
  CHECK(error(mean.y, Expected(waveTable(), kernel).reference.mean(pointsAt(mean.x), 1)) < kTight);
  CHECK_FALSE(window.hasLayer("Data"));
}

TEST_CASE("Samples are seeded, and only the posterior's follow the data") {
  const Driver window(waveTable(), kKernel, kNoise);
  const auto draw = [&](const std::string& name) {
    window.choose("Samples", name);
    window.settle();
    return window.layer(name).y;
  };
  const Values posterior = draw("Posterior samples");
  CHECK(rootMeanSquareError(posterior, window.layer("Mean").y) < 0.2);
  const Values prior = draw("Prior samples");
  CHECK(rootMeanSquareError(prior, window.layer("Mean").y) > 0.4);
  CHECK(draw("Posterior samples") == posterior);
  window.click("Redraw");
  CHECK(draw("Posterior samples") != posterior);
}

TEST_CASE("Suggested points are listed, marked and copied") {
  const Values x{0, 0.1, 0.2, 0.3, 0.7, 0.8, 0.9, 1};
  const Driver window(tableOf({x, mapped(x, [](double u) { return u * (1 - u); })}),
                      "rbf(variance=1, length=0.2)", "1e-4");
  window.choose("Suggest", GENERATE("Where least known", "For a maximum"));
  window.settle();
  CHECK_THAT(numberIn(window.cell("Suggested points", 0, 0)), WithinAbs(0.5, 0.01));
  window.click("Copy");
  CHECK(parseTable(Driver::clipboard(), "clipboard").columns[0].values == window.layer("Suggested").x);
}

TEST_CASE("Diagnostics wait until they are shown, and agree with the textbook") {
  const Driver window(waveTable(), kKernel, kNoise);
  CHECK_FALSE(window.session().results().diagnostics);
  window.trigger("Diagnostics");
  window.settle();
  const Reference reference = Expected(waveTable()).reference;
  const Values diagonal = reference.inverseDiagonal();
  Values errors = reference.weights();
  Values residuals = errors;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    errors[i] /= diagonal[i];
    residuals[i] /= std::sqrt(diagonal[i]);
  }
  CHECK_THAT(numberIn(window.cell("Scores", 0, 2)), WithinRel(rootMeanSquareError(errors, Values(60)), 1e-4));
  CHECK(error(window.figure("Residuals").layers[0].y, residuals) < kTight);
  CHECK(window.figure("Predicted against actual").layers[0].x == waveTable().columns[1].values);
}

TEST_CASE("Held-out rows are drawn apart and scored, and inputs are ranked") {
  const Driver window(twoInputTable(), "rbf");
  window.click("More options");
  window.type("Hold out", "10");
  window.choose("Held-out part", "the last part");
  window.settle();
  CHECK(window.layer("Held out").rows == std::vector<Index>{54, 55, 56, 57, 58, 59});
  window.trigger("Diagnostics");
  window.settle();
  CHECK(window.cell("Scores", 1, 1) == "6 rows");
  CHECK(window.figure("Relevance").y.categories.back() == "x2");
  CHECK(window.figure("Relevance").layers[0].x.back() > 95);
}

}  // namespace
}  // namespace gpscope::test
