#include "import/text_stream.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"
#include "support/table_text.hpp"

namespace gpscope::test {

TEST_CASE("A last row is data even if its category is the name of a statistic", "[import]") {
  const std::string label = GENERATE("SE", "SD", "min", "max", "mean", "Total", "count");
  CAPTURE(label);
  CHECK(joinCells(parseTable("region,y\nNE,1\nNW,2\nSW,4\n" + label + ",4\n"), 0) == "NE|NW|SW|" + label);
  CHECK(parseTable("region,x\nNE,0.5\nNW,0.5\nSW,0.5\n" + label + ",0.5\n").rowCount() == 4);
  CHECK(parseTable("region,soil\nNE,clay\n" + label + ",sand\n").rowCount() == 2);
  CHECK(parseTable("x,region,y\n1,NE,2\n," + label + ",3\n").rowCount() == 2);
  CHECK_THAT(formatRoles(parseTable("region,x,y\nNE,1,2\nNW,3,4\n" + label + ",5,oops\n")),
             mentions("line 4"));
}

TEST_CASE("A labeled row is a summary only if it is computed from the rows above", "[import]") {
  const std::string rows = "id,y,rate\nA,1,0.5\nB,2,0.25\nC,4,0.75\n";
  const std::string footer =
      GENERATE("Total,7,0.5\n", "Mean,2.33,0.5\nSD,1.53,0.25\n", "Min,1,0.25\nSum,7,\n",
               "Mean,2.3,0.5\nSD,1.5,0.25\nn,3,3\nRSD (%),65,50\n",
               ",,\nMin,1,0.25\nMax,4,0.75\nMedian,2,0.5\n", ",,\nTotal:,7,1.5\n\nSource: our own\n");
  CAPTURE(footer);
  const Table table = parseTable(rows + footer);
  CHECK(joinCells(table, 1) == "1|2|4");
  CHECK(table.columns[0].categories == std::vector<std::string>{"A", "B", "C"});
  CHECK_THAT(joinNotes(table), mentions("below the table"));

  CHECK(joinCells(parseTable(rows + "SE,3,0.5\nTotal,10,2\n"), 0) == "A|B|C|SE");
  CHECK(joinCells(parseTable(rows + "SE,0,0.5\nTotal,7,2\n"), 0) == "A|B|C|SE");
  CHECK(parseTable(rows + "Mean,2.33,0.6\n").rowCount() == 4);
  CHECK_THAT(joinNotes(parseTable(rows + "Total,9,1\n")), mentions("--exclude 4"));
}

TEST_CASE("A known category is data even if its value equals the mean", "[import]") {
  CHECK(parseTable("method,y\nmean,1\nfit,2\nraw,3\nmean,2\n").rowCount() == 4);
  const Table training = parseTable("method,x\nmean,1\nfit,2\n");
  CHECK(readLike(training, Source("points", "method,x\nfit,1\nfit,2\nfit,3\nmean,2\n"), {}).rowCount() == 4);
}

TEST_CASE("A line that starts with # is data if it fits the table", "[import]") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"run,y\n#1,2.5\n#2,3.5\n#3,4.5\n", "#1|#2|#3"},
      {"run;y\n#1;2,5\nB;3,5\n#3;4,5", "#1|B|#3"},
      {"#1 2.5\n#2 3.5\n", "#1|#2"},
      {"#1,2.5\nB,3.5\nC,4.5\n", "#1|B|C"},
      {"#run,y\n#1,2.5\n#2,3.5\n", "#1|#2"},
      {"run\n#1\n#2\n", "#1|#2"},
      {"color,soil\n#ff0000,clay\n#00ff00,sand\n", "#ff0000|#00ff00"},
      {"#gain,5\nrun,y\n#1,2.5\n# a pause\n#paused, twice\n#padded,\n#2,3.5\n", "#1|#2"},
      {"run,y\nA,1\n# B,2\n##C,3\n#\"D\n#E,\"4\nF,5\n", "A|F"},
      {"x,y\n1,2\n#1.5,9\n#2.5,9\n#2.7,9\n3,4\n", "1|3"},
      {"#a=1\n#b=2\n#c=3\nx,y\n1,2\n#d=4\n#e=5\n#f=6\n#g=7\n", "1"},
  }));
  CAPTURE(text);
  CHECK(joinCells(parseTable(text), 0) == expected);
}

