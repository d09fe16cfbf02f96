#include "data/dataset.hpp"

#include <set>

#include <fmt/core.h>
#include "core/errors.hpp"
#include "core/statistics.hpp"
#include "data/generators.hpp"
#include "data/missing_codes.hpp"
#include "data/spring_chain.hpp"
#include "import/reader.hpp"

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"

namespace gpscope::test {
namespace {

Values valuesOf(const Matrix& matrix) { return {matrix.values().begin(), matrix.values().end()}; }

}  // namespace

TEST_CASE("Lags give each row its history, the oldest first") {
  Table table = parseTable("5\n7\n6\n9\n", "u.txt");
  joinTarget(table, parseTable("10\n20\n30\n40\n", "y.txt"), {});
  const Dataset cut = makeDataset(table, {.lags = 3});
  CHECK(valuesOf(cut.training.inputs) == Values{5, 7, 7, 6, 6, 9});
  CHECK(targetsOf(cut.training) == Values{30, 40});
  CHECK(cut.inputs[0].name == "column1[-2]");
  const Dataset padded = makeDataset(table, {.lags = 2, .padZeros = true});
  CHECK(valuesOf(padded.training.inputs) == Values{0, 5, 7, 6, 5, 7, 6, 9});
  CHECK_THROWS_WITH(makeDataset(table, {.lags = 5}), mentions("too few for 5 lags"));
  CHECK_THROWS_WITH(joinTarget(table, parseTable("1\n2\n", "short.txt"), {}),
                    mentions("short.txt has 2 rows"));
}

TEST_CASE("An excluded row still serves as history for later ones") {
  const Dataset dataset =
      makeDataset(tableOf({{5, 7, 6, 9}, {1, 2, 3, 4}}), {.lags = 2, .excludedRows = {2}});
  CHECK(valuesOf(dataset.training.inputs) == Values{5, 6, 7, 9});
  CHECK_THROWS_WITH(makeDataset(tableOf({{5, 7}, {1, 2}}), {.excludedRows = {2}}), mentions("no row 3"));
}

TEST_CASE("Columns are chosen by name or number, once each") {
  const Table table = tableOf({{5, 7, 6}, {1, 4, 2}, {3, 3, 8}});
  const Dataset dataset = makeDataset(table, {.inputs = {"3"}, .target = "x1"});
  CHECK(valuesOf(dataset.training.inputs) == Values{3, 3, 8});
  CHECK(targetsOf(dataset.training) == Values{5, 7, 6});
  CHECK_THROWS_WITH(makeDataset(table, {.target = "z"}),
                    mentions(R"(no column "z". It has "x1", "x2" and "y")"));
  CHECK_THROWS_WITH(makeDataset(table, {.inputs = {"y"}, .target = "y"}), mentions("chosen twice"));
}

TEST_CASE("A column's name may have outer spaces") {
  Table table = tableOf({{5, 7, 6}, {1, 4, 2}, {3, 3, 8}});
  table.columns[0].name = "depth";
  table.columns[1].name = " depth";
  CHECK(valuesOf(makeDataset(table, {.inputs = {" depth"}}).training.inputs) == Values{1, 4, 2});
}

TEST_CASE("A log target and known noise move to the model's scale") {
  const Dataset dataset =
      makeDataset(tableOf({{5, 7}, {0.5, 2}, {1, 10}}), {.noiseSd = "x2", .logTarget = true});
  CHECK(targetsOf(dataset.training) == Values{0, std::log(10.0)});
  CHECK_THAT(dataset.training.knownVariances[1], WithinRel(0.04, 1e-14));
  CHECK_THROWS_WITH(makeDataset(tableOf({{5, 7}, {1, 0}}), {.logTarget = true}),
                    mentions("line 3") && mentions("no logarithm"));
  CHECK_THROWS_WITH(makeDataset(tableOf({{5, 7}, {1, -1}, {1, 2}}), {.noiseSd = "x2"}),
                    mentions("not a standard deviation"));
}

TEST_CASE("A hold-out splits the rows, at random by the seed or from the end") {
  const Table table = tableOf({evenlySpaced(0, 1, 50), evenlySpaced(3, 9, 50)});
  const auto split = [&](const HoldOut& holdOut) { return makeDataset(table, {.holdOut = holdOut}); };
  CHECK(split({0.06, true}).heldOut.rows == std::vector<Index>{47, 48, 49});
  const Dataset random = split({0.2, false, 1});
  std::set all(random.training.rows.begin(), random.training.rows.end());
  all.insert(random.heldOut.rows.begin(), random.heldOut.rows.end());
  CHECK(all.size() == 50);
  CHECK(random.training.count() == 40);
  CHECK(random.heldOut == split({0.2, false, 1}).heldOut);
  CHECK(random.heldOut != split({0.2, false, 2}).heldOut);
}

TEST_CASE("A copy with a spreadsheet's digits is a copy, and a second code does not hide the first") {
  Values x = noisy(Values(20), 1, 1);
  for (const double value : Values(x)) x.push_back(std::stod(fmt::format("{:.15g}", value)));
  CHECK(makeDataset(tableOf({x, x}), {}).training.count() == 20);
  x.insert(x.end(), {-999, -888});
  CHECK(suspectedMissingCode(x, extremesOf(x)).value().value == -999);
}

TEST_CASE("Ordinary extremes are not taken for missing-value codes") {
  const auto suspectIn = [](const Values& values) {
    const std::optional<Extreme> code = suspectedMissingCode(values, extremesOf(values));
    return code ? std::optional(code->value) : std::nullopt;
  };
  CHECK_FALSE(suspectIn(Values{-5, -5, -5, -2.4, -2.4, -2.3, -2.3, -2.2, -2.2, 0, 0, 0}));
  CHECK_FALSE(suspectIn(Values{0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1}));
  CHECK_FALSE(suspectIn(noisy(Values(500), 1, 1)));
}

TEST_CASE("Test functions take their published values") {
  const auto at = [](std::string_view name, const Values& point) {
    return std::ranges::find(testFunctions(), name, &TestFunction::name)->evaluate(point);
  };
  CHECK_THAT(at("branin", {std::numbers::pi, 2.275}), WithinAbs(0.397887, 1e-6));
  CHECK_THAT(at("forrester", {0.757249}), WithinAbs(-6.02074, 1e-5));
  CHECK_THAT(at("friedman", {0.5, 1, 0, 1, 1}), WithinAbs(30, 1e-12));
}

TEST_CASE("The spring chain settles where statics says, and one linear mass follows its closed form") {
  // Each link stretches by the d that solves 20 d + 40 d³ = 15.
  CHECK_THAT(simulate({}, Values(200, 15)).columns[1].values.back(), WithinAbs(3 * 0.5, 1e-9));
  const SpringChain undamped{.masses = 1, .stiffness = 4, .cubicStiffness = 0, .damping = 0};
  CHECK_THAT(simulate(undamped, Values(6, 8)).columns[1].values.back(),
             WithinAbs(2 * (1 - std::cos(2 * 3.0)), 1e-7));
  CHECK_THROWS_AS(simulate({.stiffness = 1e9}, Values(50, 1)), InputError);
}

TEST_CASE("Both drives have the size that was asked for") {
  Random random(1);
  CHECK_THAT(summarise(multisine(20'000, 5, random)).deviation, WithinRel(5, 0.05));
  CHECK_THAT(summarise(randomSteps(20'000, 5, random)).deviation, WithinRel(5, 0.05));
}

}  // namespace gpscope::test
