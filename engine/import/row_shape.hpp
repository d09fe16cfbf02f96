#pragma once

#include "import/head.hpp"
#include "import/tally.hpp"

namespace gpscope {

/// The field count and column types of a table's rows, estimated from its first records before the header is
/// known.
class RowShape {
 public:
  /// Counts over the columns that hold numbers, dates or times. Missing cells are in neither count.
  struct CellCounts {
    Index valueCount = 0;
    Index wordCount = 0;
  };

  /// Precondition: `records` is not empty.
  RowShape(std::span<const Record> records, char separator, MissingWords missing);

  /// The field count, including the empty fields after trailing separators.
  Index width() const { return width_; }
  /// The field count up to the last non-empty field.
  Index filledWidth() const { return filledWidth_; }
  bool holdsValues(Index column) const { return types_[column] != ColumnType::text; }
  bool hasValueColumn() const;

  CellCounts countCells(const Record& record) const;
  /// Whether `record` spans the table, unlike a title.
  bool isWide(const Record& record) const;
  bool isRow(const Record& record) const;
  /// Whether `record` spans the table, and has words but no values in the value columns.
  bool isAllWords(const Record& record) const;

 private:
  void measureColumns(std::vector<Record> rows);
  void excludeRemarks(std::span<const Record> records);

  char separator_;
  MissingWords missing_;
  Index width_ = 0;
  Index filledWidth_ = 0;
  std::vector<ColumnType> types_;
};

}  // namespace gpscope
