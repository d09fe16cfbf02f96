#include "app/values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "import/records.hpp"

namespace gpscope::app {
namespace {

[[noreturn]] void refuse(const std::string& text, std::string_view expected) {
  throw InputError(fmt::format("{} is not {}.", quote(text), expected));
}

}  // namespace

Index readInteger(const std::string& text, Index least, Index most) {
  const auto value = parseInteger(text);
  if (!value || *value < least) refuse(text, fmt::format("a whole number of at least {}", least));
  if (*value > most) throw InputError(fmt::format("The limit is {}.", most));
  return *value;
}

std::uint64_t readSeed(const std::string& text) {
  return readInteger(text, 0, std::numeric_limits<Index>::max());
}

double readPositive(const std::string& text) {
  const double value = parseNumber(text).value_or(0);
  if (value <= 0) refuse(text, "a positive number");
  return value;
}

double readNonNegative(const std::string& text) {
  const double value = parseNumber(text).value_or(-1);
  if (value < 0) refuse(text, "zero or a positive number");
  return value;
}

double readShare(const std::string& text) {
  const bool isPercent = text.ends_with('%');
  const double number = parseNumber(text.substr(0, text.size() - (isPercent ? 1 : 0))).value_or(-1);
  const double share = isPercent ? number / 100 : number;
  if (share < 0 || share >= 1) refuse(text, "a share such as 0.2 or 20%");
  return share;
}

std::size_t readChoice(const std::string& text, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) refuse(text, fmt::format("one of {}", fmt::join(names, ", ")));
  return found - names.begin();
}

std::vector<std::string> readNames(const std::string& text) {
  RecordReader record(text, {',', kNoComments});
  if (!record.next() || record.fields().empty() || record.hasStrayQuote()) return {text};
  return {record.fields().begin(), record.fields().end()};
}

std::vector<Range> readRowRanges(const std::string& text) {
  std::vector<Range> ranges;
  for (const std::string& item : readNames(text)) {
    const std::size_t dash = item.find('-', 1);
    const Index first = readInteger(item.substr(0, dash), 1);
    ranges.push_back(
        {first - 1, dash == std::string::npos ? first : readInteger(item.substr(dash + 1), first)});
  }
  return ranges;
}

}  // namespace gpscope::app
