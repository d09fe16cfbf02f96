#include "import/row_matcher.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpscope {

bool RowMatcher::fitsTable(Fields fields) const {
  if (!layout_.acceptsFieldCount(fields)) return false;
  for (Index i = 0; i < filledWidth(fields); ++i) {
    if (types_[i] != ColumnType::text && !isValue(fields[i]) &&
        !layout_.getMissingWords(i).contains(fields[i]))
      return false;
  }
  return true;
}

bool RowMatcher::isComment(const RecordReader& record) const {
  if (record.kind() != RecordKind::ambiguous) return record.kind() == RecordKind::comment;
  const Fields fields = record.fields();
  // A spreadsheet pads a comment with empty fields.
  const bool isPadded = fields.size() > 1 && filledWidth(fields) == 1 && !isValue(fields[0].substr(1));
  if (isPadded) return true;
  // With a label and a value it is a row, whose other cells may be bad.
  return !fitsTable(fields) &&
         !(types_.front() == ColumnType::text && layout_.dialect.separator != kWhiteSpace &&
           std::ranges::any_of(fields.subspan(1), isValue));
}

bool RowMatcher::isRepeatedHeader(Fields fields) const {
  if (layout_.declarations.isStrict || !std::ranges::equal(fields.first(filledWidth(fields)), layout_.header))
    return false;
  // A header such as "country,2020,2021" fits the table, but no row equals it by chance.
  const auto isWord = [](std::string_view field) { return !field.empty() && !isValue(field); };
  return !fitsTable(fields) || (std::ranges::any_of(fields, isWord) && std::ranges::any_of(fields, isValue));
}

bool RowMatcher::hasTrailingRemark(Fields fields) const {
  const Index width = layout_.width();
  if (layout_.dialect.separator != kWhiteSpace || std::ssize(fields) <= width ||
      types_.back() == ColumnType::text)
    return false;
  const std::string_view word = fields[width];
  const bool continuesValue = isValue(fmt::format("{} {}", fields[width - 1], word));  // as in "6:00 PM"
  return !isValue(word) && !isFailedValue(word) && !layout_.getMissingWords(width - 1).contains(word) &&
         !continuesValue && fitsTable(fields.first(width));
}

}  // namespace gpscope
