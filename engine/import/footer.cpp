#include "import/footer.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "import/row_matcher.hpp"

namespace gpscope {
namespace {

/// A record after the last one that is certainly a row.
struct TrailingRecord {
  std::string_view text;
  std::optional<LabeledRow> labeledRow;  ///< absent for a record that is not a row
};

/// Precondition: `fields` has a non-empty field.
Index findFirstFilled(Fields fields) {
  return std::ranges::find_if_not(fields, &std::string_view::empty) - fields.begin();
}

/// A remark starts with words where a row has a value, or else is too short to be a row.
bool isRemark(Fields fields, const Layout& layout, const Conventions& conventions) {
  const Index column = findFirstFilled(fields);
  const std::string_view first = fields[column];
  const bool isInTable = column < layout.width();
  if (isValue(first) || isFailedValue(first) || (isInTable && layout.getMissingWords(column).contains(first)))
    return false;
  const bool isInTextColumn = isInTable && conventions.types[column] == ColumnType::text;
  if (layout.width() > 1 && classifySummaryLabel(first) != SummaryType::none)
    return !isInTextColumn || !layout.acceptsFieldCount(fields);
  const bool isProse = layout.dialect.separator == kWhiteSpace && std::ssize(fields) != layout.requiredFields;
  if (isProse && !isInTextColumn) return true;
  const bool isShort = std::ssize(fields) < layout.requiredFields;
  return (isShort || (!isInTextColumn && column == 0 && layout.width() > 1)) &&
         std::ranges::none_of(fields, isValue);
}

/// Returns nothing if `record` is certainly a row, valid or not.
std::optional<TrailingRecord> classifyRecord(const RecordReader& record, const Layout& layout,
                                             const Conventions& conventions) {
  if (RowMatcher(layout, conventions).isComment(record)) return TrailingRecord{record.text(), {}};
  const Fields fields = record.fields();
  if (layout.declarations.isStrict || record.hasStrayQuote() || filledWidth(fields) == 0) return std::nullopt;
  if (isRemark(fields, layout, conventions)) return TrailingRecord{record.text(), {}};
  const Index column = findFirstFilled(fields);
  if (layout.width() == 1 || classifySummaryLabel(fields[column]) == SummaryType::none ||
      !RowMatcher(layout, conventions).fitsTable(fields))
    return std::nullopt;
  return TrailingRecord{record.text(), LabeledRow{record.line(), column, std::string(fields[column])}};
}

}  // namespace

SummaryType classifySummaryLabel(std::string_view label) {
  constexpr std::size_t kMaxLength = 12;
  constexpr std::array kSums{"total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt"};
  constexpr std::array kMeans{"mean", "average", "avg"};
  constexpr std::array kOthers{"sd",    "std", "stdev", "std dev", "se",   "sem",
                               "count", "n",   "cv",    "rsd",     "range"};
  label = trim(label.substr(0, label.find_first_of("(%")));  // as in "RSD (%)"
  if (label.size() > kMaxLength) return SummaryType::none;
  if (label.ends_with(':')) label.remove_suffix(1);
  const std::string word = lowercase(label);
  if (std::ranges::contains(kSums, word)) return SummaryType::sum;
  if (std::ranges::contains(kMeans, word)) return SummaryType::mean;
  if (word == "median") return SummaryType::median;
  if (word == "min" || word == "minimum") return SummaryType::minimum;
  if (word == "max" || word == "maximum") return SummaryType::maximum;
  return std::ranges::contains(kOthers, word) ? SummaryType::other : SummaryType::none;
}

Footer findFooter(std::string_view text, const Layout& layout, const Conventions& conventions,
                  Index summaryRowCount) {
  const auto getEndOffset = [&](std::string_view record) {
    return record.data() + record.size() - text.data();
  };
  Footer footer;
  std::vector<TrailingRecord> tail;
  for (RecordReader record(text, layout.dialect); record.next();) {
    // pandas writes a missing value in a single column as a pair of quotes.
    if (filledWidth(record.fields()) == 0 && record.fields().size() != 1) continue;
    if (auto trailing = classifyRecord(record, layout, conventions)) {
      tail.push_back(std::move(*trailing));
    } else {
      tail.clear();
      footer.offset = getEndOffset(record.text());
    }
  }
  for (; !tail.empty() && (!tail.back().labeledRow || summaryRowCount-- > 0); tail.pop_back())
    footer.lines.emplace_back(trim(tail.back().text));
  std::ranges::reverse(footer.lines);
  if (!tail.empty()) footer.offset = getEndOffset(tail.back().text);
  for (const TrailingRecord& record : tail) {
    if (record.labeledRow) footer.labeledRows.push_back(*record.labeledRow);
  }
  return footer;
}

}  // namespace gpscope
