#include "data/remedies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/text.hpp"
#include "data/column_codes.hpp"

namespace gpscope {
namespace {

bool isNumber(std::string text) {
  std::ranges::replace(text, ',', '.');
  return parseNumber(text).has_value();
}

/// Returns the separator's option value if it splits every category into numbers.
std::optional<std::string_view> findUnusedSeparator(const Column& column) {
  for (const auto& [separator, name] :
       {std::pair{';', "semicolon"}, {'\t', "tab"}, {'|', "bar"}, {',', "comma"}, {' ', "space"}}) {
    const auto startsWithNumber = [&](const std::string& text) {
      return text.contains(separator) && isNumber(text.substr(0, text.find(separator)));
    };
    if (std::ranges::all_of(column.categories, startsWithNumber)) return name;
  }
  return std::nullopt;
}

}  // namespace

std::string formatOption(std::string_view name, std::string_view value) {
  if (value.find_first_of(" \t\"'`$&|;<>()[]{}*?!#~\\") == std::string_view::npos)
    return fmt::format("--{}={}", name, value);
  std::string escaped;
  for (const char c : value) escaped += c == '\'' ? R"('\'')" : std::string(1, c);
  return fmt::format("--{}='{}'", name, escaped);
}

std::string suggestMissingCodes(std::span<const std::string> codes) {
  constexpr std::size_t kMaxCodeLength = 40;
  std::vector<std::string> options;
  for (const std::string& code : codes) {
    const bool isPrintable =
        code.size() <= kMaxCodeLength && std::ranges::none_of(code, [](unsigned char c) { return c < ' '; });
    options.push_back(formatOption("missing", isPrintable ? formatPlainCode(code) : "CODE"));
  }
  return fmt::format("If that marks a missing value, give {}.", fmt::join(options, " "));
}

std::string suggestColumnRemedy(const Table& table, const Column& column) {
  if (column.type != ColumnType::text || column.categories.empty()) return {};
  const auto words =
      column.categories | std::views::filter(std::not_fn(isNumber)) | std::ranges::to<std::vector>();
  if (!words.empty() && words.size() < column.categories.size() &&
      std::ssize(words) <= kMaxSuggestedCodeCount) {
    return fmt::format(" {} has {} among its numbers. {}", quote(column.name), quote(words.front()),
                       suggestMissingCodes(words));
  }
  const bool isUndivided = table.columnCount() == 1 && table.reading.found.separator;
  const std::optional<std::string_view> separator = isUndivided ? findUnusedSeparator(column) : std::nullopt;
  return separator ? fmt::format(" To split its rows into columns, give --separator {}.", *separator) : "";
}

std::string suggestSheet(const Reading& reading) {
  if (reading.sheets.size() < 2 || reading.chosen.sheet) return {};
  const auto names = reading.sheets | std::views::transform(quote) | std::ranges::to<std::vector>();
  return fmt::format(" This is sheet {}. Choose another with --sheet; the sheets are {}.",
                     quote(reading.found.sheet.value_or("")), listOf(names));
}

}  // namespace gpscope
