#include "import/written_dates.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "data/dates.hpp"

namespace gpscope {
namespace {

constexpr std::array<std::string_view, 12> kMonths{"january",   "february", "march",    "april",
                                                   "may",       "june",     "july",     "august",
                                                   "september", "october",  "november", "december"};

/// A run of digits, or a month's name.
struct Part {
  int value = 0;
  int digits = 0;

  bool isName() const { return digits == 0 && value > 0; }
  bool isShort() const { return digits == 1 || digits == 2; }
  bool isYear() const { return digits == 2 || digits == 4; }
};

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::string_view takeWhile(std::string_view& text, bool (*belongs)(char)) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, belongs));
  text.remove_prefix(taken.size());
  return taken;
}

bool take(std::string_view& text, char wanted) {
  const bool isThere = text.starts_with(wanted);
  if (isThere) text.remove_prefix(1);
  return isThere;
}

Part takeNumber(std::string_view& text) {
  constexpr int kMostDigits = 8;
  Part part;
  for (; !text.empty() && isDigit(text.front()) && part.digits < kMostDigits; text.remove_prefix(1)) {
    part = {10 * part.value + (text.front() - '0'), part.digits + 1};
  }
  return part;
}

Part takePart(std::string_view& text) {
  if (text.empty() || !isLetter(text.front())) return takeNumber(text);
  const std::string word = lowercase(takeWhile(text, isLetter));
  const auto* month = std::ranges::find_if(
      kMonths, [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); });
  return {month == kMonths.end() ? 0 : static_cast<int>(month - kMonths.begin()) + 1, 0};
}

std::string_view takeGap(std::string_view& text) {
  return takeWhile(text, [](char c) { return c == '-' || c == '/' || c == '.' || c == ' ' || c == ','; });
}

/// In seconds.
std::optional<double> takeClock(std::string_view& text) {
  const Part hours = takeNumber(text);
  const char mark = text.starts_with('.') && hours.isShort() && hours.value < 24 ? '.' : ':';
  const Part minutes = take(text, mark) ? takeNumber(text) : Part();
  if (hours.digits == 0 || minutes.digits != 2 || minutes.value > 59) return std::nullopt;
  const double whole = hours.value * 3600.0 + minutes.value * 60;
  if (!take(text, mark)) return mark == ':' ? std::optional(whole) : std::nullopt;
  std::string digits(takeWhile(text, isDigit));
  if (digits.size() != 2) return std::nullopt;
  if (mark == ':' && (take(text, '.') || take(text, ',')))
    digits.append(".").append(takeWhile(text, isDigit));
  const double seconds = parseNumber(digits).value_or(0);
  return seconds < 61 ? std::optional(whole + seconds) : std::nullopt;
}

/// The seconds by which a zone is ahead of UTC.
std::optional<double> parseZone(std::string_view text) {
  if (text.empty() || text == "Z" || text == "UTC" || text == "GMT") return 0;
  const int sign = take(text, '-') ? -1 : static_cast<int>(take(text, '+'));
  const Part first = takeNumber(text);
  const Part second = take(text, ':') ? takeNumber(text) : Part();
  if (sign == 0 || !text.empty() || !first.isYear() || second.digits > 2) return std::nullopt;
  return sign * 60.0 *
         (first.digits == 4 ? first.value / 100 * 60 + first.value % 100 : first.value * 60 + second.value);
}

/// Leaves whatever follows the time, which may be a zone.
std::optional<double> takeTime(std::string_view& text) {
  constexpr double kNoon = kSecondsInDay / 2;
  std::optional<double> seconds = takeClock(text);
  if (!seconds) return std::nullopt;
  take(text, ' ');
  if (const std::string half = lowercase(text.substr(0, 2)); half == "am" || half == "pm") {
    if (*seconds >= kNoon + 3600) return std::nullopt;
    *seconds += (half == "pm" ? kNoon : 0) - (*seconds >= kNoon ? kNoon : 0);
    text = trim(text.substr(2));
  }
  return seconds;
}

