#pragma once

#include <optional>
#include <string>

// A date is a number of days since 1970-01-01, with the time of day as its fraction. There are no zones.

namespace gpscope {

constexpr double kSecondsInDay = 86400;

/// Absent if the calendar has no such day.
std::optional<double> daysAt(int year, int month, int day);

/// Whether the year has four digits.
constexpr bool isInCalendar(double days) { return days >= -719'162 && days < 2'932'897; }

/// A number such as 19580329, for years from 1800 to 2199.
std::optional<double> fromCompactDate(double digits);
double toCompactDate(double days);

/// ISO 8601, to the millisecond, and without a time at midnight. Outside the calendar, the number itself.
std::string formatDate(double days);
/// `18:00:00`, to the microsecond. A duration's hours go past 24.
std::string formatTime(double days);

}  // namespace gpscope
