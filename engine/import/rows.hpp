#pragma once

#include "import/column_cells.hpp"
#include "import/footer.hpp"
#include "import/row_matcher.hpp"

namespace gpscope {

/// The rows of a table, or of a stretch of it. Stretches can be read side by side, and then joined.
struct Rows {
  /// The arguments outlive it.
  Rows(const Layout& layout, const Conventions& conventions);

  /// The text is whole records, and its first line is line 1.
  void read(std::string_view text);
  void append(const Rows& later);
  void reserve(Index count);

  std::vector<ColumnCells> columns;
  std::vector<Index> lines;
  Index lineCount = 0;
  std::vector<Rejection> rejections;  ///< the first of them
  Index rejectedRows = 0;
  std::optional<Rejection> firstBrokenRow;  ///< one that could not be divided into the columns
  std::optional<Rejection> fatal;           ///< the reading ended here
  Index emptyRows = 0;
  Index comments = 0;
  Index repeatedHeaders = 0;
  Index markedRowCount = 0;  ///< of rows that start with the comment mark
  Index remarkCount = 0;     ///< of rows with a trailing remark
  std::optional<Cell> firstRemark;
  Footer footer;

 private:
  void addPlainLines(RecordReader& reader);
  void addRecord(const RecordReader& record);
  void addCells(Fields fields, Index line);
  void addGaps(Index line);
  void reject(Index line, const std::function<std::string()>& problem);

  const Layout& layout_;
  const Conventions& conventions_;
  RowMatcher matcher_;
  std::vector<double> plainValues_;
};

}  // namespace gpscope