std::optional<WrittenDate> monthOf(Part first, std::string_view gap, Part second) {
  const bool isNumeric = gap == "-" || gap == "/";
  if (first.digits == 4 && (second.isName() || (second.isShort() && isNumeric))) {
    return WrittenDate{{first.value, second.value, 1}, DateOrder::yearFirst};
  }
  // "Mar 24" may lack a year rather than a day; spreadsheets write a month with a hyphen.
  const bool isMonthAndYear = first.isName() ? second.digits == 4 || (second.digits == 2 && gap == "-")
                                             : first.isShort() && second.digits == 4 && isNumeric;
  if (!isMonthAndYear) return std::nullopt;
  return WrittenDate{{1, first.value, second.value}, DateOrder::dayFirst, second.digits == 2};
}

std::optional<WrittenDate> dayOf(Part first, Part second, Part third, bool hasMarks) {
  WrittenDate date{{first.value, second.value, third.value}, DateOrder::yearFirst};
  const bool isNumeric = hasMarks && second.isShort();
  if (first.digits == 4)
    return third.isShort() && (isNumeric || second.isName()) ? std::optional(date) : std::nullopt;
  if (!third.isYear()) return std::nullopt;
  date.hasShortYear = third.digits == 2;
  if (first.isName() && second.isShort()) {
    date.order = DateOrder::monthFirst;
  } else if (first.isShort() && second.isName()) {
    date.order = DateOrder::dayFirst;
  } else if (first.isShort() && isNumeric) {
    date.order.reset();
  } else {
    return std::nullopt;
  }
  return date;
}

/// `M03` or `Q1`, after a year.
std::optional<WrittenDate> periodOf(Part year, std::string_view text) {
  const int months = take(text, 'Q') ? 3 : static_cast<int>(take(text, 'M'));
  const Part period = takeNumber(text);
  if (year.digits != 4 || months == 0 || !period.isShort() || period.value == 0 || !text.empty())
    return std::nullopt;
  return WrittenDate{{year.value, (period.value - 1) * months + 1, 1}, DateOrder::yearFirst};
}

std::optional<WrittenDate> takeDate(std::string_view& text) {
  const Part first = takePart(text);
  if (first.digits == 0 && !first.isName()) return std::nullopt;
  if (first.digits == 8) {
    if (!fromCompactDate(first.value)) return std::nullopt;
    return WrittenDate{{first.value / 10000, first.value / 100 % 100, first.value % 100},
                       DateOrder::yearFirst};
  }
  const std::string_view gap = takeGap(text);
  if (const auto period = periodOf(first, text)) {
    text = {};
    return period;
  }
  const Part second = takePart(text);
  if (text.empty()) return monthOf(first, gap, second);
  const bool hasMarks = takeGap(text) == gap && (gap == "-" || gap == "/" || gap == "." || gap == ". ");
  return dayOf(first, second, takeNumber(text), hasMarks);
}

}  // namespace

std::optional<double> WrittenDate::days(DateOrder assumed) const {
  auto [day, month, year] = parts;
  if (order.value_or(assumed) == DateOrder::monthFirst) std::swap(day, month);
  if (order.value_or(assumed) == DateOrder::yearFirst) std::swap(day, year);
  if (hasShortYear) year = kFirstShortYear + (year + 100 - kFirstShortYear % 100) % 100;
  const std::optional<double> midnight = daysAt(year, month, day);
  return midnight ? std::optional(*midnight + time) : std::nullopt;
}

std::optional<WrittenDate> parseWrittenDate(std::string_view text) {
  std::optional<WrittenDate> date = takeDate(text);
  if (!date || text.empty()) return date;
  take(text, ',');
  if (!take(text, 'T') && !take(text, ' ')) return std::nullopt;
  text = trim(text);
  const std::optional<double> seconds = takeTime(text);
  const std::optional<double> zone = parseZone(text);
  if (!seconds || !zone || *seconds > kSecondsInDay + 1) return std::nullopt;
  date->time = (*seconds - *zone) / kSecondsInDay;
  return date;
}

std::optional<double> parseTime(std::string_view text) {
  const double sign = take(text, '-') ? -1 : 1;
  const std::optional<double> seconds = takeTime(text);
  return seconds && text.empty() ? std::optional(sign * *seconds / kSecondsInDay) : std::nullopt;
}

}  // namespace gpscope