TEST_CASE("A row that starts with # and has a bad cell is reported, not skipped", "[import]") {
  const std::string row = GENERATE("#3,3,<0.1\n", "#3,3\n");
  CHECK_THAT(formatRoles(parseTable("well,x,y\n#1,1,0.5\n#2,2,0.7\n" + row + "#4,4,0.2\n")),
             mentions("line 4"));
}

TEST_CASE("An explicit comment mark applies to every line", "[import]") {
  const std::string text = "run,y\nA,1\n#B,2\nC,3\n";
  CHECK_THAT(joinNotes(parseTable(text)), mentions("1 line starting with #") && mentions("--comment '#'"));
  CHECK(joinCells(parseTable(text, "in.csv", {.commentMark = '#'}), 0) == "A|C");
}

TEST_CASE("Rows that start with # are read in every block", "[import]") {
  constexpr Index kRowCount = 100'000;
  std::string text = "run,y\n";
  for (Index i = 0; i < kRowCount; ++i) text += fmt::format("#{},{}\n", i % 7, i);
  const Table table = parseTable(text);
  CHECK(table.rowCount() == kRowCount);
  CHECK(table.columns[1].values.back() == kRowCount - 1);
}

TEST_CASE("A row that fits the table is not taken for a header", "[import]") {
  CHECK(joinCells(parseTable("0,1\n2,3\n0,1\n", "in.csv", {.hasHeader = true}), 0) == "2|0");
  CHECK(joinCells(parseTable("A,,\nB,1,2\nC,3,4\n"), 0) == "A|B|C");
  CHECK(joinCells(parseTable("0,1,2\n0.5,3,2.5\n1,4,2\n"), 0) == "0|0.5|1");
  CHECK(joinCells(parseTable("A,2000,2001\nB,2003,2005\nC,1999,2004\n"), 0) == "A|B|C");
  CHECK(joinCells(parseTable("a,b,c\n2000,2001,2002\n1,2,3\n"), 0) == "2000|1");
  CHECK(joinCells(parseTable("site,y\nA,lost\nA,2\nB,3\n"), 0) == "A|A|B");
  std::string sparseNotes = "site,y,note\nA,,broken\n";
  for (int i = 0; i < 10; ++i) sparseNotes += "B,1,\n";
  CHECK(joinColumns(parseTable(sparseNotes), &Column::name) == "site|y|note");
  CHECK(parseTable(sparseNotes).rowCount() == 11);
}

TEST_CASE("Years and dates can be column names", "[import]") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"\"Source\",\"Census\",\n\n\"Updated\",\"2020-05-06\",\n\n\"Town\",\"Code\",\"1990\",\"1991\","
       "\"1992\",\n"
       "\"Ash\",\"A\",\"510\",\"520\",\"\",\n\"Elm\",\"E\",\"70\",\"75\",\"\",\n",
       "Town|Code|1990|1991|1992"},
      {"Town,2020,2010,1995\nAsh,5,4,3\nElm,7,8,9\n", "Town|2020|2010|1995"},
      {"Town;2023;2024\nAsh;5;4\nElm;7;8\n", "Town|2023|2024"},
      {"Town,2024-01,2024-02\nAsh,5,4\nElm,7,8\n", "Town|2024-01|2024-02"},
  }));
  CAPTURE(text);
  const Table table = parseTable(text);
  CHECK(joinColumns(table, &Column::name) == expected);
  CHECK(joinCells(table, 0) == "Ash|Elm");
}

TEST_CASE("Comments can hold the names and the units", "[import]") {
  const auto [comments, names, units] = GENERATE(table<std::string, std::string, std::string>({
      {"#DIR SPD  TEMP\n#deg m/s  degC\n", "DIR|SPD|TEMP", "deg|m/s|degC"},
      {"# Mast 3\n# id  speed  temp\n#     m/s    degC\n# ---------\n", "id|speed|temp", "|m/s|degC"},
      {"id speed temp\n# - [m/s] [K]\n", "id|speed|temp", "|m/s|K"},
      {"# id, lat, lon\n", "id|lat|lon", "||"},
      {"# t (s); wind speed; T\n", "t (s)|wind speed|T", "||"},
      {"# My first run\n# t v a\n", "t|v|a", "||"},
  }));
  CAPTURE(comments);
  const Table table = parseTable(comments + "10 1.5 7.5\n20 2.5 8.5\n");
  CHECK(joinColumns(table, &Column::name) == names);
  CHECK(joinColumns(table, &Column::unit) == units);
  CHECK(joinCells(table, 0) == "10|20");
}

