#include <cmath>

#include "data/inspection.hpp"
#include "data/matching.hpp"
#include "gp/diagnostics.hpp"
#include "gp/suggestions.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"

namespace gpscope::test {
namespace {

double yieldAt(double x, double soil) { return std::sin(x) + (soil == 1 ? 3 : -soil); }

/// The middle category is the highest, so no ordering of them would do.
Table soilTable() {
  Random random(1);
  const Values x = uniformValues(90, 6, random);
  const Values soils = mapped(x, [&](double) { return static_cast<double>(random.below(3)); });
  Values y(x.size());
  std::ranges::transform(x, soils, y.begin(), yieldAt);
  Table table = tableOf({x, soils, noisy(y, 0.05, 1)});
  table.columns[1] = {"soil", ColumnType::text, soils, {"clay", "loam", "sand"}};
  return table;
}

}  // namespace

TEST_CASE("Text is a categorical input, which is matched by its words") {
  const Table table = soilTable();
  const DataOptions options{.inputs = {"x1", "soil"}};
  Fitted fitted(table, {.data = options});
  CHECK(fitted.dataset.inputs.at(2).name == "soil=loam");
  const auto pointsIn = [&](std::string_view text) {
    return MatchedTable(readLike(table, Source("new.csv", text), {}), table, fitted.dataset, options)
        .points();
  };
  const Matrix points = pointsIn("Soil,x1\nsand,2\nloam,4\n");
  const Values mean = posteriorAt(fitted.regressor, points, Spread::none, fitted.monitor).mean;
  CHECK(rootMeanSquareError(mean, {yieldAt(2, 2), yieldAt(4, 1)}) < 0.06);
  CHECK_THROWS_WITH(pointsIn("soil,x1\nsand,2\npeat,4\n"),
                    mentions("line 3") && mentions("\"peat\"") && mentions("clay, loam and sand"));

  Random random(1);
  const Values relevance = inputRelevance(fitted.regressor, fitted.dataset.variables, random, fitted.monitor);
  REQUIRE(relevance.size() == 2);
  CHECK(relevance[1] > 0.8);
  const Matrix best = suggestPoints(fitted.regressor, candidatePoints(fitted.dataset, random), Goal::maximum,
                                    1, fitted.monitor)
                          .points;
  const Column soil = inputColumns(fitted.dataset.variables, best).at(1);
  CHECK(soil.format(soil.values[0]) == "loam");
  CHECK(best(0, 1) + best(0, 2) + best(0, 3) == 1);
}

TEST_CASE("Numbers can name categories, but not one that no fitted row has") {
  const Table table =
      parseTable("site,y\n1,2\n2,3\n3,5\n", "in.csv", {.types = {{"site", ColumnType::text}}});
  const DataOptions options{.inputs = {"site"}, .excludedRows = {2}};
  const Dataset dataset = makeDataset(table, options);
  CHECK(MatchedTable(parseTable("2\n"), table, dataset, options).points()(0, 1) == 1);
  CHECK_THROWS_WITH(MatchedTable(parseTable("3\n"), table, dataset, options), mentions("no category \"3\""));
}

TEST_CASE("Categories that look like one mistyped are pointed out") {
  const Dataset dataset =
      makeDataset(parseTable("site,y\nnorth,2\nNorth.,3\nsouth,5\n"), {.inputs = {"site"}});
  CHECK_THAT(dataset.notes.at(0), mentions("\"North.\" and \"north\""));
}

TEST_CASE("Text cannot be the target, nor can free text be an input") {
  CHECK_THROWS_WITH(makeDataset(soilTable(), {.target = "soil"}), mentions("holds text"));
  std::string text = "id,y\n";
  for (int row = 0; row < 300; ++row) text += "run" + std::to_string(row) + ",1\n";
  CHECK_THROWS_WITH(makeDataset(parseTable(text), {.inputs = {"id"}}), mentions("more than 200"));
}

TEST_CASE("An inspection counts the rows that each choice costs") {
  const Table table = parseTable("a,b,c,y\n5,,,1\n6,2,,2\n,2,3,3\n,,3,4\n9,2,3,5\n7,-9,3,6\n");
  const Inspection inspection = inspect(table, {.inputs = {"a", "b"}, .missing = {"-9"}});
  CHECK(inspection.completeRows == 2);
  CHECK(inspection.columns[0].cost == 1);
  CHECK(inspection.columns[1].cost == 2);
  CHECK(inspection.columns[1].missing == 3);
  CHECK(inspection.columns[1].minimum == 2);
  CHECK(inspection.columns[2].cost == 1);
  CHECK(inspection.columns[2].role == ColumnRole::unused);
}

}  // namespace gpscope::test
