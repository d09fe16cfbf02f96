#include "import/separator.hpp"

#include <algorithm>

#include "import/comments.hpp"
#include "import/numbers.hpp"
#include "import/tally.hpp"

namespace gpscope {
namespace {

bool areEven(std::span<const Record> records) {
  return std::ranges::all_of(records,
                             [&](const Record& record) { return record.size() == records[0].size(); });
}

/// The start of a text, divided in one way.
struct Division {
  Division(std::string_view head, Dialect dialect)
      : records(sampleRecords(head, dialect)), rows(likeliestRows(records)) {}

  bool dividesRows() const {
    return 2 * std::ranges::count_if(rows, [](const Record& row) { return row.size() > 1; }) >
           std::ssize(rows);
  }
  bool isEven() const { return areEven(rows); }

  std::vector<Record> records;
  std::vector<Record> rows;
};

bool isName(const std::string& field) { return !field.empty() && field.find_first_of("0123456789-+") != 0; }

bool namesSeveralColumns(const Record& record) {
  return record.size() > 1 && std::ranges::all_of(record.fields, isName);
}

bool hasSingleName(const Division& division) {
  const std::vector<Record>& records = division.records;
  return records.size() > 1 && records[0].size() == 1 && isName(records[0].fields[0]) &&
         records[1].line == records[0].nextLine;
}

/// Whether every comma lies within a number. In "Room 5,7" it only seems to.
bool keepsCommasInNumbers(const Record& row) {
  const auto isSound = [](const std::string& field) {
    if (!field.contains(',')) return true;
    return !field.starts_with(',') && !field.ends_with(',') &&
           (parseWrittenNumber(field, ',') || parseWrittenNumber(field, '.'));
  };
  return std::ranges::all_of(row.fields, isSound) &&
         (std::ranges::all_of(row.fields, isName) || !isName(row.fields[0]));
}

/// Commas may belong to numbers: between spaces, or in a single column.
char separatorWithCommas(const Division& byCommas, const Division& bySpaces, bool expectsDecimalCommas) {
  if (std::ranges::any_of(byCommas.records, namesSeveralColumns) ||
      !std::ranges::all_of(bySpaces.rows, keepsCommasInNumbers))
    return ',';
  if (bySpaces.dividesRows()) return kWhiteSpace;
  return hasSingleName(byCommas) || expectsDecimalCommas ? ';' : ',';
}

/// Whether the other separator only lies within comma-separated fields, or just after the commas.
bool isWithinCommas(const Division& other, const Division& byCommas) {
  const auto followsComma = [](const Record& row) { return row.fields[0].ends_with(','); };
  const bool commasFitHeader = byCommas.isEven() && namesSeveralColumns(byCommas.records[0]) &&
                               byCommas.records[0].size() == byCommas.rows[0].size();
  return std::ranges::all_of(other.rows, followsComma) || (commasFitHeader && other.records[0].size() == 1);
}

/// A single column's values may hold spaces, as a date with a time does.
bool isOneColumn(const Division& byTabs, const Division& bySpaces) {
  const auto isOneValue = [](const Record& row) { return row.size() == 1 && isValue(row.fields[0]); };
  return hasSingleName(bySpaces) && hasSingleName(byTabs) &&
         std::all_of(byTabs.records.begin() + 1, byTabs.records.end(), isOneValue);
}

}  // namespace

std::optional<char> declaredSeparator(std::string_view head) {
  std::string_view line = head.substr(0, head.find_first_of("\r\n"));
  if (line.size() > 2 && line.starts_with('"') && line.ends_with('"')) line = line.substr(1, line.size() - 2);
  if (line.size() != 5 || !line.starts_with("sep=") || line.find_first_of(",;|\t ") != 4) return std::nullopt;
  return line.back();
}

char findSeparator(std::string_view head, Dialect dialect, bool expectsDecimalCommas) {
  const auto by = [&](char separator) {
    dialect.separator = separator;
    return Division(head, dialect);
  };
  const Division byCommas = by(',');
  const Division bySpaces = by(kWhiteSpace);
  if (byCommas.records.empty() || bySpaces.records.empty()) {
    // If every line starts with the comment mark, only the correct separator yields rows.
    constexpr std::string_view kSeparators = "\t;|, ";
    const auto* separator =
        std::ranges::find_if(kSeparators, [&](char each) { return by(each).dividesRows(); });
    return separator != kSeparators.end() ? *separator : ',';
  }
  // Commas come late, since beside any of the others they may be decimal marks.
  for (const char separator : {'\t', ';', '|'}) {
    const Division division = by(separator);
    if (!division.dividesRows() || isWithinCommas(division, byCommas)) continue;
    // Columns that are lined up may have several tabs between them.
    return separator == '\t' && !division.isEven() && areEven(bySpaces.records) ? kWhiteSpace : separator;
  }
  if (!byCommas.dividesRows() && bySpaces.dividesRows())
    return isOneColumn(by('\t'), bySpaces) ? ',' : kWhiteSpace;
  const bool hasCommas =
      std::ranges::any_of(byCommas.records, [](const Record& record) { return record.size() > 1; });
  return hasCommas ? separatorWithCommas(byCommas, bySpaces, expectsDecimalCommas) : ',';
}

}  // namespace gpscope
