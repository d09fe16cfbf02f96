#include <bit>

#include "import/workbook.hpp"
#include "support/catch.hpp"

// Record streams that no library writes on request. Record types and layouts are those of [MS-XLS].

namespace gpscope::test {
namespace {

using namespace std::string_literals;
using BiffTexts = std::vector<std::string>;

constexpr unsigned kBiff5 = 0x0500;
constexpr unsigned kBiff8 = 0x0600;

std::string encodeInteger(std::uint64_t value, int byteCount = 2) {
  std::string bytes;
  for (int i = 0; i < byteCount; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

std::string encodeDouble(double value) { return encodeInteger(std::bit_cast<std::uint64_t>(value), 8); }

std::string makeRecord(unsigned type, const std::string& body = {}) {
  return encodeInteger(type) + encodeInteger(body.size()) + body;
}

std::string makeCellRecord(unsigned type, int row, const std::string& value, int column = 0) {
  return makeRecord(type, encodeInteger(row) + encodeInteger(column) + encodeInteger(0) + value);
}

std::string makeFormulaRecord(int row, const std::string& result) {
  return makeCellRecord(0x0006, row, result + std::string(8, '\0'));
}

std::string makeSubstream(const std::string& records, unsigned version = kBiff8) {
  return makeRecord(0x0809, encodeInteger(version) + encodeInteger(0)) + records + makeRecord(0x000A);
}

/// Returns a workbook stream with one sheet.
std::string makeBiffStream(const std::string& globals, const std::string& cells, unsigned version = kBiff8) {
  const auto makeGlobals = [&](std::size_t sheetOffset) {
    const std::string name = version == kBiff8 ? "\1\0S"s : "\1S"s;
    return makeSubstream(globals + makeRecord(0x0085, encodeInteger(sheetOffset, 4) + "\0\0"s + name),
                         version);
  };
  return makeGlobals(makeGlobals(0).size()) + makeSubstream(cells, version);
}

BiffTexts readBiffCells(const std::string& stream) {
  BiffTexts texts;
  openXls(stream, "in.xls", {})->visitCells(0, [&](const SheetCell& cell) {
    texts.push_back(cell.text);
    return true;
  });
  return texts;
}

Table readBiffTable(const std::string& stream) {
  return readSheet(*openXls(stream, "in.xls", {}), "in.xls", {});
}

}  // namespace

TEST_CASE("RK values are integers or doubles, optionally in hundredths", "[workbook]") {
  std::string values = encodeInteger(0x3FF80000, 4);
  for (const std::uint32_t rk : {0x3FF80001U, 0xFFFFFFEAU, 0x0000134BU})
    values += encodeInteger(0) + encodeInteger(rk, 4);
  const std::string mulRk = makeCellRecord(0x00BD, 0, values + encodeInteger(3));
  CHECK(readBiffCells(makeBiffStream("", mulRk)) == BiffTexts{"1.5", "0.015", "-6", "12.34"});
}

TEST_CASE("A formula gives its stored number, text, boolean or error", "[workbook]") {
  const std::string cells = makeFormulaRecord(0, encodeDouble(2.5)) +
                            makeFormulaRecord(1, "\0\0\0\0\0\0\xFF\xFF"s) + makeRecord(0x04BC, "shared") +
                            makeRecord(0x0207, "\2\0\0ok"s) + makeFormulaRecord(2, "\1\0\1\0\0\0\xFF\xFF"s) +
                            makeFormulaRecord(3, "\2\0\x2A\0\0\0\xFF\xFF"s);
  CHECK(readBiffCells(makeBiffStream("", cells)) == BiffTexts{"2.5", "ok", "TRUE", "#N/A"});
}

TEST_CASE("Formulas that all give zero count as calculated only after a RECALCID record", "[workbook]") {
  const std::string cells = makeFormulaRecord(0, encodeDouble(0)) + makeFormulaRecord(1, encodeDouble(0));
  CHECK(readBiffTable(makeBiffStream(makeRecord(0x01C1), cells)).columns.at(0).values ==
        std::vector{0.0, 0.0});
  CHECK_THAT(readBiffTable(makeBiffStream("", cells)).columns.at(0).fault, mentions("cell A1"));
}

TEST_CASE("A shared string can change its character width in a CONTINUE record", "[workbook]") {
  // The first string has one format run and two bytes of phonetic data, which are split too.
  const std::string strings =
      makeRecord(0x00FC, encodeInteger(2, 4) + encodeInteger(2, 4) + "\3\0\x0C\1\0\2\0\0\0a\xE9"s) +
      makeRecord(0x003C, "\1\xA9\x03rr"s) + makeRecord(0x003C, "rrpp\1\0\0z"s);
  const std::string cells =
      makeCellRecord(0x00FD, 0, encodeInteger(0, 4)) + makeCellRecord(0x00FD, 1, encodeInteger(1, 4));
  CHECK(readBiffCells(makeBiffStream(strings, cells)) == BiffTexts{"aéΩ", "z"});
}

TEST_CASE("BIFF5 has text in a code page, and shorter length fields", "[workbook]") {
  const std::string globals = makeRecord(0x0042, encodeInteger(1251)) + makeRecord(0x0022, encodeInteger(1)) +
                              makeRecord(0x041E, encodeInteger(164) + "\5d.m.y") +
                              makeRecord(0x00E0, encodeInteger(0) + encodeInteger(164));
  const std::string cells =
      makeCellRecord(0x0204, 0, "\2\0\xC4\xE0"s) + makeCellRecord(0x0203, 1, encodeDouble(1.5));
  CHECK(readBiffCells(makeBiffStream(globals, cells, kBiff5)) == BiffTexts{"Да", "1904-01-02T12:00:00"});
}

TEST_CASE("Cells may come in any order, and those of an embedded chart are ignored", "[workbook]") {
  const std::string cells = makeCellRecord(0x0203, 1, encodeDouble(2)) +
                            makeSubstream(makeCellRecord(0x0203, 1, encodeDouble(99))) +
                            makeCellRecord(0x0203, 0, encodeDouble(1));
  CHECK(readBiffTable(makeBiffStream("", cells)).columns.at(0).values == std::vector{1.0, 2.0});
}

TEST_CASE("An encrypted or malformed record stream is refused with the reason", "[workbook]") {
  CHECK_THROWS_WITH(readBiffCells(makeBiffStream(makeRecord(0x002F), "")), mentions("without a password"));
  CHECK_THROWS_WITH(readBiffCells(makeBiffStream("", "", 0x0400)), mentions("BIFF5 or BIFF8"));
  CHECK_THROWS_WITH(readBiffCells(makeBiffStream("", makeCellRecord(0x0203, 0, "1234"))),
                    mentions("shorter"));
  CHECK_THROWS_WITH(readBiffCells(makeBiffStream("", makeCellRecord(0x0203, 0, encodeDouble(1), 256))),
                    mentions("column 257"));
  const std::string hugeCounts = makeRecord(0x00FC, std::string(8, '\xFF'));
  CHECK_THROWS_WITH(readBiffCells(makeBiffStream(hugeCounts, makeCellRecord(0x00FD, 0, encodeInteger(7, 4)))),
                    mentions("shared string 7"));
}

TEST_CASE("A record stream that is truncated at any byte is refused", "[workbook]") {
  const std::string stream = makeBiffStream("", makeCellRecord(0x0203, 0, encodeDouble(1)));
  for (std::size_t size = 0; size < stream.size(); ++size)
    CHECK_THROWS_WITH(readBiffCells(stream.substr(0, size)), mentions("in.xls is damaged"));
}

}  // namespace gpscope::test
