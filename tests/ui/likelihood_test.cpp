#include "tests/ui/examples.hpp"

namespace gpscope::test {
namespace {

double likelihoodAt(const Table& table, double variance, double length, double noise) {
  const std::string kernel =
      "rbf(variance=" + toString(Parameter{variance}) + ", length=" + toString(Parameter{length}) + ")";
  return Expected(table, kernel, noise).reference.logLikelihood();
}

const ui::Layer& fieldOf(const Driver& window) { return window.figure("Likelihood map").layers.front(); }

void turnToMap(const Driver& window) {
  window.trigger("Likelihood");
  window.settle();
  window.aimAt("Likelihood map");
}

TEST_CASE("The likelihood map has the textbook's values, and the optimiser's path ends on its peak") {
  const Driver window(waveTable(), "rbf");
  turnToMap(window);
  const std::vector<double> values = valuesOf(window.session().model());
  const ui::Layer& field = fieldOf(window);
  CHECK(error(field.values[5 + 20 * field.x.size()],
              likelihoodAt(waveTable(), values[0], std::pow(10, field.x[5]), std::pow(10, field.y[20]))) <
        1e-9);
  const ui::Layer& path = window.layer("Optimiser's path");
  CHECK(path.x.size() > 3);
  CHECK_THAT(path.right.back(), WithinAbs(std::log10(values[1]), 1e-9));
  CHECK_THAT(path.upper.back(), WithinAbs(std::log10(values[2]), 1e-9));
  CHECK(std::ranges::max(field.values) <= likelihoodAt(waveTable(), values[0], values[1], values[2]));
}

TEST_CASE("A click on the likelihood map sets the model, leaves the map, and can be undone") {
  const Driver window(waveTable(), "rbf");
  turnToMap(window);
  const std::vector<double> fitted = valuesOf(window.session().model());
  const ui::Layer before = fieldOf(window);
  window.clickPlot(before.x[8], before.y[25]);
  window.settle();
  const std::vector<double> values = valuesOf(window.session().model());
  CHECK(values[0] == fitted[0]);
  CHECK_THAT(std::log10(values[1]), WithinAbs(before.x[8], 0.02));
  CHECK_THAT(std::log10(values[2]), WithinAbs(before.y[25], 0.02));
  CHECK(window.layer("Model").x == Values{std::log10(values[1])});
  CHECK(fieldOf(window).x == before.x);
  CHECK(window.hasLayer("Optimiser's path"));
  window.trigger("Undo");
  window.settle();
  CHECK(valuesOf(window.session().model()) == fitted);
}

TEST_CASE("The likelihood map takes any two parameters, and says when it is from a sample") {
  const Table table = waveTable(450);
  const Driver window(table, kKernel, kNoise);
  turnToMap(window);
  CHECK_THAT(window.figure("Likelihood map").caption, mentions("From 400 of the 450 rows"));
  window.choose("Parameter up", "rbf variance");
  window.click("All rows");
  window.settle();
  const ui::Layer& field = fieldOf(window);
  CHECK_THAT(window.figure("Likelihood map").caption, !mentions("From"));
  CHECK(error(field.values[17],
              likelihoodAt(table, std::pow(10, field.y[0]), std::pow(10, field.x[17]), 0.01)) < 1e-8);

  window.choose("Parameter across", "rbf variance");
  window.settle();
  CHECK(window.figure("Likelihood map").y.title == "rbf length: x1");
}

}  // namespace
}  // namespace gpscope::test
