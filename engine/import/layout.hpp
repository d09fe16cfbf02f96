#pragma once

#include <set>

#include "import/read_request.hpp"
#include "import/records.hpp"
#include "import/tally.hpp"

namespace gpscope {

/// What the header of a self-describing format specifies. Options take precedence.
struct Declarations {
  std::vector<ColumnType> types{};  ///< one per column, or empty
  std::optional<char> decimalMark{};
  std::optional<DateOrder> dateOrder{};
  /// The text holds only rows and comments, and no category such as `NA` denotes a missing value.
  bool isStrict = false;
};

/// The position of the table in a text, and its division into columns.
struct Layout {
  Dialect dialect;
  /// Above the header, or above the rows if there is none. Absent for a self-describing format.
  std::optional<Index> skippedLines{};
  Index linesBeforeRows = 0;          ///< including the header and the units
  std::vector<std::string> header{};  ///< as written; empty if there is none
  /// One per column. Columns past `requiredFields` are optional, and are removed if they are empty.
  std::vector<std::string> names{};
  std::vector<std::string> units{};
  Index requiredFields = 0;
  std::set<Index> markedRowLines{};  ///< of the first rows that start with the comment mark
  Declarations declarations{};
  std::vector<std::vector<std::string>> missingCodes{};  ///< the user's, per column
  std::vector<std::string> notes{};

  Index width() const { return std::ssize(names); }
  MissingWords getMissingWords(Index column) const {
    return MissingWords(missingCodes[column], declarations.isStrict);
  }
  /// Whether a record has the field count of a row.
  bool acceptsFieldCount(Fields fields) const {
    return filledWidth(fields) <= width() && std::ssize(fields) >= requiredFields;
  }
  /// Returns a table without rows, for resolving column references.
  Table createEmptyTable(const std::string& source) const;
};

/// Returns the layout of a self-describing format whose rows have a field for each of `names`. Throws
/// InputError if there are too many.
Layout createDeclaredLayout(std::vector<std::string> names, Dialect dialect, Index linesBeforeRows,
                            const std::string& source);

/// Detects what the options leave unspecified, except Layout::missingCodes. `head` starts at `firstLine`,
/// after any lines that the options skip, and ends with a complete line. Throws InputError.
Layout findLayout(std::string_view head, Index firstLine, const ReadRequest& request,
                  const std::string& source);

}  // namespace gpscope
