#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "data/import_options.hpp"

namespace gpscope {

/// Years of two digits are the hundred from this one on.
constexpr int kFirstShortYear = 1940;

/// A date as it stands in a file, whose meaning may depend on the order of its parts.
struct WrittenDate {
  std::array<int, 3> parts{};
  std::optional<DateOrder> order;  ///< if the form itself settles it
  bool hasShortYear = false;
  double time = 0;  ///< in days, and in UTC if a zone was given

  /// Absent if the calendar has no such day.
  std::optional<double> days(DateOrder assumed) const;
};

/// `2024-03-29`, `29/3/2024`, `29.03.24`, `29 Mar 2024`, `March 29, 2024` or `20240329`, each perhaps with a
/// time; or a month or a quarter: `2024-03`, `03/2024`, `Mar-24`, `2024M03`, `2024-Q1`.
std::optional<WrittenDate> parseWrittenDate(std::string_view text);

/// In days: `18:00`, `18:00:05.5`, `18.00.05`, `6:00 PM`, or a duration such as `125:30:00`.
std::optional<double> parseTime(std::string_view text);

}  // namespace gpscope