TEST_CASE("A station file has aligned units, flags, missing marks and remarks", "[import]") {
  const int remarkCount = GENERATE(1, 12);
  std::string text =
      "Hilltop\nLat 50.1 Lon -3.2, 80 metres\nA * marks an estimate.\n"
      "  year  no   high    rain   sun\n"
      "             degC      mm\n"
      "  1990   1    6.5    80.5   ---\n"
      "  1990   2    7.5*  *****  40.5#\n";
  for (int i = 0; i < remarkCount; ++i) text += "  1991   5    9.5    20.5  90.5*  Not checked\n";
  const Table table = parseTable(text);
  CHECK(joinColumns(table, &Column::name) == "year|no|high|rain|sun");
  CHECK(joinColumns(table, &Column::unit) == "||degC|mm|");
  CHECK(formatRoles(table) == "iiiit");
  CHECK(table.rowCount() == 2 + remarkCount);
  CHECK(joinCells(table, 2).starts_with("6.5|7.5|9.5"));
  CHECK(joinCells(table, 3).starts_with("80.5||20.5"));
  CHECK(joinCells(table, 4).starts_with("|40.5|90.5"));
  CHECK_THAT(joinNotes(table), mentions("\"Not checked\" on line 8") && mentions("\"7.5*\" on line 7"));
}

TEST_CASE("An extra field that may be data is an error, not a remark", "[import]") {
  const std::string text =
      GENERATE("x y\n1 2\n3 4 5\n6 7\n", "x y\n1 2\n3 4 NA\n6 7\n",
               "x y town\n1 2 Ash\n3 4 New Elm\n6 7 Oak\n", "x y at\n1 2 9:00\n3 4 6:00 PM\n6 7 8:00\n");
  CHECK_THAT(formatRoles(parseTable(text)), mentions("line 3: it has"));
}

TEST_CASE("A no-break space does not split a category", "[import]") {
  const Table table = parseTable(
      "site\u00A0name,y\nNew Elm,1\nNew\u00A0Elm,2\nNew Elm\u00A0,3\n\"\u202FNew Elm\",NA\u00A0\n\u00A0,5\n");
  CHECK(table.columns[0].name == "site name");
  CHECK(joinCells(table, 0) == "New Elm|New Elm|New Elm|New Elm|");
  CHECK(formatRoles(table, {.inputs = {"site name"}}) == "it");
  CHECK(joinCells(parseTable("site y\nNew\u00A0Elm 1\u00A0000\nAsh 2\n"), 1) == "1000|2");

  const Table stored{"old", true, {{"site\u00A0name", ColumnType::text, {0}, {"New\u00A0Elm"}}}, {2}};
  const Table points = readLike(stored, Source("points", "site\u00A0name,x\nNew\u00A0Elm,1\n"), {});
  CHECK(points.columns[0].name == stored.columns[0].name);
  CHECK(points.columns[0].categories == stored.columns[0].categories);
}

TEST_CASE("The first non-ASCII character is decoded at any offset from a chunk boundary", "[import]") {
  const auto [bytes, expected] = GENERATE(
      table<std::string, std::string>({{"é", "é"}, {"€", "€"}, {"𝜎", "𝜎"}, {"\xE9", "é"}, {"\x80", "€"}}));
  Random random(1);
  for (Index shift = 0; shift <= 4; ++shift) {
    const Index offset = static_cast<Index>(TextStream::kChunkBytes) * (1 + random.below(2)) - shift;
    const std::string prefix(offset, 'a');
    const std::string suffix(random.below(3), 'z');
    CAPTURE(expected, offset, suffix);
    TextStream stream(Source("in", fmt::format("{}{}{}", prefix, bytes, suffix)), {});
    std::string text;
    for (bool hasMore = true; hasMore;) hasMore = stream.read(text);
    CHECK(text.substr(offset) == expected + suffix);
  }
}

}  // namespace gpscope::test
