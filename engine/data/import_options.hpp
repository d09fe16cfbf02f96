#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/index.hpp"

namespace gpscope {

enum class ColumnType { number, date, time, text };
constexpr std::array<std::string_view, 4> kColumnTypeNames{"number", "date", "time", "text"};

constexpr bool countsDays(ColumnType type) { return type == ColumnType::date || type == ColumnType::time; }

enum class DateOrder { dayFirst, monthFirst, yearFirst };

/// As a separator, this stands for any run of spaces and tabs.
constexpr char kWhiteSpace = ' ';
constexpr char kNoComments = '\0';

/// How a file is to be read. Whatever is absent is found from the file.
struct ImportOptions {
  std::optional<std::string> sheet{};  ///< a name, or a 1-based number
  std::optional<std::string> encoding{};
  std::optional<char> separator{};
  std::optional<char> decimalMark{};
  std::optional<char> commentMark{};
  std::optional<Index> skippedLines{};
  std::optional<bool> hasHeader{};
  std::optional<bool> hasUnits{};
  std::optional<DateOrder> dateOrder{};
  std::optional<bool> joinsTime{};
  std::optional<bool> skipsBadRows{};
  std::map<std::string, ColumnType> types{};  ///< by name or 1-based number

  bool operator==(const ImportOptions&) const = default;
};

/// The text that leaves a setting to be found.
constexpr std::string_view kAutomatic = "auto";

/// One of those options as text, which is how the command line, the window and a project all know it.
struct ImportSetting {
  std::string_view name;  ///< `--name` on the command line
  std::string_view label;
  std::string_view help;
  std::vector<std::string_view> choices;
  bool takesOthers;  ///< the choices are only suggestions
  std::string (*get)(const ImportOptions& options);
  /// Throws InputError.
  void (*set)(ImportOptions& options, std::string_view text);
};

/// All but the types.
std::span<const ImportSetting> importSettings();

/// Throws InputError.
ColumnType parseColumnType(std::string_view name);
inline std::string_view nameOf(ColumnType type) {
  return kColumnTypeNames.at(static_cast<std::size_t>(type));
}

}  // namespace gpscope
