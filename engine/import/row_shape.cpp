#include "import/row_shape.hpp"

#include <algorithm>
#include <map>

namespace gpscope {
namespace {

/// Returns the most frequent field count. Rows of values have three times the weight of prose.
Index findModalWidth(std::span<const Record> rows) {
  std::map<Index, int> weights;
  for (const Record& row : rows)
    weights[row.size()] += 2 * std::ranges::count_if(row.fields, isValue) >= row.filled ? 3 : 1;
  return std::ranges::max_element(rows, {}, [&](const Record& row) { return weights[row.size()]; })->size();
}

}  // namespace

RowShape::RowShape(std::span<const Record> records, char separator, MissingWords missing)
    : separator_(separator), missing_(missing) {
  std::vector<Record> rows = likeliestRows(records);
  std::ranges::reverse(rows);
  width_ = findModalWidth(rows);
  measureColumns(std::move(rows));
  if (separator == kWhiteSpace && hasValueColumn()) excludeRemarks(records);
}

void RowShape::measureColumns(std::vector<Record> rows) {
  std::erase_if(rows, [&](const Record& row) { return row.size() != width_; });
  filledWidth_ = std::ranges::max(rows, {}, &Record::filled).filled;
  for (Index i = 0; i < width_; ++i) {
    Tally tally;
    for (const Record& row : rows) {
      if (!missing_.contains(row.fields[i])) tally.add(row.fields[i], row.line);
    }
    // A column that is empty in these rows may hold text in others.
    types_.push_back(std::ranges::max(tally.votes) == 0 ? ColumnType::text : tally.type());
  }
}

// Trailing words are remarks if other rows end before them and no header has a name for them.
void RowShape::excludeRemarks(std::span<const Record> records) {
  Index valueWidth = width_;
  while (!holdsValues(valueWidth - 1)) --valueWidth;
  const auto isRowWithoutRemark = [&](const Record& record) {
    const CellCounts counts = countCells(record);
    return record.size() == valueWidth && counts.valueCount > 0 && counts.wordCount == 0;
  };
  const auto namesEveryField = [&](const Record& record) {
    return record.size() == width_ && isAllWords(record);
  };
  if (std::ranges::none_of(records, isRowWithoutRemark) || std::ranges::any_of(records, namesEveryField))
    return;
  width_ = filledWidth_ = valueWidth;
  types_.resize(valueWidth);
}

bool RowShape::hasValueColumn() const { return std::ranges::count(types_, ColumnType::text) < width_; }

RowShape::CellCounts RowShape::countCells(const Record& record) const {
  CellCounts counts;
  for (Index i = 0; i < std::min(width_, record.size()); ++i) {
    const std::string& field = record.fields[i];
    if (!holdsValues(i) || missing_.contains(field)) continue;
    const ColumnType type = classifyCell(field);
    // A date above a column of numbers is that column's name.
    const bool isWord = type == ColumnType::text
                            ? !isFailedValue(field)
                            : type == ColumnType::date && types_[i] == ColumnType::number;
    ++(isWord ? counts.wordCount : counts.valueCount);
  }
  return counts;
}

bool RowShape::isWide(const Record& record) const {
  if (separator_ == kWhiteSpace && record.size() > width_) return false;
  const Index nameCount = record.size() - std::ranges::count(record.fields, "");
  return record.filled >= std::min<Index>(2, filledWidth_) &&
         (2 * nameCount >= filledWidth_ || nameCount > 1);
}

bool RowShape::isRow(const Record& record) const {
  const CellCounts counts = countCells(record);
  return record.size() >= filledWidth_ && counts.valueCount > counts.wordCount;
}

bool RowShape::isAllWords(const Record& record) const {
  const CellCounts counts = countCells(record);
  return isWide(record) && counts.valueCount == 0 && counts.wordCount > 0;
}

}  // namespace gpscope
