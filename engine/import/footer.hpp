#pragma once

#include "import/conventions.hpp"

namespace gpscope {

/// A trailing row that fits the table and has a label such as `Total` or `SD`.
struct LabeledRow {
  Index line = 0;
  Index column = 0;  ///< of the label
  std::string label;
};

/// The remarks, comments and totals below a table.
struct Footer {
  std::size_t offset = 0;               ///< the length of the text that holds rows
  std::vector<std::string> lines;       ///< the non-empty records after `offset`
  std::vector<LabeledRow> labeledRows;  ///< the last rows before `offset`
};

enum class SummaryType { none, sum, mean, median, minimum, maximum, other };

SummaryType classifySummaryLabel(std::string_view label);

/// Finds the footer in the last block of a text. A row that fits the table is part of it only if it is among
/// the last `summaryRowCount` labeled rows.
Footer findFooter(std::string_view text, const Layout& layout, const Conventions& conventions,
                  Index summaryRowCount);

}  // namespace gpscope
