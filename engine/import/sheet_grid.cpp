#include "import/sheet_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "import/names.hpp"
#include "import/records.hpp"

namespace gpscope {
namespace {

/// Returns the cell as a field without tabs or line breaks.
std::string formatField(const SheetCell& cell, char decimalMark) {
  std::string text;
  char previous = '\0';
  for (const char character : cell.text) {
    const bool isControl = static_cast<unsigned char>(character) < ' ';
    if (previous != '\r' || character != '\n') text += isControl ? ' ' : character;
    previous = character;
  }
  if (cell.isNumber) std::ranges::replace(text, '.', decimalMark);
  return text.contains('"') ? inQuotes(trim(text)) : std::string(trim(text));
}

CellPosition makePosition(Index row, Index column) {
  return {static_cast<std::int32_t>(row), static_cast<std::int32_t>(column)};
}

}  // namespace

SheetGrid::SheetGrid(Workbook& workbook, Index sheetIndex, std::string source, char decimalMark)
    : source_(std::move(source)) {
  const std::vector<CellRange> mergedRanges = workbook.visitCells(sheetIndex, [&](const SheetCell& cell) {
    addCell(cell, decimalMark);
    return true;
  });
  for (const auto& [rowRange, columnRange] : mergedRanges)
    mergedEndRows_[makePosition(rowRange.begin, columnRange.begin)] = rowRange.end;
  normalizeEntries();
}

void SheetGrid::addCell(const SheetCell& cell, char decimalMark) {
  if (cell.column >= kMostColumns)
    throw InputError(fmt::format("{} is over the limit of {}.", source_, countOf(kMostColumns, "column")));
  const std::string field = formatField(cell, decimalMark);
  if (field.size() > kLongestLine) {
    throw InputError(fmt::format("{}, row {}: a cell is over the limit of {}.", source_, cell.row + 1,
                                 formatBytes(kLongestLine)));
  }
  // The limit also keeps the offsets within 32 bits.
  requireUnpackedSize(
      static_cast<double>(fieldBuffer_.size() + field.size() + entries_.size() * sizeof(Entry)), source_);
  entries_.push_back({makePosition(cell.row, cell.column), static_cast<std::uint32_t>(fieldBuffer_.size()),
                      static_cast<std::uint32_t>(field.size()), cell.isNumber, cell.formulaResult});
  fieldBuffer_ += field;
}

void SheetGrid::normalizeEntries() {
  if (!std::ranges::is_sorted(entries_, {}, &Entry::position))
    std::ranges::stable_sort(entries_, {}, &Entry::position);
  // If any formula of a column has a real result, the writer supplied results, and a zero is one of them.
  std::set<Index> calculatedColumns;
  for (const Entry& entry : entries_) {
    if (entry.formulaResult == FormulaResult::calculated) calculatedColumns.insert(entry.position.column);
  }
  for (Entry& entry : entries_) {
    if (entry.formulaResult != FormulaResult::possiblePlaceholder) continue;
    entry.formulaResult =
        calculatedColumns.contains(entry.position.column) ? FormulaResult::calculated : FormulaResult::absent;
  }
  std::erase_if(entries_, [&](const Entry& entry) { return getField(entry).empty(); });
  if (entries_.empty()) return;
  const auto [first, last] = std::ranges::minmax(
      entries_ | std::views::transform([](const Entry& entry) { return entry.position.column; }));
  columnRange_ = {first, last + 1};
}

std::string_view SheetGrid::getField(const Entry& entry) const {
  if (entry.formulaResult == FormulaResult::absent) return "N/A";
  return std::string_view(fieldBuffer_).substr(entry.textOffset, entry.textLength);
}

bool SheetGrid::isUnit(const Entry& entry) const {
  return !entry.isNumber && entry.formulaResult != FormulaResult::absent && looksLikeUnit(getField(entry));
}

// A merged cell fills neither a row without cells of its own, which would duplicate an observation, nor a
// row of units, nor the columns to its right, which would make a title look like a header.
std::string SheetGrid::toTabSeparatedText() const {
  const auto isSameRow = [](const Entry& a, const Entry& b) { return a.position.row == b.position.row; };
  auto rows = entries_ | std::views::chunk_by(isSameRow);
  requireUnpackedSize(static_cast<double>(std::ranges::distance(rows) * columnRange_.size()), source_);
  std::vector<MergedField> mergedFields(columnRange_.size());
  std::vector<std::string_view> fields(columnRange_.size());
  std::string text;
  Index lineCount = 0;
  for (const auto rowEntries : rows) {
    const Index row = rowEntries.front().position.row;
    const bool isUnitsRow =
        std::ranges::all_of(rowEntries, [&](const Entry& entry) { return isUnit(entry); });
    std::ranges::transform(mergedFields, fields.begin(), [&](const MergedField& merged) {
      return row < merged.endRow && !isUnitsRow ? merged.text : std::string_view();
    });
    for (const Entry& entry : rowEntries) {
      const Index fieldIndex = entry.position.column - columnRange_.begin;
      fields[fieldIndex] = getField(entry);
      if (const auto merged = mergedEndRows_.find(entry.position); merged != mergedEndRows_.end())
        mergedFields[fieldIndex] = {fields[fieldIndex], merged->second};
    }
    text.append(row - lineCount, '\n');
    for (const std::string_view field : fields) text.append(field).push_back('\t');
    text.back() = '\n';
    lineCount = row + 1;
    requireUnpackedSize(static_cast<double>(text.size()), source_);
  }
  return text;
}

std::vector<CellPosition> SheetGrid::findUncalculatedCells() const {
  std::vector<CellPosition> positions;
  for (const Entry& entry : entries_) {
    if (entry.formulaResult == FormulaResult::absent) positions.push_back(entry.position);
  }
  return positions;
}

}  // namespace gpscope
