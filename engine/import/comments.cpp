#include "import/comments.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "import/names.hpp"

namespace gpscope {
namespace {

bool isUnmarked(const Record& record) { return record.kind == RecordKind::unmarked; }

/// Returns the unmarked records, and the ambiguous ones with a field count that an unmarked one has too.
std::vector<Record> selectRowCandidates(std::span<const Record> records) {
  std::set<Index> fieldCounts;
  for (const Record& record : records | std::views::filter(isUnmarked)) fieldCounts.insert(record.size());
  if (fieldCounts.size() > 1) fieldCounts.erase(1);  // a title
  const auto isCandidate = [&](const Record& record) {
    return isUnmarked(record) || (record.kind == RecordKind::ambiguous &&
                                  (fieldCounts.empty() || fieldCounts.contains(record.size())));
  };
  return records | std::views::filter(isCandidate) | std::ranges::to<std::vector>();
}

/// Returns the line numbers of the ambiguous records that are rows.
std::set<Index> findMarkedRows(std::span<const Record> records, char separator) {
  if (!std::ranges::contains(records, RecordKind::ambiguous, &Record::kind)) return {};
  const std::vector<Record> candidates = selectRowCandidates(records);
  if (candidates.empty()) return {};
  const RowShape shape(candidates, separator, MissingWords());
  // The first field of a marked row is text, so in a column of values the mark disables a row.
  Tally firstColumn;
  for (const Record& record : candidates | std::views::filter(isUnmarked)) {
    if (record.size() == shape.width()) firstColumn.add(record.fields[0], record.line);
  }
  if (std::ranges::max(firstColumn.votes) > 0 && firstColumn.type() != ColumnType::text) return {};

  const auto header = std::ranges::find_if(candidates, [&](const Record& record) {
    return shape.hasValueColumn() ? shape.isAllWords(record) : isUnmarked(record);
  });
  if (header == candidates.end() && !shape.hasValueColumn()) return {};
  std::set<Index> lines;
  for (const Record& record : candidates) {
    const bool isBelowHeader = header == candidates.end() || record.line > header->line;
    if (isBelowHeader && record.size() == shape.width() && shape.countCells(record).wordCount == 0)
      lines.insert(record.line);
  }
  return lines;
}

/// Returns the comments with their marks blanked, which preserves the positions of their words. Omits empty
/// comments and horizontal rules.
std::vector<std::string> unmarkComments(std::span<const std::string_view> comments) {
  std::vector<std::string> lines;
  for (const std::string_view comment : comments) {
    std::string line(comment);
    const std::size_t start = line.find_first_not_of(" \t");
    const char mark = line[start];
    for (std::size_t i = start; i < line.size() && line[i] == mark; ++i) line[i] = ' ';
    if (line.find_first_not_of(" \t\r\n-=_*+|#") != std::string::npos) lines.push_back(std::move(line));
  }
  return lines;
}

/// Returns one field per column, or none. The separator of a comment may differ from that of the rows.
std::vector<std::string> splitComment(std::string_view line, const RowShape& shape, char rowSeparator) {
  for (const char separator : {rowSeparator == kWhiteSpace ? '\t' : rowSeparator, ';', ',', kWhiteSpace}) {
    std::vector<Record> records = firstRecords(line, {separator, kNoComments});
    if (records.empty() ||
        (separator != kWhiteSpace && records[0].size() == 1 && rowSeparator == kWhiteSpace))
      continue;
    Record& record = records[0];
    if (separator == kWhiteSpace && record.size() > shape.filledWidth()) joinUnitsToNames(record);
    if (record.filled != shape.filledWidth()) continue;
    record.fields.resize(record.filled);
    if (shape.isAllWords(record)) return record.fields;
  }
  return {};
}

/// Returns one unit per column, or none. `isDeclared` skips the check that the fields are units.
std::vector<std::string> splitUnits(std::string_view line, std::string_view namesLine, const RowShape& shape,
                                    char separator, bool isDeclared) {
  std::vector<std::string> units = splitComment(line, shape, separator);
  if (units.empty() && separator == kWhiteSpace) units = alignUnits(line, namesLine);
  if (std::ssize(units) != shape.filledWidth()) return {};
  return isDeclared || areDistinctiveUnits(units) ? units : std::vector<std::string>();
}

}  // namespace

std::vector<Record> sampleRecords(std::string_view text, Dialect dialect, Index firstLine) {
  std::vector<Record> all = firstRecords(text, dialect, firstLine);
  const std::set<Index> markedRows = findMarkedRows(all, dialect.separator);
  std::vector<Record> records;
  std::vector<std::string_view> comments;
  for (Record& record : all) {
    if (isUnmarked(record) || markedRows.contains(record.line)) {
      records.push_back(std::move(record));
      records.back().commentsAbove = std::exchange(comments, {});
    } else {
      comments.push_back(record.text);
    }
  }
  return records;
}

CommentHeader parseCommentHeader(const Record& firstRow, const RowShape& shape, char separator,
                                 std::optional<bool> hasUnits) {
  const std::vector<std::string> lines = unmarkComments(firstRow.commentsAbove);
  if (lines.empty()) return {};
  if (lines.size() > 1 && hasUnits != false) {
    const std::string& namesLine = lines[lines.size() - 2];
    CommentHeader header{splitComment(namesLine, shape, separator),
                         splitUnits(lines.back(), namesLine, shape, separator, hasUnits == true)};
    if (!header.names.empty() && !header.units.empty()) return header;
  }
  std::vector<std::string> names = splitComment(lines.back(), shape, separator);
  if (names.size() > 3 && std::ranges::all_of(names, looksLikeUnit)) return {};
  return {std::move(names), {}};
}

std::vector<std::string> parseCommentUnits(const Record& header, const Record& firstRow,
                                           const RowShape& shape, char separator) {
  const std::vector<std::string> lines = unmarkComments(firstRow.commentsAbove);
  if (lines.empty()) return {};
  return splitUnits(lines.front(), header.text, shape, separator, false);
}

}  // namespace gpscope
