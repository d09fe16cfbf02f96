#include "data/dates.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "core/index.hpp"

namespace gpscope {
namespace {

namespace chrono = std::chrono;

constexpr Index kMillisecondsInDay = 86'400'000;

chrono::year_month_day calendarDate(Index days) { return chrono::sys_days(chrono::days(days)); }

/// The fraction of a second has as many groups of three digits as it needs.
std::string formatClock(Index microseconds) {
  const Index seconds = microseconds / 1'000'000;
  const Index fraction = microseconds % 1'000'000;
  const std::string text = fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (fraction % 1000 != 0) return fmt::format("{}.{:06}", text, fraction);
  return fraction == 0 ? text : fmt::format("{}.{:03}", text, fraction / 1000);
}

}  // namespace

std::optional<double> daysAt(int year, int month, int day) {
  if (year < 1 || year > 9999 || month > 12 || day > 31) return std::nullopt;
  const chrono::year_month_day date = chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return static_cast<double>(chrono::sys_days(date).time_since_epoch().count());
}

std::optional<double> fromCompactDate(double digits) {
  if (!(digits >= 18000101 && digits < 22000000) || digits != std::floor(digits)) return std::nullopt;
  const auto whole = static_cast<int>(digits);
  return daysAt(whole / 10000, whole / 100 % 100, whole % 100);
}

double toCompactDate(double days) {
  const chrono::year_month_day date = calendarDate(std::lround(std::floor(days)));
  return int{date.year()} * 10000.0 + unsigned{date.month()} * 100 + unsigned{date.day()};
}

std::string formatDate(double days) {
  if (!isInCalendar(days)) return fmt::format("{}", days);
  const double milliseconds = std::round(days * kMillisecondsInDay);
  const auto day = static_cast<Index>(std::floor(milliseconds / kMillisecondsInDay));
  const Index time = static_cast<Index>(milliseconds) - day * kMillisecondsInDay;
  const chrono::year_month_day date = calendarDate(day);
  const std::string text =
      fmt::format("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
  return time == 0 ? text : text + 'T' + formatClock(1000 * time);
}

std::string formatTime(double days) {
  if (!isInCalendar(days)) return fmt::format("{}", days);
  return (days < 0 ? "-" : "") + formatClock(std::llround(std::abs(days) * 1000 * kMillisecondsInDay));
}

}  // namespace gpscope
