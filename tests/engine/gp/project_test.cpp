#include "gp/project.hpp"

#include "core/errors.hpp"
#include "core/files.hpp"
#include "covariance/parser.hpp"
#include "data/dates.hpp"
#include "support/catch.hpp"
#include "support/fitted.hpp"
#include "support/problems.hpp"

namespace gpscope::test {
namespace {

constexpr const char* kVersion1 = "tests/fixtures/version1.gpscope";

}  // namespace

TEST_CASE("A version 1 project opens whole") {
  const Project project = loadProject(kVersion1);
  CHECK(project.table.source == "wells.csv");
  REQUIRE(project.table.columnCount() == 5);
  CHECK(project.table.columns[0].type == ColumnType::date);
  CHECK(formatDate(project.table.columns[0].values[1]) == "2024-01-08");
  CHECK(project.table.columns[1].type == ColumnType::text);
  CHECK(project.table.columns[1].format(project.table.columns[1].values[1]) == "west");
  CHECK(project.table.columns[4].unit == "l/s");
  CHECK(project.table.reading.chosen ==
        ImportOptions{.dateOrder = DateOrder::dayFirst, .types = {{"site", ColumnType::text}}});
  CHECK(project.table.reading.found.decimalMark == ',');
  CHECK(project.table.columns[2].name == "Tiefe, \"m\" ±");
  CHECK(std::isnan(project.table.columns[4].values[3]));
  CHECK(project.data == DataOptions{.inputs = {"day", "Tiefe, \"m\" ±"},
                                    .target = "flow",
                                    .noiseSd = "sd",
                                    .lags = 2,
                                    .padZeros = true,
                                    .missing = {"-999"},
                                    .logTarget = true,
                                    .keepRepeats = true,
                                    .excludedRows = {1},
                                    .holdOut = {0.25, true, 7, {7}},
                                    .lagOrder = "file"});
  CHECK(project.model ==
        Model{parseKernel("rbf(variance=0.5, length=fixed(30), on=day) + linear(variance=0.1)"),
              {0.01, true},
              PriorMean::zero,
              1e-10});
  CHECK(project.view.at("example") == "kept");
  CHECK(makeDataset(project.table, project.data).training.rows == std::vector<Index>{0, 2, 4, 6});
}

// The expected rows are those that version 1 wrote with --residuals, counted from 0.
TEST_CASE("A version 1 project keeps its held-out rows, also once it is saved again") {
  const Project opened = loadProject("tests/fixtures/version1_hold_out.gpscope");
  for (const Project& project : {opened, parseProject(serialise(opened), "copy")})
    CHECK(makeDataset(project.table, project.data).heldOut.rows == std::vector<Index>{0, 3, 9, 19});
}

TEST_CASE("Saving and opening changes no bit") {
  Random random(1);
  Project project = loadProject(kVersion1);
  project.table.columns[4].values = uniformValues(project.table.rowCount(), 1e-7, random);
  project.model = {
      parseKernel(randomKernel(2, random)), {random.uniform()}, PriorMean::average, random.uniform()};
  const Project opened = parseProject(serialise(project), "copy");
  CHECK(opened.table.columns[4].values == project.table.columns[4].values);
  CHECK(opened.table.reading.chosen == project.table.reading.chosen);
  CHECK(opened.table.columns[1].categories == project.table.columns[1].categories);
  CHECK(opened.data == project.data);
  CHECK(opened.model == project.model);
  CHECK(opened.view == project.view);
}

TEST_CASE("A project that is cut short or altered anywhere is refused") {
  const std::string text = readFile(kVersion1);
  for (std::size_t at = 0; at + 2 < text.size(); ++at) {
    CAPTURE(at);
    std::string altered = text;
    altered[at] = altered[at] == '7' ? '8' : '7';
    REQUIRE_THROWS_WITH(parseProject(text.substr(0, at), "p.gpscope"),
                        mentions("p.gpscope") && mentions("damaged"));
    REQUIRE_THROWS_AS(parseProject(altered, "p.gpscope"), InputError);
  }
}

TEST_CASE("A project from a newer version, or another kind of file, is refused with the reason") {
  CHECK_THROWS_WITH(parseProject("{\"format\":\"gpscope-project\",\"version\":99,\n<anything>", "p"),
                    mentions("newer GPScope") && mentions("version 99"));
  CHECK_THROWS_WITH(parseProject("x,y\n1,2\n", "p"), mentions("not a GPScope project"));
}

TEST_CASE("A project still opens after its line endings were converted") {
  std::string converted;
  for (const char c : readFile(kVersion1)) converted += c == '\n' ? "\r\n" : std::string(1, c);
  CHECK(parseProject(converted, "p").model == loadProject(kVersion1).model);
}

}  // namespace gpscope::test
