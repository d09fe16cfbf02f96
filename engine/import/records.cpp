#include "import/records.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "import/spaces.hpp"

namespace gpscope {
namespace {

Index countLineEnds(std::string_view text) {
  Index count = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    count += text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r')) ? 1 : 0;
  }
  return count;
}

}  // namespace

RecordReader::RecordReader(std::string_view text, Dialect dialect, Index firstLine)
    : start_(text.begin()),
      at_(start_),
      end_(text.end()),
      dialect_(dialect),
      nextLine_(firstLine),
      hasSpecialSpaces_(containsSpecialSpace(text)) {
  for (const unsigned char c : {dialect.separator, '\n', '\r'}) endsField_[c] = true;
  if (dialect.separator == kWhiteSpace) endsField_['\t'] = true;
}

bool RecordReader::next() {
  fields_.clear();
  unescaped_.clear();
  hasStrayQuote_ = false;
  start_ = at_;
  line_ = nextLine_;
  skipBlanks();
  if (at_ == end_) return false;
  kind_ = classifyLine();
  // A quote in a comment must not extend the record to later lines.
  const char* textEnd = end_;
  if (kind_ != RecordKind::unmarked)
    end_ = std::find_if(at_, end_, [](char c) { return c == '\n' || c == '\r'; });
  readFields();
  end_ = textEnd;
  if (kind_ != RecordKind::unmarked && std::exchange(hasStrayQuote_, false)) kind_ = RecordKind::comment;
  finishLine();
  return true;
}

void RecordReader::readFields() {
  for (bool more = !atLineEnd(); more;) {
    fields_.push_back(at_ != end_ && *at_ == '"' ? quotedField() : plainField());
    more = !atLineEnd();
    if (more) ++at_;
    skipBlanks();
    if (dialect_.separator == kWhiteSpace) more = !atLineEnd();
  }
  if (!hasSpecialSpaces_) return;
  for (std::string_view& field : fields_) {
    if (containsSpecialSpace(field)) field = unescaped_.emplace_back(normalizeSpaces(field));
  }
}

void RecordReader::skipLines(Index count) {
  for (; count > 0 && at_ != end_; --count) finishLine();
}

void RecordReader::skip(std::size_t length, Index lines) {
  at_ += length;
  nextLine_ += lines;
}

RecordKind RecordReader::classifyLine() const {
  if (*at_ != dialect_.commentMark || dialect_.commentMark == kNoComments) return RecordKind::unmarked;
  constexpr std::array kSpreadsheetErrors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  if (std::ranges::any_of(kSpreadsheetErrors, [&](const char* error) { return rest().starts_with(error); }))
    return RecordKind::unmarked;
  const char following = rest().size() > 1 ? at_[1] : ' ';
  const bool startsLabel =
      following != dialect_.commentMark && !std::string_view(" \t\r\n").contains(following);
  return dialect_.allowsMarkedRows && startsLabel ? RecordKind::ambiguous : RecordKind::comment;
}

void RecordReader::skipBlanks() {
  while (at_ != end_ && (*at_ == ' ' || (*at_ == '\t' && dialect_.separator != '\t'))) ++at_;
}

void RecordReader::finishLine() {
  while (!atLineEnd()) ++at_;
  if (at_ != end_) at_ += rest().starts_with("\r\n") ? 2 : 1;
  ++nextLine_;
}

std::string_view RecordReader::plainField() {
  const char* begin = at_;
  const char* end = std::find_if(begin, end_, [this](unsigned char c) { return endsField_[c]; });
  at_ = end;
  while (end != begin && (end[-1] == ' ' || end[-1] == '\t')) --end;
  return {begin, end};
}

std::string_view RecordReader::quotedField() {
  const char* opening = at_;
  std::string_view field;
  std::string* joined = nullptr;  // only doubled quotes make a copy necessary
  for (bool isFirst = true; rest().starts_with('"'); isFirst = false) {
    const char* closing = std::find(at_ + 1, end_, '"');
    if (closing == end_) break;
    if (!isFirst && joined == nullptr) joined = &unescaped_.emplace_back(field);
    field = isFirst ? std::string_view(at_ + 1, closing) : joined->append(at_, closing);
    at_ = closing + 1;
  }
  const bool isClosed = !rest().starts_with('"');
  const bool isStray = !plainField().empty();
  hasStrayQuote_ = hasStrayQuote_ || isStray;
  // That was another field's opening quote, and the rows in between are not this one's.
  if (isStray && isClosed) {
    at_ = opening;
    return plainField();
  }
  nextLine_ += countLineEnds(field);
  return trim(field);
}

Index filledWidth(Fields fields) {
  while (!fields.empty() && fields.back().empty()) fields = fields.first(fields.size() - 1);
  return std::ssize(fields);
}

std::string_view takeLine(std::string_view& text) {
  const std::string_view line(text.begin(),
                              std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

}  // namespace gpscope
