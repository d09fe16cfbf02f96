#include "data/import_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gpscope {
namespace {

template <class Value, std::size_t kCount>
using Names = std::array<std::pair<std::string_view, Value>, kCount>;

constexpr Names<char, 5> kSeparators{
    {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"space", kWhiteSpace}, {"bar", '|'}}};
constexpr Names<char, 2> kDecimalMarks{{{"point", '.'}, {"comma", ','}}};
constexpr Names<char, 4> kCommentMarks{{{"#", '#'}, {"%", '%'}, {"!", '!'}, {"none", kNoComments}}};
constexpr Names<bool, 2> kYesOrNo{{{"yes", true}, {"no", false}}};
constexpr Names<bool, 2> kBadRows{{{"refuse", false}, {"skip", true}}};
constexpr Names<DateOrder, 3> kDateOrders{
    {{"dmy", DateOrder::dayFirst}, {"mdy", DateOrder::monthFirst}, {"ymd", DateOrder::yearFirst}}};

[[noreturn]] void refuse(std::string_view text, std::span<const std::string_view> choices) {
  throw InputError(fmt::format("{} is not one of {}.", quote(text),
                               listOf(std::vector<std::string>(choices.begin(), choices.end()))));
}

template <const auto& kNames>
std::vector<std::string_view> choicesOf() {
  std::vector<std::string_view> choices(kNames.size());
  std::ranges::transform(kNames, choices.begin(), [](const auto& entry) { return entry.first; });
  return choices;
}

template <auto kMember, const auto& kNames>
ImportSetting oneOf(std::string_view name, std::string_view label, std::string_view help) {
  const auto get = [](const ImportOptions& options) {
    for (const auto& [text, value] : kNames) {
      if (options.*kMember == value) return std::string(text);
    }
    return std::string(kAutomatic);
  };
  const auto set = [](ImportOptions& options, std::string_view given) {
    (options.*kMember).reset();
    for (const auto& [text, value] : kNames) {
      // A character may stand for its own name.
      if (given == text || given == std::string(1, static_cast<char>(value))) options.*kMember = value;
    }
    if (!(options.*kMember) && given != kAutomatic) refuse(given, choicesOf<kNames>());
  };
  return {name, label, help, choicesOf<kNames>(), false, get, set};
}

template <auto kMember>
ImportSetting anyText(std::string_view name, std::string_view label, std::string_view help,
                      std::vector<std::string_view> suggestions) {
  const auto get = [](const ImportOptions& options) {
    return (options.*kMember).value_or(std::string(kAutomatic));
  };
  const auto set = [](ImportOptions& options, std::string_view given) {
    options.*kMember = given == kAutomatic ? std::nullopt : std::optional(std::string(given));
  };
  return {name, label, help, std::move(suggestions), true, get, set};
}

ImportSetting skippedLines() {
  const auto get = [](const ImportOptions& options) {
    return options.skippedLines ? std::to_string(*options.skippedLines) : std::string(kAutomatic);
  };
  const auto set = [](ImportOptions& options, std::string_view given) {
    options.skippedLines = parseInteger(given);
    if (options.skippedLines.value_or(-1) < 0 && given != kAutomatic) {
      throw InputError(quote(given) + " is not a number of lines.");
    }
  };
  return {"skip", "Lines to skip", "The lines above the table", {"0", "1", "2", "3"}, true, get, set};
}

}  // namespace

std::span<const ImportSetting> importSettings() {
  using O = ImportOptions;
  static const std::array settings{
      anyText<&O::sheet>("sheet", "Sheet", "A workbook's sheet, by name or number", {}),
      anyText<&O::encoding>(
          "encoding", "Encoding", "Any that iconv knows",
          {"utf-8", "windows-1252", "windows-1250", "windows-1251", "utf-16le", "shift_jis"}),
      oneOf<&O::separator, kSeparators>("separator", "Separator", "What lies between the fields"),
      oneOf<&O::decimalMark, kDecimalMarks>("decimal", "Decimal mark",
                                            "The other one may separate thousands"),
      oneOf<&O::dateOrder, kDateOrders>("date-order", "Date order", "Of day, month and year in 01/02/03"),
      skippedLines(),
      oneOf<&O::hasHeader, kYesOrNo>("header", "Header", "Whether the first row has the names"),
      oneOf<&O::hasUnits, kYesOrNo>("units", "Units row", "Whether the row below the names has units"),
      oneOf<&O::commentMark, kCommentMarks>("comment", "Comments", "What a comment line starts with"),
      oneOf<&O::joinsTime, kYesOrNo>("join-time", "Join date and time", "Add a column of times to the dates"),
      oneOf<&O::skipsBadRows, kBadRows>("bad-rows", "Bad rows",
                                        "Stop at what cannot be read, or take it as missing")};
  return settings;
}

ColumnType parseColumnType(std::string_view name) {
  const auto* found = std::ranges::find(kColumnTypeNames, name);
  if (found == kColumnTypeNames.end()) refuse(name, kColumnTypeNames);
  return static_cast<ColumnType>(found - kColumnTypeNames.begin());
}

}  // namespace gpscope
