#pragma once

#include <deque>
#include <map>

#include "import/workbook.hpp"

namespace gpscope {

/// Zero-based, and ordered row by row.
struct CellPosition {
  std::int32_t row = 0;
  std::int32_t column = 0;

  auto operator<=>(const CellPosition&) const = default;
};

/// The cells of one sheet, stored sparsely. Every failure throws InputError.
class SheetGrid {
 public:
  SheetGrid(Workbook& workbook, Index sheetIndex, std::string source, char decimalMark);

  /// Returns one line per sheet row, with one field per column from the first non-empty column to the last.
  /// An uncalculated formula is a missing value, and a merged cell is repeated in the rows that it spans.
  std::string toTabSeparatedText() const;
  /// In row order.
  std::vector<CellPosition> findUncalculatedCells() const;
  /// The sheet column of each line's first field.
  Index firstColumn() const { return columnRange_.begin; }

 private:
  struct Entry {
    CellPosition position;
    std::uint32_t textOffset = 0;  ///< in `fieldBuffer_`
    std::uint32_t textLength = 0;
    bool isNumber = false;
    FormulaResult formulaResult = FormulaResult::notFormula;
  };

  /// The merged cell that covers a column down to `endRow`, exclusive.
  struct MergedField {
    std::string_view text;
    Index endRow = 0;
  };

  void addCell(const SheetCell& cell, char decimalMark);
  /// Sorts the entries, resolves the possible placeholders, and computes `columnRange_`.
  void normalizeEntries();
  std::string_view getField(const Entry& entry) const;
  bool isUnit(const Entry& entry) const;

  std::string source_;
  std::deque<Entry> entries_;
  std::string fieldBuffer_;
  std::map<CellPosition, Index> mergedEndRows_;  ///< by the top-left cell of each merged range
  Range columnRange_;
};

}  // namespace gpscope
