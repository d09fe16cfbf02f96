#pragma once

#include "import/records.hpp"

// The first records of a text, which its layout is judged by.

namespace gpscope {

struct Record {
  Index line = 0;
  Index nextLine = 0;
  std::vector<std::string> fields;
  Index filled = 0;  ///< its filledWidth()
  RecordKind kind = RecordKind::unmarked;
  std::string_view text;  ///< as written; refers to the parsed text
  std::vector<std::string_view> commentsAbove{};

  Index size() const { return std::ssize(fields); }
};

/// Returns the non-empty records, including comments. A record past the limits is cut to one field too many.
std::vector<Record> firstRecords(std::string_view text, Dialect dialect, Index firstLine = 1);

/// The last few that have a digit. Whatever is above the table, these are most likely to be its rows.
std::vector<Record> likeliestRows(std::span<const Record> records);

}  // namespace gpscope
