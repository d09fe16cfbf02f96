#include "data/matching.hpp"
#include "documents/data_files.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"
#include "support/table_text.hpp"

namespace gpscope::test {
namespace {

Project importText(std::string_view text, const DataOptions& options) {
  return importData({Source("in.csv", text), {}, {}}, options);
}

}  // namespace

TEST_CASE("A missing-value code can apply to one column", "[import]") {
  const std::string entry = GENERATE("height=99", "3=99.0", "Height = 99");
  const Project project = importText("site,direction,height\nlost,99,1.5\nB,120,99\nC,80,lost\nD,99,2\n",
                                     {.missing = {entry, "height=lost"}});
  const Dataset dataset = makeDataset(project.table, project.data);
  CHECK(targetsOf(dataset.training) == Values{1.5, 2});
  CHECK(dataset.training.inputs == Matrix(asColumn(Values{99, 99})));
  CHECK(joinCells(project.table, 0) == "lost|B|C|D");
  CHECK(inspect(project.table, project.data).columns[2].missing == 2);
}

TEST_CASE("A column's code follows that column in a file of points", "[import]") {
  const Project project = importText("a,b,y\n1,5,1\n4,6,2\n3,9,4\n", {.missing = {"2=9", "b=lost"}});
  const Dataset dataset = makeDataset(project.table, project.data);
  const Source source("points", GENERATE(as<std::string>(), "b,a\n7,9\n9,2\nlost,2\n", "9,7\n2,9\n2,lost\n"));
  const Table table = readLike(project.table, source, {.missingWords = project.data.missing});
  const Matrix points = MatchedTable(table, project.table, dataset, project.data).points();
  CHECK(points(0, 0) == 9);
  CHECK(completeRows(points) == std::vector<Index>{0});
}

TEST_CASE("A code's column must exist, and a code may contain an equals sign", "[import]") {
  CHECK_THROWS_WITH(makeDataset(parseTable("x,y\n1,2\n"), {.missing = {"depth=0"}}),
                    mentions("--missing \"depth=0\"") && mentions("no column \"depth\""));
  const Project project =
      importText("x,y\n1,2\n3,<=0.1\n4,n=0\n5,6\n7,99%\n", {.missing = {"<=0.1", "*=n=0", "y=99%"}});
  CHECK(joinCells(project.table, 1) == "2|||6|");
  CHECK(formatRoles(project.table, project.data) == "it");

  std::string stored = serialise(project);
  stored.replace(stored.find("\"version\":2"), 11, "\"version\":1");
  stored.replace(stored.find("*=n=0"), 2, "");
  stored.replace(stored.find("crc32") + 7, stored.find('\n') - stored.find("crc32") - 8, "null");
  CHECK(parseProject(stored, "stored").data.missing == project.data.missing);
}

TEST_CASE("A suspected code is suggested per column if it is a valid value elsewhere", "[import]") {
  std::string text = "direction,tide,height,level\n";
  for (int i = 0; i < 20; ++i)
    text += fmt::format("{},99.0,{},{}\n", 89 + 10 * i, i % 5 == 0 ? 99 : 1 + i / 8.0, i % 7 == 0 ? -999 : i);
  CHECK_THAT(joinNotes(parseTable(text)),
             mentions("(--missing=tide=99 --missing=height=99)") && mentions("(--missing=-999)"));
}

TEST_CASE("A column of uncertainties is neither the default target nor an input", "[import]") {
  const auto [header, expected] = GENERATE(table<std::string, std::string>({
      {"time,mnvel,errvel", "itu"},
      {"t,flux,Flux_Err", "itu"},
      {"t,rv (m/s),e_rv (m/s)", "itu"},
      {"x,y,sigma_y", "itu"},
      {"x,y,dy", "itu"},
      {"x,y,err", "itu"},
      {"rate,depth,error", "iit"},
      {"x,do,dose", "iit"},
      {"t,nominal,signal", "iit"},
      {"x,depth,test_error", "iit"},
  }));
  CAPTURE(header);
  CHECK(formatRoles(parseTable(header + "\n0.5,10,0.5\n1.5,-20,0.7\n2.5,15,0.6\n")) == expected);
}

TEST_CASE("A column of uncertainties can be given any role", "[import]") {
  const Table table = parseTable("t,v,v_err\n0.5,10,0.5\n1.5,20,0.7\n");
  CHECK_THAT(joinNotes(table), mentions("--noise-sd=v_err"));
  CHECK(formatRoles(table, {.target = "v"}) == "itu");
  CHECK(formatRoles(table, {.noiseSd = "v_err"}) == "itn");
  CHECK(formatRoles(table, {.target = "v_err"}) == "iit");
  CHECK(formatRoles(table, {.inputs = {"v"}}) == "uit");
  CHECK(formatRoles(parseTable("v,v_err\n10,0.5\n20,0.7\n")) == "it");
  CHECK(formatRoles(parseTable("t,strain,sigma\n0.5,0.1,200\n1.5,0.2,350\n")) == "iit");
}

TEST_CASE("An error names the option that corrects it", "[import]") {
  struct Case {
    std::string text;
    ImportOptions options;
    std::string expected;
  };
  const auto [text, options, expected] = GENERATE(
      Case{"x,y\n1,2\n2,lost\n3,4\n4,n d\n5,6\n", {}, "give --missing=lost --missing='n d'."},
      Case{"x,y\n1,lost\n2,lost\n3,4\n", {}, "give --missing=lost."},
      Case{"x;y\n1;2,5\n2;3,5\n", {.decimalMark = '.'}, "give --decimal comma"},
      Case{"x;y\n1;2,5\n2;3,5\n3;4.5\n", {}, "decimal point, unlike other cells"},
      Case{"d,y\n01/13/2024,2\n01/14/2024,3\n", {.dateOrder = DateOrder::dayFirst}, "--date-order mdy"},
      Case{"id,y\n1,1\n2,1\n3,1\n4,1\n5,1\n6a,2\n6b,3\n6c,4\n6d,5\n", {}, "--type=id=text"},
      Case{"x;y\n1;2\n3;4\n", {.separator = ','}, "--separator semicolon"});
  CAPTURE(text);
  const std::string problem = inspect(parseTable(text, "in.csv", options), {}).problem;
  CHECK_THAT(problem, mentions(expected));
  CHECK(problem.contains("--missing") == expected.contains("--missing"));
}

TEST_CASE("An error on a cover sheet lists the other sheets", "[import]") {
  Table cover = parseTable("Report,Author\nTrial,Kim\n");
  cover.reading.sheets = {"Cover", "Runs"};
  cover.reading.found.sheet = "Cover";
  const DataOptions options{.target = GENERATE("", "yield", "Author")};
  CHECK_THROWS_WITH(makeDataset(cover, options), mentions("--sheet; the sheets are \"Cover\" and \"Runs\""));
  cover.reading.chosen.sheet = "Cover";
  CHECK_THROWS_WITH(makeDataset(cover, options), !mentions("--sheet"));
}

}  // namespace gpscope::test
