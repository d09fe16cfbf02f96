#pragma once

#include "import/row_shape.hpp"

// Interprets the lines that start with the comment mark, among the first records of a text.

namespace gpscope {

/// Returns the first records of `text` without its comments, which go to Record::commentsAbove. An ambiguous
/// line stays a record if it lies below the header and has the shape of a row.
std::vector<Record> sampleRecords(std::string_view text, Dialect dialect, Index firstLine = 1);

/// Both vectors are empty if the comments do not describe the columns.
struct CommentHeader {
  std::vector<std::string> names;
  std::vector<std::string> units;
};

/// Parses the comments above `firstRow` as a line of names, optionally followed by a line of units.
/// `hasUnits` overrides the detection of that line.
CommentHeader parseCommentHeader(const Record& firstRow, const RowShape& shape, char separator,
                                 std::optional<bool> hasUnits);

/// Returns the units in a comment between the header and `firstRow`, or an empty vector.
std::vector<std::string> parseCommentUnits(const Record& header, const Record& firstRow,
                                           const RowShape& shape, char separator);

}  // namespace gpscope
