#include "ui/examples.hpp"

#include <QResource>

#include "covariance/parser.hpp"
#include "data/dates.hpp"
#include "data/generators.hpp"
#include "data/spring_chain.hpp"
#include "import/reader.hpp"
#include "ui/state/document.hpp"

namespace gpscope::ui {
namespace {

// From: gpscope fit resources/co2_weekly_statsmodels.csv --kernel 'rbf + rbf * periodic + matern12'
constexpr std::string_view kKernel =
    "rbf(variance=2030.2138, length=[18982.214])"
    " + rbf(variance=6.9930758, length=[69607.779]) * periodic(length=[1.2897704], period=365.11237)"
    " + matern12(variance=0.33118953, length=[308.6195])";
constexpr std::string_view kNoise = "0.087257612";

constexpr auto kCredit =
    "Mauna Loa CO₂, in ppm: Keeling and Whorf (2004), CDIAC; from the statsmodels package.";

Project sampleProject() {
  const QByteArray text = QResource(":/co2_weekly_statsmodels.csv").uncompressedData();
  Table table = readTable(Source("CO₂ sample", text.toStdString()));
  table.notes.emplace_back(kCredit);
  const Limits withForecast{*daysAt(1986, 1, 1), *daysAt(2009, 1, 1)};
  return toProject({.table = std::make_shared<const Table>(std::move(table)),
                    .model = {parseKernel(kKernel), parseNoise(kNoise)},
                    .view = {.curve = {.range = withForecast}}});
}

Project generated(const char* function, Index rows, double noise) {
  Random random(kDefaultSeed);
  Table table = sampleFunction(function, rows, {}, random);
  addNoise(table, noise, random);
  return {std::move(table)};
}

Project springChain() {
  Random random(kDefaultSeed);
  Table table = simulate({}, multisine(600, 5, random));
  addNoise(table, 0.001, random);
  return {std::move(table), {.lags = 8, .holdOut = {0.25, true}}};
}

/// Three arms that wind about each other, so that no straight lines part them.
Project spiral() {
  constexpr Index kRows = 300;
  Random random(kDefaultSeed);
  RowWriter rows;
  for (Index row = 0; row < kRows; ++row) {
    const double radius = random.uniform(0.1, 1);
    const double angle =
        2 * std::numbers::pi * static_cast<double>(row % 3) / 3 + 4 * radius + 0.4 * random.normal();
    rows.add({{"x1", radius * std::cos(angle)},
              {"x2", radius * std::sin(angle)},
              {"arm", std::array{"first", "second", "third"}.at(row % 3)}});
  }
  Table table{"spiral", true, rows.columns(), sequence(kRows)};
  return toProject({.table = std::make_shared<const Table>(std::move(table)),
                    .data = {.classify = true},
                    .view = {.page = Page::diagnostics}});
}

constexpr std::array<Example, 6> kExamples{
    {{"CO₂ at Mauna Loa: trend and season", sampleProject},
     {"A noisy curve", [] { return generated("forrester", 40, 0.8); }},
     {"Two inputs: a map", [] { return generated("branin", 40, 2); }},
     {"Five inputs: a profiler", [] { return generated("friedman", 200, 0.5); }},
     {"Masses and springs: a lagged series", springChain},
     {"Three classes: a spiral", spiral}}};

}  // namespace

std::span<const Example> examples() { return kExamples; }

Launch launchOf(const Example& example, Launch launch) {
  launch.read = [make = example.make](const ProgressObserver&) { return make(); };
  return launch;
}

}  // namespace gpscope::ui
