#include "import/tally.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "data/dates.hpp"
#include "import/numbers.hpp"
#include "import/written_dates.hpp"

namespace gpscope {
namespace {

bool addNumber(Tally& tally, std::string_view text, Index line) {
  const bool hasMark = text.find_first_of(".,") != std::string_view::npos;
  const std::optional<double> withPoint = parseWrittenNumber(text, '.');
  const std::optional<double> withComma = hasMark ? parseWrittenNumber(text, ',') : withPoint;
  if (!withPoint && !withComma) return false;
  tally.vote(ColumnType::number);
  tally.wholeNumbers += hasMark ? 0 : 1;
  tally.pointOrComma.add(withPoint, withComma, text, line);
  // A tie goes to numbers, so this counts only beside dates in other forms.
  if (!hasMark && fromCompactDate(*withPoint)) tally.vote(ColumnType::date);
  return true;
}

bool addDate(Tally& tally, std::string_view text, Index line) {
  const std::optional<WrittenDate> date = parseWrittenDate(text);
  if (!date) return false;
  const std::optional<double> dayFirst = date->days(DateOrder::dayFirst);
  const std::optional<double> monthFirst = date->order ? dayFirst : date->days(DateOrder::monthFirst);
  if (!dayFirst && !monthFirst && !date->days(DateOrder::yearFirst)) return false;
  tally.vote(ColumnType::date);
  tally.dayOrMonthFirst.add(dayFirst, monthFirst, text, line);
  if (date->hasShortYear && !date->order && text.find('-') == 2)
    tally.dayOrYearFirst.add(dayFirst, date->days(DateOrder::yearFirst), text, line);
  if (date->hasShortYear && !tally.shortYear) tally.shortYear = {line, std::string(text)};
  return true;
}

}  // namespace

bool MissingWords::contains(std::string_view text, ColumnType among) const {
  constexpr std::array<std::string_view, 8> kAnywhere{"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"};
  constexpr std::array<std::string_view, 10> kAmongValues{"-nan", "nat",    "none",   "nil", "missing",
                                                          "n.a.", "\u2013", "\u2014", ".",   ".."};
  constexpr std::size_t kLongest = 7;
  if (std::ranges::contains(own_, text)) return true;
  if (among == ColumnType::text && isStrict_) return text.empty() || text == "?";
  // A run of dashes, or of the asterisks that Fortran writes, fills the width of its field.
  const auto isRunOf = [&](char c) { return text.find_first_not_of(c) == std::string_view::npos; };
  if (among != ColumnType::text && (isRunOf('-') || isRunOf('*'))) return true;
  if (text.size() > kLongest) return false;
  const std::string word = lowercase(text);
  return std::ranges::contains(kAnywhere, word) ||
         (among != ColumnType::text && std::ranges::contains(kAmongValues, word));
}

bool MissingWords::isWordCode(std::string_view text) const {
  return std::ranges::contains(own_, text) && !parseNumber(text);
}

ColumnType classifyCell(std::string_view text) {
  Tally tally;
  tally.add(text, 0);
  return tally.type();
}

bool isValue(std::string_view text) { return classifyCell(text) != ColumnType::text; }

bool isFailedValue(std::string_view text) {
  constexpr std::array kWords{"ERR", "ERROR", "BDL", "ND",   "n.d.",     "inf",      "-inf",
                              "Inf", "-Inf",  "INF", "-INF", "Infinity", "-Infinity"};
  return std::ranges::contains(kWords, text) ||
         (text.find_first_of("<>") == 0 && isValue(trim(text.substr(1)))) ||
         (text.starts_with('#') && text.ends_with('!'));
}

void keepFirst(std::optional<Cell>& first, const std::optional<Cell>& later, Index linesBefore) {
  if (!first && later) first = {linesBefore + later->line, later->text};
}

void Evidence::add(std::optional<double> first, std::optional<double> second, std::string_view text,
                   Index line) {
  onlyFirst += first && !second ? 1 : 0;
  onlySecond += second && !first ? 1 : 0;
  if (first && second && first != second && !ambiguous) ambiguous = {line, std::string(text)};
}

void Evidence::append(const Evidence& later, Index linesBefore) {
  onlyFirst += later.onlyFirst;
  onlySecond += later.onlySecond;
  keepFirst(ambiguous, later.ambiguous, linesBefore);
}

void Tally::add(std::string_view text, Index line) {
  if (addNumber(*this, text, line)) return;
  const bool isDate = addDate(*this, text, line);
  const bool isTime = parseTime(text).has_value();
  if (isTime) vote(ColumnType::time);
  if (!isDate && !isTime) vote(ColumnType::text);
}

void Tally::append(const Tally& later, Index linesBefore) {
  std::ranges::transform(votes, later.votes, votes.begin(), std::plus());
  pointOrComma.append(later.pointOrComma, linesBefore);
  dayOrMonthFirst.append(later.dayOrMonthFirst, linesBefore);
  dayOrYearFirst.append(later.dayOrYearFirst, linesBefore);
  wholeNumbers += later.wholeNumbers;
  keepFirst(shortYear, later.shortYear, linesBefore);
}

ColumnType Tally::type() const {
  return static_cast<ColumnType>(std::ranges::max_element(votes) - votes.begin());
}

}  // namespace gpscope
