#include <fmt/format.h>

#include "core/statistics.hpp"
#include "engine/tiles/solver_fixture.hpp"
#include "gp/classifier.hpp"
#include "gp/diagnostics.hpp"
#include "gp/folds.hpp"
#include "gp/prediction.hpp"
#include "gp/project.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"

namespace gpscope::test {
namespace {

constexpr double kClassNoise = 0.1;

/// Two inputs, and a label 2, 5 or 7 that the first one decides, but for some noise.
Table labelledTable(Index rows, Random& random) {
  const Values x1 = uniformValues(rows, 3, random);
  return tableOf({x1, uniformValues(rows, 3, random), mapped(x1, [&](double x) {
                    const double blurred = x + 0.25 * random.normal();
                    return blurred < 1 ? 7.0 : blurred < 2 ? 2.0 : 5.0;
                  })});
}

struct TableFit {
  TableFit(const Table& table, const DataOptions& options) : dataset(makeDataset(table, options)) {
    regressor.condition(dataset.training, {kernel, {kClassNoise}});
  }

  /// One target alone, about its average.
  Reference referenceFor(const Values& targets) const {
    const double average = summarise(targets).mean;
    return {kernel, dataset.training.inputs, mapped(targets, [&](double y) { return y - average; }),
            Values(targets.size(), kClassNoise)};
  }

