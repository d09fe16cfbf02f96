#include "import/numbers.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string>

namespace gpscope {
namespace {

using Marks = std::span<const std::string_view>;

constexpr std::array<std::string_view, 4> kSpaces{" ", "\u00A0", "\u2009", "\u202F"};
constexpr std::array<std::string_view, 4> kCurrencies{"$", "€", "£", "¥"};
constexpr std::array<std::string_view, 3> kMinuses{"-", "\u2212", "\u2013"};
constexpr std::array<std::string_view, 8> kGroupMarks{",", ".",      "'",      "\u2019",
                                                      " ", "\u00A0", "\u2009", "\u202F"};

std::optional<double> parsePlain(std::string_view text, char decimalMark) {
  double value = 0;
  const fast_float::parse_options options(fast_float::chars_format::general, decimalMark);
  const auto [stop, error] = fast_float::from_chars_advanced(text.begin(), text.end(), value, options);
  if (error != std::errc() || stop != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

bool takePrefix(std::string_view& text, Marks marks) {
  const auto mark =
      std::ranges::find_if(marks, [&](std::string_view each) { return text.starts_with(each); });
  if (mark != marks.end()) text.remove_prefix(mark->size());
  return mark != marks.end();
}

bool takeSuffix(std::string_view& text, Marks marks) {
  const auto mark = std::ranges::find_if(marks, [&](std::string_view each) { return text.ends_with(each); });
  if (mark != marks.end()) text.remove_suffix(mark->size());
  return mark != marks.end();
}

std::size_t takeDigits(std::string_view& text, std::string& digits) {
  const std::size_t count = std::min(text.find_first_not_of("0123456789"), text.size());
  digits += text.substr(0, count);
  text.remove_prefix(count);
  return count;
}

/// Groups have three digits, or two in the middle as in India. Returns false if they do not.
bool takeWholePart(std::string_view& text, char decimalMark, std::string& digits) {
  const bool startsWithZero = text.starts_with('0');
  std::size_t length = takeDigits(text, digits);
  const auto* mark =
      std::ranges::find_if(kGroupMarks, [&](std::string_view each) { return text.starts_with(each); });
  if (mark == kGroupMarks.end() || mark->front() == decimalMark) return true;
  if (startsWithZero || length < 1 || length > 3) return false;
  while (takePrefix(text, {mark, 1})) {
    length = takeDigits(text, digits);
    if (length != 3 && (length != 2 || *mark != ",")) return false;
  }
  return length == 3;
}

std::optional<double> parseDecorated(std::string_view text, char decimalMark) {
  while (endsWithFlag(text)) text.remove_suffix(1);
  takePrefix(text, kSpaces);
  takeSuffix(text, kSpaces);
  const bool isPercentage = takeSuffix(text, std::array<std::string_view, 1>{"%"});
  if (isPercentage || takeSuffix(text, kCurrencies)) takeSuffix(text, kSpaces);
  bool isNegative = takePrefix(text, kMinuses);
  if (takePrefix(text, kCurrencies)) {
    takePrefix(text, kSpaces);
    isNegative = isNegative || takePrefix(text, kMinuses);
  }
  if (!isNegative && text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || (text[0] != decimalMark && (text[0] < '0' || text[0] > '9'))) return std::nullopt;

  std::string plain = isNegative ? "-" : "";
  if (!takeWholePart(text, decimalMark, plain)) return std::nullopt;
  plain += text;
  // Without a decimal mark, "1D2" is more likely a label.
  if (text.starts_with(decimalMark))
    std::ranges::replace_if(plain, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  return parsePlain(isPercentage ? plain + "e-2" : plain, decimalMark);
}

/// Returns the start of the next line, or null.
[[gnu::flatten]] const char* parsePlainLine(const char* at, const char* end, char separator,
                                            fast_float::parse_options options, std::span<double> row) {
  for (double& value : row) {
    while (at != end && *at == ' ') ++at;
    // Signs cannot be predicted, so they are taken off without a branch.
    const int isNegative = static_cast<int>(at != end && *at == '-');
    const auto [stop, error] = fast_float::from_chars_advanced(at + isNegative, end, value, options);
    if (error != std::errc() || stop == end || !std::isfinite(value) || std::signbit(value)) return nullptr;
    value *= 1 - 2 * isNegative;
    at = stop + 1;
    if (&value != &row.back() && *stop != separator) return nullptr;
  }
  if (at[-1] == '\r') return at != end && *at == '\n' ? at + 1 : at;
  return at[-1] == '\n' ? at : nullptr;
}

}  // namespace

std::size_t parsePlainLines(std::string_view text, char separator, std::optional<char> decimalMark,
                            Index width, std::vector<double>& values) {
  // A digit can never be met where a mark would be.
  const fast_float::parse_options options(fast_float::chars_format::general, decimalMark.value_or('0'));
  for (const char* at = text.begin();;) {
    values.resize(values.size() + width);
    const char* next = parsePlainLine(at, text.end(), separator, options, std::span(values).last(width));
    if (next == nullptr) {
      values.resize(values.size() - width);
      return at - text.begin();
    }
    at = next;
  }
}

std::optional<double> parseWrittenNumber(std::string_view text, char decimalMark) {
  if (const auto plain = parsePlain(text, decimalMark)) return plain;
  return parseDecorated(text, decimalMark);
}

}  // namespace gpscope
