#include "import/rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/host_memory.hpp"
#include "core/text.hpp"
#include "import/cell_errors.hpp"
#include "import/numbers.hpp"

namespace gpscope {
namespace {

constexpr std::size_t kMostRejections = 1000;

void keepFirst(std::optional<Rejection>& first, const std::optional<Rejection>& later, Index linesBefore) {
  if (!first && later) first = {linesBefore + later->line, later->problem};
}

}  // namespace

Rows::Rows(const Layout& layout, const Conventions& conventions)
    : layout_(layout), conventions_(conventions), matcher_(layout, conventions) {
  columns.reserve(conventions.types.size());
  for (Index i = 0; i < layout.width(); ++i)
    columns.emplace_back(conventions.types[i], conventions, layout.getMissingWords(i));
}

void Rows::read(std::string_view text) {
  // A broken row takes a cell in every column, however short it is.
  const Index mostRows = (std::ssize(text) + 1'000'000) / layout_.width();
  RecordReader record(text, layout_.dialect);
  const bool isAllNumbers = std::ranges::count(conventions_.types, ColumnType::number) == layout_.width();
  while (!fatal) {
    if (isAllNumbers) addPlainLines(record);
    if (!record.next()) break;
    if (record.text().size() > kLongestLine) {
      fatal = {record.line(),
               "a quote is not closed, or the line is over the limit of " + formatBytes(kLongestLine)};
    } else if (std::ssize(lines) > mostRows) {
      fatal = {record.line(), "most lines have far fewer fields than the first ones"};
    } else if (matcher_.isComment(record)) {
      ++comments;
    } else {
      addRecord(record);
    }
  }
  lineCount = record.nextLine() - 1;
}

void Rows::addPlainLines(RecordReader& reader) {
  // Until the decimal mark is sure, any number that has one must be weighed as evidence.
  const auto& [mark, basis] = conventions_.decimalMark;
  const char separator = layout_.dialect.separator;
  const bool takesMark = basis == Choice<char>::sure && mark != separator;
  const Index width = layout_.width();
  plainValues_.clear();
  const std::size_t length = parsePlainLines(
      reader.rest(), separator, takesMark ? std::optional(mark) : std::nullopt, width, plainValues_);
  const Index count = std::ssize(plainValues_) / width;
  if (count == 0) return;
  for (Index i = 0; i < width; ++i) columns[i].addNumbers({&plainValues_[i], 1, count, width});
  for (Index i = 0; i < count; ++i) lines.push_back(reader.nextLine() + i);
  reader.skip(length, count);
}

void Rows::addRecord(const RecordReader& record) {
  const Fields fields = record.fields();
  const Index filled = filledWidth(fields);
  const auto breaks = [&](const std::function<std::string()>& problem) {
    if (!firstBrokenRow) firstBrokenRow = {record.line(), problem()};
    reject(record.line(), problem);
    addGaps(record.line());
  };
  if (record.hasStrayQuote()) {
    breaks([] { return "a quote is not closed, or text follows the closing quote"; });
  } else if (filled == 0) {
    // Between the values of a single column, a blank line is a gap.
    if (layout_.width() == 1 || !fields.empty()) addGaps(record.line());
    emptyRows += fields.size() > 1 ? 1 : 0;
  } else if (matcher_.isRepeatedHeader(fields)) {
    ++repeatedHeaders;
  } else if (layout_.acceptsFieldCount(fields)) {
    addCells(fields, record.line());
    markedRowCount += record.kind() == RecordKind::unmarked ? 0 : 1;
  } else if (matcher_.hasTrailingRemark(fields)) {
    addCells(fields, record.line());
    if (remarkCount++ == 0)
      firstRemark = {record.line(), fmt::format("{}", fmt::join(fields.subspan(layout_.width()), " "))};
  } else {
    breaks([&] {
      return fmt::format("it has {} where {} are expected", countOf(std::ssize(fields), "field"),
                         layout_.requiredFields);
    });
  }
}

void Rows::addCells(Fields fields, Index line) {
  std::optional<Index> misfit;
  for (Index i = 0; i < std::ssize(columns); ++i) {
    if (i >= std::ssize(fields)) {
      columns[i].addGap();
    } else if (!columns[i].add(fields[i], line) && !misfit) {
      misfit = i;
    }
  }
  lines.push_back(line);
  if (misfit)
    reject(line, [&] {
      return describeInvalidCell(layout_, *misfit, conventions_.types[*misfit], fields[*misfit]);
    });
}

void Rows::addGaps(Index line) {
  for (ColumnCells& column : columns) column.addGap();
  lines.push_back(line);
}

void Rows::reject(Index line, const std::function<std::string()>& problem) {
  ++rejectedRows;
  if (rejections.size() < kMostRejections) rejections.push_back({line, problem()});
}

void Rows::append(const Rows& later) {
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i].append(later.columns[i], lineCount);
  for (const Index line : later.lines) lines.push_back(lineCount + line);
  for (const auto& [line, problem] : later.rejections) {
    if (rejections.size() < kMostRejections) rejections.push_back({lineCount + line, problem});
  }
  keepFirst(firstBrokenRow, later.firstBrokenRow, lineCount);
  keepFirst(fatal, later.fatal, lineCount);
  keepFirst(firstRemark, later.firstRemark, lineCount);
  footer = later.footer;
  for (LabeledRow& row : footer.labeledRows) row.line += lineCount;
  lineCount += later.lineCount;
  rejectedRows += later.rejectedRows;
  emptyRows += later.emptyRows;
  comments += later.comments;
  repeatedHeaders += later.repeatedHeaders;
  markedRowCount += later.markedRowCount;
  remarkCount += later.remarkCount;
}

void Rows::reserve(Index count) {
  for (ColumnCells& column : columns) column.reserve(count);
  reserveLarge(lines, count);
}

}  // namespace gpscope
