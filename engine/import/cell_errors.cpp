#include "import/cell_errors.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "data/column_codes.hpp"
#include "data/remedies.hpp"
#include "import/numbers.hpp"
#include "import/written_dates.hpp"

namespace gpscope {
namespace {

std::optional<std::string> suggestDecimalMark(std::string_view text, char mark, bool isSpecified) {
  if (!parseWrittenNumber(text, mark == '.' ? ',' : '.')) return std::nullopt;
  const std::string_view required = mark == '.' ? "comma" : "point";
  if (isSpecified) return fmt::format("It has a decimal {0}: give --decimal {0}.", required);
  return fmt::format("It has a decimal {0}, unlike other cells. Correct it, or give --decimal {0}.",
                     required);
}

std::optional<std::string> suggestDateOrder(std::string_view text) {
  const std::optional<WrittenDate> date = parseWrittenDate(text);
  if (!date) return std::nullopt;
  for (const auto& [order, name] : {std::pair{DateOrder::dayFirst, "dmy"},
                                    {DateOrder::monthFirst, "mdy"},
                                    {DateOrder::yearFirst, "ymd"}}) {
    if (date->days(order))
      return fmt::format("Correct it, or give --date-order {} if all dates have that order.", name);
  }
  return std::nullopt;
}

}  // namespace

std::string describeInvalidCell(const Layout& layout, Index column, ColumnType type, std::string_view text) {
  return fmt::format("column {} ({}): {} is not a {}", column + 1, layout.names[column], quote(text),
                     nameOf(type));
}

std::string suggestCellRemedy(const ColumnCells& cells, const std::string& columnName,
                              const Conventions& conventions, const ImportOptions& options) {
  const std::string& text = cells.firstMisfit()->text;
  std::optional<std::string> remedy;
  if (cells.type() == ColumnType::number)
    remedy = suggestDecimalMark(text, conventions.decimalMark.value, options.decimalMark.has_value());
  if (cells.type() == ColumnType::date) remedy = suggestDateOrder(text);
  if (remedy) return *remedy;
  if (std::ssize(cells.invalidTexts()) <= kMaxSuggestedCodeCount)
    return suggestMissingCodes(cells.invalidTexts());
  return fmt::format("If the column holds labels, give {}.", formatOption("type", columnName + "=text"));
}

}  // namespace gpscope
