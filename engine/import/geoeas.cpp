#include "import/geoeas.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "import/comments.hpp"
#include "import/separator.hpp"

namespace gpscope {
namespace {

/// Also removes the trailing separators that a spreadsheet adds, and collapses runs of spaces.
std::string takeHeaderLine(std::string_view& text) {
  const std::string_view padded = takeLine(text);
  std::string line(trim(padded.substr(0, padded.find_last_not_of(",; \t") + 1)));
  std::ranges::replace(line, '\t', ' ');
  line.erase(std::ranges::unique(line, [](char a, char b) { return a == ' ' && b == ' '; }).begin(),
             line.end());
  return line;
}

bool isCell(const std::string& field) {
  return isValue(field) || isFailedValue(field) || MissingWords().contains(field);
}

bool isName(const std::string& line) {
  const auto isNumericRow = [&](char separator) {
    const std::vector<Record> records = firstRecords(line, {separator, kNoComments});
    return records.empty() || std::ranges::all_of(records[0].fields, isCell);
  };
  return !isNumericRow(kWhiteSpace) && !isNumericRow(',');
}

}  // namespace

std::optional<Layout> findGeoEasLayout(std::string_view head, const ImportOptions& options,
                                       const std::string& source) {
  const std::string title = takeHeaderLine(head);
  // The dimensions of a grid may follow the count.
  const std::string countLine = takeHeaderLine(head);
  const Index columnCount = parseInteger(countLine.substr(0, countLine.find(' '))).value_or(0);
  // "y", "1", "lost" is more probably one named column with a bad cell.
  if (columnCount < 1 || (countLine == "1" && !title.contains(' '))) return std::nullopt;
  std::vector<std::string> names;
  while (std::ssize(names) < columnCount) {
    if (!isName(names.emplace_back(takeHeaderLine(head)))) return std::nullopt;
  }

  Dialect dialect{kWhiteSpace, options.commentMark.value_or('#')};
  const char detected = findSeparator(head, dialect, options.decimalMark == ',');
  // Tabs and spaces are interchangeable, even within a row.
  dialect.separator = options.separator.value_or(detected == '\t' ? kWhiteSpace : detected);
  const std::vector<Record> rows = sampleRecords(head, dialect);
  if (rows.empty() || !std::ranges::all_of(rows[0].fields, isCell)) return std::nullopt;
  // Further numbers after the count could make line 2 an ordinary row, so the first row must confirm the
  // count.
  if (countLine.contains(' ') && rows[0].filled != columnCount) return std::nullopt;

  Layout layout = createDeclaredLayout(std::move(names), dialect, columnCount + 2, source);
  layout.notes.push_back(fmt::format("Read as a GeoEAS file with the title {}.", quote(title)));
  return layout;
}

}  // namespace gpscope
