#pragma once

#include "import/column_cells.hpp"

namespace gpscope {

/// Returns, for example: column 2 (b): "oops" is not a number
std::string describeInvalidCell(const Layout& layout, Index column, ColumnType type, std::string_view text);

/// Returns a sentence with the option that would make the invalid cells readable. Precondition: `cells` has
/// an invalid cell.
std::string suggestCellRemedy(const ColumnCells& cells, const std::string& columnName,
                              const Conventions& conventions, const ImportOptions& options);

}  // namespace gpscope
