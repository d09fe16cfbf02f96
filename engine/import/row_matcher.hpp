#pragma once

#include "import/conventions.hpp"

namespace gpscope {

/// Compares records with a table's field count and column types. A record that fits them is a row.
class RowMatcher {
 public:
  /// The arguments outlive the matcher.
  RowMatcher(const Layout& layout, const Conventions& conventions)
      : layout_(layout), types_(conventions.types) {}

  /// Whether the field count is valid, and each cell of a value column is a value or missing.
  bool fitsTable(Fields fields) const;
  bool isComment(const RecordReader& record) const;
  bool isRepeatedHeader(Fields fields) const;
  /// Whether `fields` is a space-separated row followed by words, such as `Provisional`.
  bool hasTrailingRemark(Fields fields) const;

 private:
  const Layout& layout_;
  std::span<const ColumnType> types_;
};

}  // namespace gpscope
