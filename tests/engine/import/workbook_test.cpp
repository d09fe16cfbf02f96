#include <nlohmann/json.hpp>
#include <numeric>

#include "app/program.hpp"
#include "core/files.hpp"
#include "data/dataset.hpp"
#include "data/inspection.hpp"
#include "import/cell_formats.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"

// tests/fixtures/make_binary_tables.py defines the content of the workbooks.

namespace gpscope::test {
namespace {

using CellTexts = std::vector<std::string>;

Table readWorkbookFixture(const std::string& name, const ImportOptions& options = {}) {
  return readTable("tests/fixtures/" + name, {options});
}

/// Makes the calling test case run once for each format.
Table readCaseSheet(const std::optional<std::string>& sheet, bool skipsBadRows = false) {
  return readWorkbookFixture(GENERATE("cases.xlsx", "cases.xls"),
                             {.sheet = sheet, .skipsBadRows = skipsBadRows});
}

CellTexts formatColumnCells(const Table& table, std::string_view name) {
  const Column& column = table.columns[table.resolve(name)];
  CellTexts texts;
  for (const double value : column.values) texts.push_back(column.format(value));
  return texts;
}

std::string encodeUtf16Name(std::string_view ascii) {
  std::string bytes;
  for (const char character : ascii) bytes += {character, '\0'};
  return bytes + '\0' + '\0';
}

/// Returns runs.xls with another name in the directory entry of its only stream.
std::string renameWorkbookStream(std::string_view name) {
  constexpr std::size_t kNameLengthOffset = 64;
  std::string bytes = readFile("tests/fixtures/runs.xls");
  const std::size_t entry = bytes.find(encodeUtf16Name("Workbook"));
  const std::string encoded = encodeUtf16Name(name);
  bytes.replace(entry, encoded.size(), encoded);
  bytes.at(entry + kNameLengthOffset) = static_cast<char>(encoded.size());
  return bytes;
}

}  // namespace

TEST_CASE("A workbook gives its numbers, dates, times and text", "[workbook]") {
  // runs1904.xlsx has the x15:workbookPr element of Excel 2013.
  const Table table = readWorkbookFixture(GENERATE("runs.xlsx", "runs1904.xlsx", "runs.xls"));
  CAPTURE(table.source);
  REQUIRE(table.columnCount() == 5);
  CHECK(formatColumnCells(table, "day") ==
        CellTexts{"2024-02-28T06:30:00", "2024-02-29T18:00:00", "2024-03-01T00:00:15"});
  CHECK(formatColumnCells(table, "site") == CellTexts{"north", "so \"south\"", "north"});
  CHECK(table.columns[3].name == "Größe");
  CHECK(table.columns[3].values == Values{1.234, 1e-7, 2500});
  CHECK(table.columns[4].values == Values{-2, 0.1, 1.0 / 3});
  CHECK(inspect(table, {}).problem.empty());
}

TEST_CASE("A sheet is selected by name or number, and a default selection gets a note", "[workbook]") {
  const Table first = readWorkbookFixture("runs.xlsx");
  CHECK(first.lines == std::vector<Index>{4, 5, 6});
  CHECK_THAT(first.notes.at(0), mentions("\"Runs\", the first of the sheets Runs, Other"));
  CHECK(needsAttention(first, inspect(first, {})));
  CHECK(readWorkbookFixture("runs.xlsx", {.sheet = GENERATE("Other", "3")}).columns[0].values ==
        Values{7, 8});
  CHECK_THROWS_WITH(readWorkbookFixture("runs.xlsx", {.sheet = "Absent"}),
                    mentions("no sheet \"Absent\"") && mentions("\"Other\""));
}

TEST_CASE("The default sheet is the first visible one", "[workbook]") {
  const Table table = readCaseSheet(std::nullopt);
  CHECK(table.reading.found.sheet == "Units");
  CHECK_THAT(table.notes.at(0), mentions("first visible one of the sheets Lookup (hidden), Units"));
  CHECK(readWorkbookFixture(table.source, {.sheet = "Lookup"}).columns.at(0).values == Values{150, 187});
}

TEST_CASE("Letters in the literals of a number format do not make a date", "[workbook]") {
  const Table table = readCaseSheet("Units");
  REQUIRE(table.columnCount() == 6);
  for (const Column& column : table.columns) {
    CAPTURE(table.source, column.name);
    CHECK(column.type == ColumnType::number);
    CHECK(column.values == Values{10.5, 45000});
  }
}

TEST_CASE("Number formats are classified by their symbols", "[workbook]") {
  const auto checkCategory = [](FormatCategory expected, std::initializer_list<std::string_view> codes) {
    for (const std::string_view code : codes) {
      CAPTURE(code);
      CHECK(classifyFormatCode(code) == expected);
    }
  };
  checkCategory(FormatCategory::number, {"General", "Standard", "@", "", "0.0 mm", "#,##0.00 [$USD]",
                                         "[Magenta]0", "_(* #,##0_)", "# ?/?", "0\" s\"", "\"unclosed d"});
  checkCategory(FormatCategory::date, {"mmm", "[$-409]d-mmm-yy;@", "YYYY\\-MM\\-DD HH:MM:SS.000"});
  checkCategory(FormatCategory::timeOfDay, {"h:mm AM/PM", "mm:ss.0", "ss,00", "[$-F400]h:mm:ss"});
  checkCategory(FormatCategory::duration, {"[h]", "[MM]:SS", "[s].000", "[Red][hh]:mm"});
}

TEST_CASE("Serial dates follow the 1900 system, including its leap day", "[workbook]") {
  CellFormats formats;
  formats.addStyle(14);
  CHECK(formats.formatDateOrTime(0, 59) == "1900-02-28");
  CHECK(formats.formatDateOrTime(0, 61) == "1900-03-01");
  CHECK(formats.formatDateOrTime(0, -1.25) == "1899-12-28T18:00:00");
  CHECK(formats.formatDateOrTime(0, 44999.999999999993) == "2023-03-15");
  CHECK(formats.formatDateOrTime(0, 1e12) == std::nullopt);
}

TEST_CASE("An error cell is missing or a fault, never a number", "[workbook]") {
  const Table table = readCaseSheet("Errors");
  CHECK(formatColumnCells(table, "gap") == CellTexts{"5", "", "7"});
  CHECK(table.columns[1].fault.empty());
  CHECK_THAT(table.columns[2].fault, mentions("line 3") && mentions("#DIV/0!"));
  CHECK(formatColumnCells(table, "flag") == CellTexts{"TRUE", "FALSE", "TRUE"});
}

TEST_CASE("Durations keep their sign, their length and their fractions of a millisecond", "[workbook]") {
  const Table table = readCaseSheet("Times");
  CAPTURE(table.source);
  CHECK(formatColumnCells(table, "signed") == CellTexts{"-01:00:00", "02:00:00", "05:00:00"});
  CHECK(table.columns[1].type == ColumnType::time);
  CHECK(table.columns[1].values == Values{0, 0.0002 / 86400, 0.0004 / 86400});
  CHECK(formatColumnCells(table, "minutes") == CellTexts{"00:00:00", "01:30:00", "03:00:00"});
  CHECK(table.columns[3].values == Values{20000, 20001, 20002});
  const double day = *daysOf("2023-03-15");
  CHECK(table.columns[4].values == Values{day, day + 0.0002 / 86400, day + 0.0004 / 86400});
  CHECK(table.columns[5].values == Values{day + 7.0 / 24, day + 8.0 / 24, day + 9.0 / 24});
}

TEST_CASE("Negative durations are not joined to dates as times of day", "[workbook]") {
  const Table table = readCaseSheet("Offsets");
  CHECK(formatColumnCells(table, "day") == CellTexts{"2023-03-15", "2023-03-16"});
  CHECK(table.columns[1].values == Values{-0.25, 0.5});
}

TEST_CASE("Line breaks in a cell do not split a category", "[workbook]") {
  CHECK(formatColumnCells(readCaseSheet("Breaks"), "site") ==
        CellTexts{"south", "south", "a b", "a b", "_x0041_"});
}

TEST_CASE("A merged cell applies to the data rows that it spans", "[workbook]") {
  const Table table = readCaseSheet("Merged");
  CHECK(table.lines == std::vector<Index>{4, 5, 6, 7, 9});
  CHECK(formatColumnCells(table, "site") == CellTexts{"north", "north", "north", "south", ""});
  CHECK(table.columns[1].values == Values{1, 1, 2, 3, 4});
  CHECK(table.columns[2].values == Values{1.5, 2.5, 3.5, 4.5, 5.5});
  CHECK(table.columns[0].unit.empty());
  CHECK(table.columns[2].unit == "kg");
}

TEST_CASE("Long strings are read whole", "[workbook]") {
  std::string narrow;
  std::string wide;
  for (int i = 0; i < 9000; ++i) narrow += "é";
  for (int i = 0; i < 5000; ++i) wide += "Ω";
  CHECK(formatColumnCells(readCaseSheet("Long"), "text") == CellTexts{narrow, wide + "\U0001F600", "last"});
}

TEST_CASE("An uncalculated formula is an error only if its column is used", "[workbook]") {
  const Table table = readWorkbookFixture(GENERATE("cases.xlsx", "cases.xls", "openpyxl.xlsx"),
                                          {.sheet = "Formulas", .skipsBadRows = GENERATE(false, true)});
  CAPTURE(table.source);
  CHECK_THROWS_WITH(makeDataset(table, {}), mentions("cell B2 (square)") && mentions("recalculate"));
  CHECK(table.columns[1].isEmpty());
  CHECK_NOTHROW(makeDataset(table, {.inputs = {"x"}}));
  CHECK(formatColumnCells(table, "y") == CellTexts{"2", "4", "6"});
}

TEST_CASE("An uncalculated formula is reported in a last row and through a joined time", "[workbook]") {
  const Table table = readCaseSheet("Partial");
  CHECK(table.rowCount() == 4);
  CHECK_THAT(table.columns[0].fault, mentions("cell B3"));
  CHECK_THAT(table.columns[2].fault, mentions("cell C5"));
}

TEST_CASE("With --bad-rows skip, an uncalculated formula is missing and gets a note", "[workbook]") {
  const Table table = readCaseSheet("Partial", /*skipsBadRows=*/true);
  CHECK(formatColumnCells(table, "y") == CellTexts{"1", "2", "3", ""});
  CHECK(table.columns[2].fault.empty());
  CHECK_THAT(table.notes.back(), mentions("cell C5"));
}

TEST_CASE("A stored zero is a result only beside other results", "[workbook]") {
  const Table table = readWorkbookFixture("cases.xlsx", {.sheet = "Results"});
  CHECK(table.columns[0].values == Values{0, 1, 4});
  CHECK(table.columns[0].fault.empty());
  CHECK(table.columns[2].isEmpty());
  CHECK_THAT(table.columns[2].fault, mentions("cell C2"));  // within an array formula
}

TEST_CASE("A truncated workbook is refused", "[workbook]") {
  const std::string bytes = readFile(GENERATE("tests/fixtures/runs.xlsx", "tests/fixtures/runs.xls"));
  CHECK_THROWS_WITH(parseTable(bytes.substr(0, bytes.size() / 2), "cut"), mentions("cut is damaged"));
}

TEST_CASE("A compound file is identified by the name of its stream", "[workbook]") {
  CHECK(parseTable(renameWorkbookStream(GENERATE("Book", "WORKBOOK"))).rowCount() == 3);
  CHECK_THROWS_WITH(parseTable(renameWorkbookStream("EncryptedPackage")), mentions("without a password"));
  CHECK_THROWS_WITH(parseTable(renameWorkbookStream("WordDocument")), mentions("without a workbook"));
}

TEST_CASE("The program finds the module that reads .xls and .mat", "[workbook][mat][installed]") {
  const ScratchFolder directory;
  directory.write("data", readFile(GENERATE("tests/fixtures/runs.xls", "tests/fixtures/regression73.mat")));
  CHECK(Program(directory, {"inspect", "data", "--json"}).wait().json()["rows"] == 3);
}

// The expected sums are from xlrd and openpyxl.
TEST_CASE("The published workbooks have the values that other readers find", "[.published]") {
  const auto sumCells = [](const std::string& name) {
    double sum = 0;
    for (const Column& column : readTable(publishedFile(name)).columns)
      sum = std::accumulate(column.values.begin(), column.values.end(), sum);
    return sum;
  };
  CHECK_THAT(sumCells("Concrete_Data.xls"), WithinRel(2497745.025900897, 1e-13));
  CHECK_THAT(sumCells("ENB2012_data.xlsx"), WithinRel(941774.206, 1e-13));
}

}  // namespace gpscope::test