  Dataset dataset;
  Kernel kernel = boundKernel(kRbf, 2);
  Regressor regressor{runOptions({.count = 3})};
  Monitor monitor;
};

TEST_CASE("Several targets, in any units, share one kernel", "[model]") {
  Random random(1);
  const Values x = uniformValues(40, 3, random);
  const Values first = noisy(mapped(x, [](double u) { return std::sin(2 * u); }), 0.2, 1);
  const Values second = noisy(mapped(x, [](double u) { return 1e6 + 500 * u * u; }), 100, 2);
  TableFit both(tableOf({x, uniformValues(40, 3, random), second, first}), {.moreTargets = {"x3"}});
  const double unit = summarise(second).deviation / summarise(first).deviation;
  const Reference reference = both.referenceFor(mapped(second, [&](double y) { return y / unit; }));
  CHECK(error(both.regressor.solve({}, both.monitor).logLikelihood,
              both.referenceFor(first).logLikelihood() + reference.logLikelihood() - 40 * std::log(unit)) <
        1e-10);

  const Matrix points = random.normalMatrix(6, 2);
  const Posterior posterior =
      ofTarget(posteriorAt(both.regressor, points, Spread::variance, both.monitor), both.regressor, 1);
  CHECK(error(posterior.mean, mapped(reference.mean(points),
                                     [&](double y) { return summarise(second).mean + unit * y; })) < 1e-12);
  CHECK(error(inTargetUnits(posterior, both.regressor, false, {}, 1).observation.deviation,
              mapped(reference.variance(points),
                     [&](double v) { return unit * std::sqrt(v + kClassNoise); })) < 1e-10);
  const Validation leftOut =
      leaveOneOut(both.regressor, both.regressor.solve({Inverse::diagonal}, both.monitor), 1);
  CHECK(error(leftOut.variance,
              mapped(reference.inverseDiagonal(), [&](double d) { return unit * unit / d; })) < 1e-10);
}

TEST_CASE("A further target's folds are those of that target alone, in the spread of the rows that remain",
          "[model]") {
  Random random(1);
  const Values x = uniformValues(30, 3, random);
  const Values first = noisy(mapped(x, [](double u) { return std::sin(2 * u); }), 0.2, 1);
  const Values second = noisy(mapped(x, [](double u) { return 1e4 + 500 * u * u; }), 100, 2);
  TableFit both(tableOf({x, uniformValues(30, 3, random), second, first}), {.moreTargets = {"x3"}});
  const Validation validation = crossValidate(both.regressor, 3, 1, both.monitor).at(1);
  const Matrix& inputs = both.dataset.training.inputs;
  for (const std::vector<Index>& part : dealFolds(30, 3, 1)) {
    std::vector<Index> others;
    std::ranges::set_difference(sequence(30), part, std::back_inserter(others));
    const Summary known = summarise(select(second, others));
    const double unit = known.deviation / summarise(select(first, others)).deviation;
    const Reference reference(both.kernel, selectRows(inputs, others),
                              mapped(select(second, others), [&](double y) { return y - known.mean; }),
                              Values(20, kClassNoise));
    const Matrix points = selectRows(inputs, part);
    CHECK(error(select(validation.mean, part),
                mapped(reference.mean(points), [&](double y) { return y + known.mean; })) < 1e-12);
    CHECK(error(select(validation.variance, part), mapped(reference.variance(points), [&](double v) {
                  return unit * unit * (v + kClassNoise);
                })) < 1e-10);
  }
}

TEST_CASE("A class's score is the regression on its indicator", "[model]") {
  Random random(1);
  const Table table = labelledTable(60, random);
  TableFit classes(table, {.classify = true});
  CHECK(classes.dataset.targetNames == std::vector<std::string>{"2", "5", "7"});
  const Matrix points = random.normalMatrix(9, 2);
  const Matrix means = posteriorAt(classes.regressor, points, Spread::none, classes.monitor).means;
  for (Index place = 0; const double label : {2, 5, 7}) {
    const Values indicator =
        mapped(table.columns[2].values, [&](double y) { return y == label ? 1.0 : 0.0; });
    CHECK(error(means.column(place++), mapped(classes.referenceFor(indicator).mean(points), [&](double y) {
                  return y + summarise(indicator).mean;
                })) < 1e-10);
  }
}

TEST_CASE("Probabilities that were calibrated on the fitted rows come true on others", "[model]") {
  Random random(2);
  TableFit classes(labelledTable(4500, random), {.holdOut = {0.9}, .classify = true});
  const Link link = calibrate(classes.regressor, classes.monitor).link;
  const auto heldOut = [&](double factor) {
    return classifyRows(classes.regressor, classes.dataset.heldOut,
                        Link{link.softness, factor * link.sharpness, link.least}, classes.monitor);
  };
  // The noise puts a row on the wrong side of one of two borders with the probability 4 × 0.25 / √(2π) / 3.
  CHECK_THAT(heldOut(1).accuracy(), WithinAbs(1 - 0.133, 0.025));
  for (const auto& [confidence, accuracy, rows] : heldOut(1).reliability())
    CHECK_THAT(accuracy, WithinAbs(confidence, 0.08));
  CHECK(heldOut(1).nll() < std::min(heldOut(0.6).nll(), heldOut(1.6).nll()));
}

TEST_CASE("Classes that never overlap still get probabilities short of certainty") {
  TableFit classes(tableOf({{0, 0.1, 0.2, 5, 5.1, 5.2}, {0, 0.1, 0, 0.1, 0, 0.1}, {0, 0, 0, 1, 1, 1}}),
                   {.classify = true});
  const ClassValidation leftOut = calibrate(classes.regressor, classes.monitor).leaveOneOut;
  CHECK(leftOut.accuracy() == 1);
  CHECK_THAT(leftOut.confidence(0), WithinAbs(13.0 / 14, 0.02));
}

TEST_CASE("The confusion matrix, the scores and the least certain rows follow from the labels") {
  const Observations rows =
      makeDataset(parseTable("x,kind\n1,b\n2,a\n3,b\n4,b\n"), {.classify = true}).training;
  Matrix scores(4, 2);
  std::ranges::copy(std::array{std::log(3), std::log(1.5), std::log(9), std::log(0.25)},
                    scores.column(1).begin());
  const ClassValidation validation(rows, scores, softmax(scores));
  CHECK(validation.accuracy() == 0.5);
  CHECK(error(validation.nll(), -std::log(0.75 * 0.4 * 0.9 * 0.2) / 4) < 1e-15);
  CHECK(error(validation.confusion().values(), std::array<double, 4>{0, 1, 1, 2}) == 0);
  CHECK(validation.byConfidence() == std::vector<Index>{1, 0, 3, 2});
}

Fit fitOf(const Table& table, const DataOptions& options) {
  Regressor regressor(runOptions());
  Monitor monitor;
  return fit(regressor, makeDataset(table, options), {}, {}, monitor);
}

std::string joined(const std::vector<std::string>& notes) { return fmt::format("{}", fmt::join(notes, " ")); }

TEST_CASE("What a rare class is called changes nothing") {
  Random random(1);
  Table table = labelledTable(300, random);
  const auto likelihoodWith = [&](double rareLabel) {
    table.columns[2].values[0] = rareLabel;
    return fitOf(table, {.classify = true}).logLikelihood;
  };
  CHECK_THAT(likelihoodWith(0), WithinAbs(likelihoodWith(9), 1e-3));
}

/// Three classes, each scattered by 1 about a corner of a triangle, at 2.5 from its centre.
Table blobs(Index rows, Random& random) {
  std::vector<Values> columns(3);
  for (Index row = 0; row < rows; ++row) {
    const double label = columns[2].emplace_back(row % 3);
    columns[0].push_back(random.normal() + 2.5 * std::cos(2 * std::numbers::pi * label / 3));
    columns[1].push_back(random.normal() + 2.5 * std::sin(2 * std::numbers::pi * label / 3));
  }
  return tableOf(columns);
}

// The nearest corner is right for 97.2% of rows, and the true probabilities have an NLL of 0.077.
TEST_CASE("By default, classes that overlap a little are told apart nearly as well as can be") {
  Random random(GENERATE(range(1, 7)));
  const Dataset dataset = makeDataset(blobs(3000, random), {.holdOut = {0.95}, .classify = true});
  Regressor regressor(runOptions());
  Monitor monitor;
  Model start;
  start.noise.value = GENERATE(std::optional<double>(), std::optional(1e-9));
  CHECK(fit(regressor, dataset, start, {}, monitor).notes.empty());
  const ClassValidation scored =
      classifyRows(regressor, dataset.heldOut, calibrate(regressor, monitor).link, monitor);
  CHECK(scored.accuracy() > 0.955);
  CHECK(scored.nll() < 0.14);
  CHECK(std::ranges::min(scored.probabilities.values()) > 0.99 / (151 * 3));
}

TEST_CASE("Amounts are taken for labels only if their column is named") {
  const Table table = parseTable("kind,length,width\na,1,0.5\nb,2,1.5\na,4,0.5\n");
  CHECK_THROWS_WITH(makeDataset(table, {.classify = true}), mentions("\"width\" holds amounts, such as 0.5"));
  CHECK(makeDataset(table, {.target = "width", .classify = true}).classes == Values{0.5, 1.5});
}

TEST_CASE("Labels that the inputs cannot explain are said to be noise") {
  Random random(3);
  const Table table =
      tableOf({uniformValues(200, 1, random),
               mapped(uniformValues(200, 2, random), [](double x) { return std::floor(x); })});
  CHECK_THAT(joined(fitOf(table, {.classify = true}).notes), mentions("explained as noise"));
}

TEST_CASE("Several targets that are pasted twice lose their copies, but labels always stay") {
  Random random(1);
  Table table = labelledTable(40, random);
  std::vector<Values> twice;
  for (const Column& column : table.columns) twice.emplace_back(column.values).append_range(column.values);
  CHECK(makeDataset(tableOf(twice), {.target = "2", .moreTargets = {"3"}}).training.count() == 40);
  CHECK(makeDataset(tableOf(twice), {.classify = true}).training.count() == 80);
  CHECK(makeDataset(tableOf({{1, 1, 1, 2, 2, 3}, {0, 0, 0, 1, 1, 0}}), {.classify = true}).training.count() ==
        6);
}

TEST_CASE("A further target is checked as the first is") {
  Random random(1);
  const Values x = uniformValues(150, 3, random);
  const Values smooth = noisy(mapped(x, [](double u) { return std::sin(2 * u); }), 0.05, 1);
  const DataOptions options{.moreTargets = {"x2"}};
  CHECK_THROWS_WITH(fitOf(tableOf({x, Values(150, 4), smooth}), options), mentions("\"x2\" is constant"));
  CHECK_THAT(joined(fitOf(tableOf({x, noisy(Values(150), 1, 2), smooth}), options).notes),
             mentions("bands of \"y\"") && mentions("too wide"));
  Values alike = noisy(mapped(x, [](double u) { return 50 * std::cos(2 * u); }), 2.5, 2);
  CHECK(fitOf(tableOf({x, alike, smooth}), options).notes.empty());
  std::fill_n(alike.begin(), 6, -9999);
  CHECK_THAT(joined(makeDataset(tableOf({x, alike, smooth}), options).notes), mentions("-9999"));
}

TEST_CASE("A file of targets gives its labels, not the numbers of its rows") {
  Table table = parseTable("x\n1\n2\n3\n");
  joinTarget(table, parseTable("id,kind\n1,a\n2,b\n3,a\n"), {.classify = true});
  CHECK(table.columns.back().name == "kind");
}

TEST_CASE("Classes and several targets survive a project, and what does not suit them is refused") {
  Random random(1);
  const Table table = labelledTable(300, random);
  for (const DataOptions& options : {DataOptions{.classify = true}, DataOptions{.moreTargets = {"2"}}}) {
    const Project saved = parseProject(serialise({table, options}), "saved");
    CHECK(makeDataset(saved.table, saved.data).training == makeDataset(table, options).training);
  }
  CHECK_THROWS_WITH(makeDataset(table, {.target = "x1", .classify = true}), mentions("300 different values"));
  CHECK_THROWS_WITH(makeDataset(table, {.logTarget = true, .classify = true}), mentions("not for classes"));
  CHECK_THROWS_WITH(makeDataset(table, {.target = "y", .moreTargets = {"y"}}), mentions("chosen twice"));
}

}  // namespace
}  // namespace gpscope::test
