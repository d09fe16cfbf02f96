#include "import/cell_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "data/dates.hpp"

namespace gpscope {
namespace {

/// The IDs are those of ECMA-376, with its East Asian formats.
FormatCategory classifyBuiltInFormat(Index id) {
  const auto isBetween = [id](Index first, Index last) { return id >= first && id <= last; };
  if (id == 46) return FormatCategory::duration;
  if (isBetween(18, 21) || isBetween(32, 33) || isBetween(45, 47)) return FormatCategory::timeOfDay;
  const bool isDate = isBetween(14, 22) || isBetween(27, 36) || isBetween(50, 58);
  return isDate ? FormatCategory::date : FormatCategory::number;
}

/// Whether the text between brackets is `h`, `mm` or the like, as opposed to a color, condition or locale.
bool isElapsedTimeToken(std::string_view text) {
  return text.find_first_of("hms") == 0 && text.find_first_not_of(text.front()) == std::string_view::npos;
}

/// Returns the first section of a lowercase `code` without literals and bracketed text. An elapsed-time
/// token becomes `[`.
std::string extractFormatSymbols(std::string_view code) {
  std::string symbols;
  for (std::size_t i = 0; i < code.size() && code[i] != ';'; ++i) {
    const char symbol = code[i];
    if (symbol == '"' || symbol == '[') {
      const std::size_t end = std::min(code.find(symbol == '[' ? ']' : '"', i + 1), code.size());
      if (symbol == '[' && isElapsedTimeToken(code.substr(i + 1, end - i - 1))) symbols += '[';
      i = end;
    } else if (symbol == '\\' || symbol == '_' || symbol == '*') {
      ++i;
    } else {
      symbols += symbol;
    }
  }
  return symbols;
}

struct RoundedTime {
  double days = 0;       ///< a whole number of seconds
  std::string fraction;  ///< of a second, such as ".0002", or empty
};

/// Rounds `days` to the 15 significant digits that spreadsheets preserve, and at most to nanoseconds. Further
/// digits are rounding error, which would turn 07:00:00 into 06:59:59.9999998.
RoundedTime roundSerial(double days) {
  const int wholeDigitCount = static_cast<int>(std::log10(std::max(1.0, std::abs(days)))) + 1;
  const int decimalCount = 10 - wholeDigitCount;  // the seconds of a day take 5 digits
  const Index ticksPerSecond = std::llround(std::pow(10, decimalCount));
  const double wholeDays = std::floor(days);
  const Index ticks = std::llround((days - wholeDays) * kSecondsInDay * static_cast<double>(ticksPerSecond));
  std::string fraction = fmt::format(".{:0{}}", ticks % ticksPerSecond, decimalCount);
  fraction.erase(fraction.find_last_not_of(".0") + 1);
  const Index secondCount = ticks / ticksPerSecond;
  return {wholeDays + static_cast<double>(secondCount) / kSecondsInDay, fraction};
}

std::string formatSerialDuration(double serial) {
  const auto [days, fraction] = roundSerial(std::abs(serial));
  return (serial < 0 ? "-" : "") + formatTime(days) + fraction;
}

std::string formatSerialDate(double serial, double epoch) {
  const auto [days, fraction] = roundSerial(serial);
  const std::string text = formatDate(epoch + days);
  return fraction.empty() ? text : text + (text.contains('T') ? "" : "T00:00:00") + fraction;
}

}  // namespace

FormatCategory classifyFormatCode(std::string_view code) {
  const std::string symbols = extractFormatSymbols(lowercase(code));
  if (symbols.contains('[')) return FormatCategory::duration;
  // In a time, digit placeholders only follow the seconds. "Standard" is "General" in some languages.
  const std::size_t firstDigit = symbols.find_first_of("0#?");
  const bool hasDigits =
      firstDigit != std::string::npos && (firstDigit < 2 || symbols[firstDigit - 2] != 's');
  if (hasDigits || symbols.contains("standard")) return FormatCategory::number;
  if (symbols.contains('d') || symbols.contains('y')) return FormatCategory::date;
  if (symbols.contains('h') || symbols.contains('s')) return FormatCategory::timeOfDay;
  return symbols.contains('m') ? FormatCategory::date : FormatCategory::number;
}

void CellFormats::defineFormat(Index formatId, std::string_view code) {
  customFormats_[formatId] = classifyFormatCode(code);
}

FormatCategory CellFormats::getCategory(Index styleIndex) const {
  if (styleIndex < 0 || styleIndex >= std::ssize(styleFormatIds_)) return FormatCategory::number;
  const Index formatId = styleFormatIds_[styleIndex];
  const auto custom = customFormats_.find(formatId);
  return custom != customFormats_.end() ? custom->second : classifyBuiltInFormat(formatId);
}

// Excel's 1900 system has a 29 February 1900, at serial 60. Negative serials are LibreOffice's, which has
// not.
double CellFormats::getEpoch(double serial) const {
  return *(isDateSystem1904_ ? daysAt(1904, 1, 1) : daysAt(1899, 12, serial >= 0 && serial < 60 ? 31 : 30));
}

std::optional<std::string> CellFormats::formatDateOrTime(Index styleIndex, double value) const {
  constexpr double kMinTimestampSerial = 10'000;  // in 1927; a time format may hide the date of a timestamp
  const FormatCategory category = getCategory(styleIndex);
  if (category == FormatCategory::number) return std::nullopt;
  const double epoch = getEpoch(value);
  if (!isInCalendar(epoch + value)) return std::nullopt;
  const bool isDuration = category == FormatCategory::duration ||
                          (category == FormatCategory::timeOfDay && value < kMinTimestampSerial);
  return isDuration ? formatSerialDuration(value) : formatSerialDate(value, epoch);
}

}  // namespace gpscope
