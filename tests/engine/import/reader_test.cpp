#include <fmt/format.h>
#include <iconv.h>
#include <zlib.h>

#include <cmath>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "data/csv_writer.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"

namespace gpscope::test {
namespace {

Dataset datasetOf(std::string_view text, const ImportOptions& options = {}) {
  return makeDataset(parseTable(text, "in.csv", options), {});
}

std::string notesOf(const Table& table) { return fmt::format("{}", fmt::join(table.notes, " ")); }

std::string repeated(std::string_view text, Index times) {
  std::string all;
  for (Index i = 0; i < times; ++i) all += text;
  return all;
}

std::string encoded(std::string text, const char* encoding) {
  std::string bytes(4 * text.size() + 4, '\0');
  char* from = text.data();
  char* to = bytes.data();
  std::size_t unread = text.size();
  std::size_t room = bytes.size();
  const std::shared_ptr<void> converter(iconv_open(encoding, "UTF-8"), iconv_close);
  iconv(converter.get(), &from, &unread, &to, &room);
  return bytes.substr(0, bytes.size() - room);
}

std::string gzipped(std::string_view text, int times = 1) {
  const ScratchFolder folder;
  gzFile file = gzopen(folder.path("packed").c_str(), "wb");
  gzfwrite(text.data(), 1, text.size(), file);
  gzclose(file);
  return repeated(readFile(folder.path("packed")), times);
}

}  // namespace

TEST_CASE("A table reads the same however people save it") {
  const std::string text = GENERATE(
      as<std::string>(), "a,b\n1.5,-2\n3,4000\n", "a,b\r\n1.5,-2\r\n3,4e3", "a;b\r1.5;-2\r3;4000\r",
      "a\tb\n1.5\t-2\n3\t4000\n", "a|b\n1.5|-2\n3|4000\n", "  a   b\n  1.5   -2\n 3 4000  \n\n",
      "a\t\tb\n1.5\t-2\n3\t\t4000\n", "\xEF\xBB\xBF\"a\",\"b\"\r\n\"1.5\",\"-2\"\r\n\"3\",\"4000\"\r\n",
      "a,\tb\n1.5,\t-2\n3,\t4000\n", "a,b\ns,degC\nAvg,Smp\n1.5,-2\n3,4000\n",
      "a, b,\n1.5, -2,\n\n3, +4000,\n,,\n", "a;b\n1,5;-2\n3;4.000\n", "a;b\n1,5;\u22122\n3;4\u00A0000,0\n",
      "a,b\n\"1,5\",-2\n3,4000\n", "a b\n1,5 -2\n3,0 4000\n", "a,b\n1.5,-2\n3,\"4,000\"\n",
      "a;b\n1.5;-2\n3;4'000\n", "a,b\n150%,-$2\n300 %,\"$4,000.00\"\n", "a b\n1.5D0 -2\n3 0.4D+04\n",
      "# made by hand\n\na,b\n1.5,-2\n# a remark\n3,4000\n", "# a b\n1.5 -2\n3 4000\n",
      "sep=;\na;b\n1.5;-2\n3;4000\n", "Run 7, second try\n\na,b\n1.5,-2\n3,4000\n",
      "Report;\nOperator;Kim\nGain;5\n;\na;b\n1.5;-2\n3;4000\n",
      "Results of run 7\na b\n1.5 -2\n3 4000\nEnd of run 7\n", "a,b\nm,(kg/s)\n1.5,-2\n3,4000\n",
      "Inputs,Outputs\na,b\n1.5,-2\n3,4000\n", "a,b\n1.5,-2\na,b\n3,4000\n",
      "a,b\n1.5,-2\n3,4000\nTotal,3998\n\nSource: our own\n", "```\na,b\n1.5,-2\n3,4000\n```\n",
      gzipped("a,b\n1.5,-2\n3,4000\n"));
  CAPTURE(text);
  const Table table = parseTable(text);
  REQUIRE(table.columnCount() == 2);
  CHECK(table.columns[0].name + table.columns[1].name == "ab");
  CHECK(table.columns[0].values == Values{1.5, 3});
  CHECK(table.columns[1].values == Values{-2, 4000});
  CHECK((table.columns[0].fault + table.columns[1].fault).empty());
}

TEST_CASE("Text is decoded, also where its first accent comes late") {
  const std::string encoding = GENERATE("UTF-8", "WINDOWS-1252", "UTF-16LE", "UTF-16BE", "UTF-32LE");
  const std::string mark = encoding.ends_with('E') ? "\uFEFF" : "";
  const std::string name = GENERATE("µm", "Größe in €", "t–ø");
  CAPTURE(encoding, name);
  CHECK(parseTable(encoded(mark + "x," + name + "\n1,2\n", encoding.c_str())).columns[1].name == name);
  const Table late = parseTable(
      encoded(mark + "x,y\n" + repeated("1.000000000,plain\n", 40'000) + "2," + name, encoding.c_str()));
  CHECK(late.columns[1].format(late.columns[1].values.back()) == name);
  CHECK(parseTable(encoded("x,Ток\n1,2\n", "KOI8-R"), "in.csv", {.encoding = "koi8-r"}).columns[1].name ==
        "Ток");
}

TEST_CASE("Columns are named, whatever the header lacks") {
  const auto [text, names] = GENERATE(table<std::string, std::string>({
      {"1.5,-2\n3,4\n", "column1|column2"},
      {"a,a,a_2,\"b\nc\"\n1,2,3,4\n", "a|a_3|a_2|b c"},
      {"a,b\n1958,3,4\n1959,5,6\n", "a|b|column3"},
      {"\"a\" \"b\"\n\"1\" 3 4\n\"2\" 5 6\n", "column1|a|b"},
      {",0,1\n0,1.5,2.5\n1,3.5,4.5\n", "column1|0|1"},
      {"id,400,410\n1,0.5,0.6\n2,0.7,0.8\n", "id|400|410"},
      {"Time (s)  Load (kN)\n1 2\n3 4\n", "Time (s)|Load (kN)"},
      {"site,y\nNew York,5\nRoom 5,7\n", "site|y"},
      {"x\n1,5\n2,5\n", "x"},
      {"x\n1\n2\n2,5\n", "x"},
      {"\"x\" \"y\"\n\"3\" 0.5 2.5\n\"7\" 0.7 3.1\n", "column1|x|y"},
      {"x,y,tags\n1.5,2.7,a;b\n2.5,2.9,c;d\n", "x|y|tags"},
      {"t\ta\tb\n1\t2.5\n2\t\t30\n3\t2.7\n", "t|a|b"},
      {"site,y\nA,<0.1\nC,2.7\nD,2.9\n", "site|y"},
      {"when\n2024-01-01 10:00\n2024-01-01 11:00\n", "when"},
  }));
  std::vector<std::string> found;
  for (const Column& column : parseTable(text).columns) found.push_back(column.name);
  CHECK(fmt::format("{}", fmt::join(found, "|")) == names);
}

TEST_CASE("Whatever is passed over is noted, and units are kept") {
  const Table table = parseTable("My title\nt,flow\n[s],l/min\n1,2\n# pause\n3,4\nSum,6\n");
  CHECK_THAT(notesOf(table), mentions("My title") && mentions("Line 3 is taken for units") &&
                                 mentions("1 comment line") && mentions("Sum,6"));
  CHECK(table.columns[0].unit == "s");
  CHECK(table.lines == std::vector<Index>{4, 6});
}

TEST_CASE("What only resembles layout is kept") {
  CHECK(parseTable("x,y\n1,2\n,\n3,4\n").lines == std::vector<Index>{2, 3, 4});
  CHECK(parseTable("x\n2\n\"\"\n").rowCount() == 2);
  CHECK(parseTable("how,y\nmedian,1\nmean,2\nmedian,3\nmean,4\n").rowCount() == 4);
  CHECK(parseTable("n,y\n\"A,1\nB,2\n\"D\",3\nE,4\n").columns[1].values.at(1) == 2);
  CHECK_THAT(notesOf(parseTable("0,1\n1.5,2.5\n")), mentions("--header yes"));
}

TEST_CASE("A file that goes with another follows its decimal commas, and codes do not hide dates") {
  CHECK(readLike(parseTable("x;y\n1,5;2\n"), Source("points", "1,5\n2,5\n"), {}).columns[0].values ==
        Values{1.5, 2.5});
  CHECK(readTable(Source("in", "20240101,1\n99999999,2\n"), {.missingWords = {"99999999"}}).columns[0].type ==
        ColumnType::date);
}

TEST_CASE("Each setting overrules what would be found") {
  const auto first = [](std::string_view text, const ImportOptions& options) {
    return parseTable(text, "in.csv", options).columns[0];
  };
  CHECK(first("1,5\n2,5\n", {.separator = ';'}).values == Values{1.5, 2.5});
  CHECK(first("1.500;1\n", {.decimalMark = ','}).values == Values{1500});
  CHECK(first("9,9\n1,2\n", {.skippedLines = 1}).values == Values{1});
  CHECK(first("400,410\n1,2\n", {.hasHeader = true}).name == "400");
  CHECK(first("a,b\nfurlongs,stones\n1,2\n", {.hasUnits = true}).unit == "furlongs");
  CHECK(first("a,b\n#1,2\n#2,3\n", {.commentMark = kNoComments}).categories ==
        std::vector<std::string>{"#1", "#2"});
  CHECK(first("a,b\n20240101,2\n", {.types = {{"a", ColumnType::number}}}).values == Values{20240101});
  CHECK(first("a,b\n3,2\n1,2\n", {.types = {{"1", ColumnType::text}}}).values == Values{1, 0});
  CHECK(first("a,b\n70-01-03,2\n", {.dateOrder = DateOrder::yearFirst}).values == Values{2});
  CHECK(first("a,b\n1970-01-02,06:00\n", {}).values == Values{1.25});
  CHECK(first("a,b\n1970-01-02,06:00\n", {.joinsTime = false}).values == Values{1});
}

TEST_CASE("Text columns, row counters and empty targets are passed over, with notes") {
  const Dataset dataset =
      datasetOf("Index,site,depth,ore\n1,north,5,0.1\n2,\"s, \"\"e\"\"\",7,\n3,west,6,NA\n4,east,9,0.4\n");
  CHECK(dataset.targetName == "ore");
  CHECK(dataset.training.inputs == Matrix(asColumn(Values{5, 9})));
  CHECK(dataset.training.rows == std::vector<Index>{0, 3});
  REQUIRE(dataset.notes.size() == 3);
  CHECK_THAT(dataset.notes[0], mentions("\"site\""));
  CHECK_THAT(dataset.notes[1], mentions("\"Index\" only counts"));
  CHECK_THAT(dataset.notes[2], mentions("2 rows without a target"));
}

TEST_CASE("A row counter is the input when there is no other") {
  CHECK(datasetOf("t,y\n1,5\n2,7\n3,6\n").inputs.at(0).name == "t");
  CHECK(datasetOf(",x,y\n7,0.5,2\n3,0.7,3\n9,0.9,2\n").inputs.at(0).name == "x");
}

TEST_CASE("A bad or ambiguous file is refused with its line and its cause") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"", "holds no data"},
      {"a,b\n", "no rows"},
      {"a,b\n1,2\n2,oops\n4,5\n", "line 3, column 2 (b): \"oops\" is not a number"},
      {"0,-inf\n1.5,0.4\n2.5,0.9\n", "line 1, column 2"},
      {"d,y\n24-03-01,2\n24-03-02,3\n", "--date-order ymd"},
      {"a,b\n1,oops\n2,3\n4,5\n", "line 2, column 2"},
      {"a,b\n1,2\ninf,3\n4,5\n", "line 3, column 1 (a)"},
      {"a,b\n1,2\n#DIV/0!,3\n4,5\n", "line 3, column 1 (a)"},
      {"a;b\n1,5;2,5\n2.5;3,5\n", "line 3, column 1 (a): \"2.5\""},
      {"a,b\n1,2\n3,4,5\n", "line 3: it has 3 fields"},
      {"a,b,c\n1,2,3\n4,5\n", "line 3: it has 2 fields"},
      {"a,b\n1,5,2,5\n3,5,4,5\n", "the header has 2 names"},
      {"a,b\n1,2\n\"3,4\n", "line 3: a quote"},
      {"a,b\n1,2\n2,1e300\n", "too large"},
      {"a,b\n01/02/2024,2\n03/02/2024,3\n",
       "could be 2024-02-01 or 2024-01-02. Give the date order, with --date-order"},
      {"a;b\n1;950\n2;1.020\n", "could be 1.02 or 1020. Give the decimal mark, with --decimal"},
      {"a\tb\n1\t1,234\n2\t5,678\n", "--decimal"},
      {"name,kind\nx,y\n", "no numeric column"},
      {std::string("PK\3\4\0\0", 6), "damaged"},
      {std::string("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16), "neither text"},
      {gzipped("a,b\n1,2\n").substr(0, 20), "cut short"},
  }));
  CHECK_THROWS_WITH(datasetOf(text), mentions("in.csv") && mentions(cause));
}

TEST_CASE("Bad rows are listed by line, and left out only on request") {
  const std::string text = "a,b\n1,2\n2,oops\n3\n4,5\n5,6\n";
  const Reading reading = parseTable(text).reading;
  REQUIRE(reading.rejections.size() == 2);
  CHECK(reading.rejections[0].line == 3);
  CHECK(reading.rejections[1].line == 4);
  const Dataset dataset = datasetOf(text, {.skipsBadRows = true});
  CHECK(targetsOf(dataset.training) == Values{2, 5, 6});
  CHECK_THAT(dataset.notes.at(0), mentions("2 rows counts as missing, from line 3"));
}

TEST_CASE("Evidence counts however late it comes, and lines are counted across blocks") {
  constexpr Index kRows = 30'000;
  const std::string ending = GENERATE("\n", "\r\n", "\r");
  const std::string row = "01/02/2024;1.500;\"two" + ending + "lines\";" + ending;
  const Table table = parseTable("d;x;note;late" + ending + repeated(row, kRows) + "01/13/2024;2,5;end;word" +
                                 ending + "x;1;;" + ending + "The end");
  REQUIRE(table.rowCount() == kRows + 2);
  CHECK(table.columns[0].format(table.columns[0].values[0]) == "2024-01-02");
  CHECK(table.columns[1].values[0] == 1500);
  CHECK(table.columns[2].categories.size() == 2);
  CHECK(table.columns[3].type == ColumnType::text);
  CHECK(table.reading.rejections.at(0).line == 2 * kRows + 3);
}

TEST_CASE("Input past a limit is refused, and a reading can be ended") {
  CHECK_THROWS_WITH(parseTable(repeated("1,", 10'001) + "1\n"), mentions("10,000 columns"));
  CHECK_THROWS_WITH(parseTable(std::string(5'000'000, '1')), mentions("line 1") && mentions("2 MB"));
  CHECK_THROWS_WITH(datasetOf("a,b\n1,2\n3,4\n\"" + repeated("5,6\n", 1'500'000)),
                    mentions("line 4: a quote is not closed"));
  CHECK_THROWS_WITH(parseTable(gzipped(repeated("1,2\n", 2'000'000), 2000)), mentions("limit"));
  const auto cancel = [](double) { throw Cancelled(); };
  CHECK_THROWS_AS(readTable(Source("in.csv", "1,2\n"), {.onProgress = cancel}), Cancelled);
}

TEST_CASE("Written numbers and text read back exactly, and no text becomes a formula") {
  Random random(1);
  Table table = tableOf(
      {mapped(Values(30'000), [&](double) { return random.normal() * random.logUniform(1e-150, 1e150); }),
       mapped(Values(30'000), [&](double) { return static_cast<double>(random.below(4)); })});
  table.columns[0].name = "dist, \"m\"";
  table.columns[1] = {"=1+1", ColumnType::text, table.columns[1].values, {"+1", "-cmd", "=A1", "@SUM(1)"}};
  const Table read = parseTable(toCsv(table.columns), "out.csv");
  CHECK(read.columns[0].values == table.columns[0].values);
  CHECK(read.columns[0].name == table.columns[0].name);
  CHECK(read.columns[1].name == "'=1+1");
  CHECK(read.columns[1].categories == std::vector<std::string>{"'+1", "'-cmd", "'=A1", "'@SUM(1)"});
  CHECK(read.columns[1].values == table.columns[1].values);
}

TEST_CASE("Random damage to a file gives a dataset or an input error, and nothing else") {
  const std::string clean =
      "t,\"a b\",y\n2020-01-01,1.5,2\n2020-01-02,-3,4e1\n2020-01-03,NA,7\n2020-01-04,8,9\n";
  constexpr std::string_view kSymbols = ",;\t \"\r\n#-e.9\xFF";
  Random random(1);
  int accepted = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text = clean;
    for (Index edit = random.below(4); edit >= 0; --edit) {
      text.replace(random.below(std::ssize(text)), random.below(3), 1,
                   kSymbols[random.below(kSymbols.size())]);
    }
    try {
      const Matrix inputs = datasetOf(text).training.inputs;
      REQUIRE(std::ranges::all_of(inputs.values(), [](double value) { return std::isfinite(value); }));
      ++accepted;
    } catch (const InputError& error) {
      REQUIRE_THAT(error.what(), mentions("in.csv"));
    }
  }
  CHECK(accepted > 100);
}

}  // namespace gpscope::test
