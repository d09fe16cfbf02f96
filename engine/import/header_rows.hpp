#pragma once

#include "import/row_shape.hpp"

namespace gpscope {

/// Locates the header and the units row among the first records of a text. Each `index` refers to `records`.
class HeaderDetector {
 public:
  /// The arguments outlive the detector.
  HeaderDetector(std::span<const Record> records, const RowShape& shape, MissingWords missing)
      : records_(records), shape_(shape), missing_(missing) {}

  /// Returns the index of the header, or else of the first row. Records between the header and the first
  /// valid row are bad rows. `hasUnits` overrides the detection of a units row.
  Index findStart(std::optional<bool> hasUnits) const;

  bool isHeader(Index index) const;
  bool isUnits(Index index) const;
  /// Whether the names are years, or the column indices that pandas writes.
  bool isNumericHeader(Index index) const { return isYearHeader(index) || isIndexHeader(index); }
  /// Whether the record's numbers are consecutive integers, and the next record has a fraction.
  bool hasConsecutiveIntegers(Index index) const;

 private:
  Index count() const { return std::ssize(records_); }
  bool isYearHeader(Index index) const;
  bool isIndexHeader(Index index) const;
  bool isRowOfWords(Index index) const;

  std::span<const Record> records_;
  const RowShape& shape_;
  MissingWords missing_;
};

}  // namespace gpscope
