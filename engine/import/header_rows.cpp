#include "import/header_rows.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "import/names.hpp"

namespace gpscope {
namespace {

/// Returns the record's values as integers, with -1 for any other value.
std::vector<Index> extractIntegers(const Record& record) {
  std::vector<Index> integers;
  for (const std::string& field : record.fields) {
    if (isValue(field)) integers.push_back(parseInteger(field).value_or(-1));
  }
  return integers;
}

bool areConsecutive(std::span<const Index> integers) {
  return std::ranges::adjacent_find(
             integers, [](Index a, Index b) { return a < 0 || b <= a || b - 1 != a; }) == integers.end();
}

bool holdsOnlyYears(const Record& record) {
  const std::vector<Index> integers = extractIntegers(record);
  return !integers.empty() &&
         std::ranges::all_of(integers, [](Index year) { return year >= 1700 && year <= 2200; });
}

bool hasFraction(const Record& record) {
  return std::ranges::any_of(record.fields, [](const std::string& field) { return field.contains('.'); });
}

}  // namespace

Index HeaderDetector::findStart(std::optional<bool> hasUnits) const {
  Index firstRow =
      std::ranges::find_if(records_, [&](const Record& record) { return shape_.isRow(record); }) -
      records_.begin();
  if (firstRow == count()) {
    const auto wide =
        std::ranges::find_if(records_, [&](const Record& record) { return shape_.isWide(record); });
    return wide == records_.end() ? 0 : wide - records_.begin();
  }
  if (isYearHeader(firstRow)) return firstRow;
  if (firstRow > 0 && isUnits(firstRow)) return firstRow - 1;
  for (Index index = firstRow - 1; index >= 0; --index) {
    const bool isAllWords = shape_.isAllWords(records_[index]);
    if (index > 1 && isAllWords && !isUnits(index) && isUnits(index - 1)) return index - 2;
    if (index > 0 && hasUnits.value_or(isUnits(index))) return index - 1;
    if (isAllWords && !isRowOfWords(index)) return index;
  }
  if (isHeader(firstRow)) return firstRow;
  // A header may have numbers among its names, and the first rows may be short.
  while (firstRow > 0 && (shape_.countCells(records_[firstRow - 1]).wordCount == 0 ||
                          shape_.isWide(records_[firstRow - 1]))) {
    if (isHeader(--firstRow)) break;
  }
  return firstRow;
}

bool HeaderDetector::isHeader(Index index) const {
  const Record& record = records_[index];
  if (shape_.hasValueColumn()) return shape_.countCells(record).wordCount > 0 || isNumericHeader(index);
  return std::ranges::all_of(record.fields, [&](const std::string& field) {
    return field.empty() || (!isValue(field) && !missing_.contains(field));
  });
}

bool HeaderDetector::isUnits(Index index) const {
  const Record& record = records_[index];
  const Record& above = records_[index - 1];
  const auto isNumber = [](const std::string& field) { return field != "1" && isValue(field); };
  const bool namesEveryColumn =
      std::ranges::count(above.fields, "") - (above.size() - above.filled) <= int{above.fields[0].empty()};
  return index + 1 < count() && record.line == above.nextLine && shape_.countCells(record).wordCount > 0 &&
         namesEveryColumn && above.filled >= record.filled && shape_.isAllWords(above) &&
         std::ranges::none_of(record.fields, isNumber) &&
         areMostlyUnits(std::span(record.fields).first(record.filled));
}

bool HeaderDetector::hasConsecutiveIntegers(Index index) const {
  const std::vector<Index> integers = extractIntegers(records_[index]);
  return (integers.size() > 1 || integers == std::vector<Index>{0}) && areConsecutive(integers) &&
         index + 1 < count() && hasFraction(records_[index + 1]);
}

// Strictly monotonic years, above rows that mostly hold other values, and not below a complete header.
bool HeaderDetector::isYearHeader(Index index) const {
  const Record& record = records_[index];
  if (!holdsOnlyYears(record)) return false;
  std::vector<Index> years = extractIntegers(record);
  if (years.front() > years.back()) std::ranges::reverse(years);
  const bool hasLabel = std::ssize(years) < record.filled;
  const bool isLongEnough = years.size() > 2 || (years.size() == 2 && hasLabel && areConsecutive(years));
  const auto isCompleteHeader = [&](const Record& above) {
    return above.size() - std::ranges::count(above.fields, "") >= record.filled - 1 &&
           above.filled == record.filled && shape_.isAllWords(above);
  };
  const std::span<const Record> below = records_.subspan(index + 1);
  return isLongEnough && std::ranges::adjacent_find(years, std::greater_equal()) == years.end() &&
         std::ranges::none_of(records_.first(index), isCompleteHeader) &&
         2 * std::ranges::count_if(below, holdsOnlyYears) < std::ssize(below);
}

// pandas numbers unnamed columns from 0, and leaves the name of its index empty. A short "0,1,2" is also a
// plausible row, unless no other row has an integer.
bool HeaderDetector::isIndexHeader(Index index) const {
  const std::vector<std::string>& fields = records_[index].fields;
  const bool hasIndex = fields[0].empty();
  const auto hasInteger = [](const Record& row) {
    return std::ranges::any_of(row.fields,
                               [](const std::string& field) { return parseInteger(field).has_value(); });
  };
  return fields[int{hasIndex}] == "0" && hasConsecutiveIntegers(index) &&
         (hasIndex || fields.size() > 3 ||
          (fields.size() == 3 && std::ranges::none_of(records_.subspan(index + 1), hasInteger)));
}

// A row such as "north,lost" directly below the header: one of its cells recurs in a later row.
bool HeaderDetector::isRowOfWords(Index index) const {
  if (index == 0 || !shape_.isAllWords(records_[index - 1])) return false;
  const Record& record = records_[index];
  return std::ranges::any_of(records_.subspan(index + 1), [&](const Record& row) {
    if (row.fields == record.fields) return false;
    for (Index i = 0; i < std::min(row.size(), record.size()); ++i) {
      if (!row.fields[i].empty() && row.fields[i] == record.fields[i]) return true;
    }
    return false;
  });
}

}  // namespace gpscope
