#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/import_options.hpp"

namespace gpscope {

constexpr Index kMostColumns = 10'000;
constexpr std::size_t kLongestLine = 2'000'000;

struct Dialect {
  char separator = ',';
  char commentMark = '#';
  bool allowsMarkedRows = false;  ///< enables RecordKind::ambiguous
};

enum class RecordKind {
  unmarked,
  comment,
  ambiguous,  ///< text directly follows the comment mark, as in `#1,2.5`; a row if it fits the table
};

using Fields = std::span<const std::string_view>;

/// Splits delimited text into records of trimmed fields. It follows RFC 4180's quotes, takes any of the three
/// line endings, and normalizes special spaces. A record that starts with the comment mark is one line long.
class RecordReader {
 public:
  RecordReader(std::string_view text, Dialect dialect, Index firstLine = 1);

  /// Moves to the next record. A blank line is one of no fields.
  bool next();
  void skipLines(Index count);
  /// Passes over whole lines that were read in another way.
  void skip(std::size_t length, Index lines);

  /// Valid until the next call of next().
  Fields fields() const { return fields_; }
  /// The record as it is written, with its line ending.
  std::string_view text() const { return {start_, at_}; }
  Index line() const { return line_; }
  RecordKind kind() const { return kind_; }
  /// A quote in this record is never closed, or text follows its end.
  bool hasStrayQuote() const { return hasStrayQuote_; }

  /// What follows the record, and the line that it starts on.
  std::string_view rest() const { return {at_, end_}; }
  Index nextLine() const { return nextLine_; }

 private:
  bool atLineEnd() const { return at_ == end_ || *at_ == '\n' || *at_ == '\r'; }
  RecordKind classifyLine() const;
  void readFields();
  void skipBlanks();
  void finishLine();
  std::string_view plainField();
  std::string_view quotedField();

  const char* start_;
  const char* at_;
  const char* end_;
  Dialect dialect_;
  std::array<bool, 256> endsField_{};
  std::vector<std::string_view> fields_;
  std::deque<std::string> unescaped_;
  RecordKind kind_ = RecordKind::unmarked;
  Index line_ = 0;
  Index nextLine_;
  bool hasSpecialSpaces_;
  bool hasStrayQuote_ = false;
};

/// How many fields there are, up to the last that holds anything.
Index filledWidth(Fields fields);

/// Removes the first line from `text`, and returns it without its line ending.
std::string_view takeLine(std::string_view& text);

}  // namespace gpscope
