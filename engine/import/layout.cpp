#include "import/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/column_codes.hpp"
#include "import/comments.hpp"
#include "import/header_rows.hpp"
#include "import/names.hpp"
#include "import/separator.hpp"

namespace gpscope {
namespace {

std::string quoteFields(std::span<const std::string> fields) {
  return quote(trim(fmt::format("{}", fmt::join(fields, " "))));
}

class LayoutFinder {
 public:
  LayoutFinder(std::vector<Record> records, Dialect dialect, const ImportOptions& options,
               MissingWords missing)
      : records_(std::move(records)),
        options_(options),
        shape_(records_, dialect.separator, missing),
        detector_(records_, shape_, missing),
        layout_{dialect} {
    for (Record& record : records_) {
      if (isSpaceSeparated() && record.size() > shape_.width() && shape_.countCells(record).valueCount == 0)
        joinUnitsToNames(record);
      if (record.kind != RecordKind::unmarked) layout_.markedRowLines.insert(record.line);
    }
  }

  Layout find(const std::string& source) && {
    const Index start = options_.skippedLines ? 0 : detector_.findStart(options_.hasUnits);
    const Record& first = records_[start];
    const bool hasHeader = options_.hasHeader.value_or(detector_.isHeader(start));
    layout_.skippedLines = options_.skippedLines.value_or(first.line - 1);
    layout_.linesBeforeRows = first.line - 1;
    if (start > 0) {
      layout_.notes.push_back(fmt::format("Passed over above the table: {}, from {}.", countOf(start, "line"),
                                          quoteFields(records_[0].fields)));
    }
    const Index firstRow = hasHeader ? readHeader(start) : start;
    if (!options_.hasHeader && !hasHeader) readCommentHeader(first);
    if (!options_.hasHeader) noteAmbiguousHeader(start);
    if (hasHeader && first.size() + 1 < shape_.filledWidth() && firstRow < count()) {
      throw InputError(fmt::format(
          "{}, line {}: it has {}, but the header has {}. Check --separator and --skip.", source,
          records_[firstRow].line, countOf(shape_.filledWidth(), "field"), countOf(first.filled, "name")));
    }
    layout_.requiredFields = std::max(shape_.filledWidth(), std::ssize(layout_.header));
    nameColumns(std::span(records_).subspan(firstRow), hasHeader && first.size() < shape_.filledWidth());
    return std::move(layout_);
  }

 private:
  Index count() const { return std::ssize(records_); }
  bool isSpaceSeparated() const { return layout_.dialect.separator == kWhiteSpace; }

  /// Reads the names at index `start` and any units below them. Returns the index of the first row.
  Index readHeader(Index start) {
    const Record& header = records_[start];
    layout_.header.assign(header.fields.begin(), header.fields.begin() + header.filled);
    Index next = start + 1;
    if (next < count() && options_.hasUnits.value_or(detector_.isUnits(next))) {
      readUnits(records_[next++], header);
      // Loggers add rows that describe how each column was sampled.
      for (; next + 1 < count() && shape_.isAllWords(records_[next]); ++next)
        layout_.notes.push_back(fmt::format("Line {} is taken for more of the header.", records_[next].line));
    } else if (next < count() && !options_.hasUnits) {
      layout_.units = parseCommentUnits(header, records_[next], shape_, layout_.dialect.separator);
    }
    layout_.linesBeforeRows = records_[next - 1].nextLine - 1;
    return next;
  }

  void readUnits(const Record& units, const Record& header) {
    // Between spaces, a column without a unit has no empty field.
    const bool isSparse = isSpaceSeparated() && units.size() < header.size();
    layout_.units = isSparse ? alignUnits(units.text, header.text) : units.fields;
    layout_.notes.push_back(fmt::format(
        "Line {} is taken for units: {}.{}", units.line, quoteFields(units.fields),
        layout_.units.empty() ? " They are not used, since they are not aligned with the names." : ""));
  }

  void readCommentHeader(const Record& firstRow) {
    auto [names, units] = parseCommentHeader(firstRow, shape_, layout_.dialect.separator, options_.hasUnits);
    layout_.header = std::move(names);
    layout_.units = std::move(units);
    if (!layout_.units.empty())
      layout_.notes.push_back(fmt::format("A comment is taken for units: {}.", quoteFields(layout_.units)));
  }

