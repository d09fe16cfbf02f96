#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/index.hpp"

namespace gpscope {

enum class FormatCategory { number, date, timeOfDay, duration };

/// Classifies an Excel number format such as `0.0 "mg/dL"`, `d mmm yyyy` or `[h]:mm`.
FormatCategory classifyFormatCode(std::string_view code);

/// The number formats of a workbook. Excel stores a date or a time as a count of days, which only the cell's
/// format distinguishes from a number.
class CellFormats {
 public:
  void defineFormat(Index formatId, std::string_view code);
  /// Appends a cell style (an XF record). Cells refer to it by its zero-based index.
  void addStyle(Index formatId) { styleFormatIds_.push_back(formatId); }
  void setDateSystem1904(bool isDateSystem1904) { isDateSystem1904_ = isDateSystem1904; }

  /// Returns `value` in ISO 8601 form if the style shows it as a date or a time, and otherwise nullopt.
  std::optional<std::string> formatDateOrTime(Index styleIndex, double value) const;

 private:
  FormatCategory getCategory(Index styleIndex) const;
  /// Returns serial day 0 in days since 1970, as it applies to `serial`.
  double getEpoch(double serial) const;

  std::map<Index, FormatCategory> customFormats_;
  std::vector<Index> styleFormatIds_;
  bool isDateSystem1904_ = false;
};

}  // namespace gpscope