  void noteAmbiguousHeader(Index start) {
    const Index line = records_[start].line;
    if (detector_.isNumericHeader(start)) {
      layout_.notes.push_back(fmt::format(
          "The numbers on line {} are read as column names. If they are data, give --header no.", line));
    } else if (layout_.header.empty() && detector_.hasConsecutiveIntegers(start)) {
      layout_.notes.push_back(
          fmt::format("Line {} is read as data. If it names the columns, give --header yes.", line));
    }
  }

  /// R writes row names without a column name. Any other short header lacks its last name.
  void nameColumns(std::span<const Record> rows, bool isShort) {
    const auto startsWithRowNumber = [&](const Record& row) {
      return row.fields[0] == std::to_string(&row - rows.data() + 1);
    };
    const auto startsWithQuote = [](const Record& record) { return trim(record.text).starts_with('"'); };
    const bool hasRowNames =
        isShort && (!shape_.holdsValues(0) || std::ranges::all_of(rows, startsWithRowNumber) ||
                    std::ranges::all_of(records_, startsWithQuote));
    std::vector<std::string> names = layout_.header;
    if (hasRowNames) names.insert(names.begin(), "");
    layout_.names = distinctNames(std::move(names), std::max(shape_.width(), layout_.requiredFields));
    if (!isShort) return;
    layout_.notes.push_back(fmt::format(
        "The header has {} for {} columns; the {} column is taken to have none.",
        countOf(std::ssize(layout_.header), "name"), shape_.filledWidth(), hasRowNames ? "first" : "last"));
  }

  std::vector<Record> records_;
  const ImportOptions& options_;
  RowShape shape_;
  HeaderDetector detector_;
  Layout layout_;
};

void requireColumnCount(Index columnCount, Index line, const std::string& source) {
  if (columnCount > kMostColumns)
    throw InputError(
        fmt::format("{}, line {}: the limit is {}.", source, line, countOf(kMostColumns, "column")));
}

}  // namespace

Table Layout::createEmptyTable(const std::string& source) const {
  Table table{source, !header.empty()};
  for (const std::string& name : names) table.columns.push_back({name});
  return table;
}

Layout createDeclaredLayout(std::vector<std::string> names, Dialect dialect, Index linesBeforeRows,
                            const std::string& source) {
  const Index columnCount = std::ssize(names);
  requireColumnCount(columnCount, linesBeforeRows, source);
  return {.dialect = dialect,
          .linesBeforeRows = linesBeforeRows,
          .header = names,
          .names = distinctNames(std::move(names), columnCount),
          .requiredFields = columnCount};
}

Layout findLayout(std::string_view head, Index firstLine, const ReadRequest& request,
                  const std::string& source) {
  const ImportOptions& options = request.options;
  const ImportOptions inherited =
      request.precedent != nullptr ? request.precedent->reading.found : ImportOptions();
  Dialect dialect{.commentMark = options.commentMark.value_or('#'), .allowsMarkedRows = !options.commentMark};
  std::optional<char> separator = options.separator;
  if (const std::optional<char> declared = declaredSeparator(head)) {
    RecordReader reader(head, {});
    reader.skipLines(1);
    head = reader.rest();
    ++firstLine;
    separator = separator.value_or(*declared);
  }
  const bool expectsDecimalCommas = options.decimalMark.value_or(inherited.decimalMark.value_or('.')) == ',';
  dialect.separator = separator ? *separator : findSeparator(head, dialect, expectsDecimalCommas);
  std::vector<Record> records = sampleRecords(head, dialect, firstLine);
  if (records.empty()) throw InputError(source + " holds no data.");
  const Record& widest = *std::ranges::max_element(records, {}, &Record::size);
  requireColumnCount(widest.size(), widest.line, source);
  // The column names are still unknown, so every code counts in every column.
  const std::vector<std::string> codes = removeColumnReferences(request.missingWords);
  return LayoutFinder(std::move(records), dialect, options, MissingWords(codes)).find(source);
}

}  // namespace gpscope
