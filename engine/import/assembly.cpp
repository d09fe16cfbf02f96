#include "import/assembly.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/dates.hpp"
#include "data/missing_codes.hpp"
#include "import/cell_errors.hpp"
#include "import/names.hpp"
#include "import/numbers.hpp"
#include "import/spaces.hpp"
#include "import/written_dates.hpp"

namespace gpscope {
namespace {

void recogniseCompactDates(Column& column, std::span<const std::string> codes) {
  const auto couldBeDate = [](double value) { return std::isnan(value) || fromCompactDate(value); };
  if (column.type != ColumnType::number ||
      std::ranges::none_of(column.values, [](double value) { return fromCompactDate(value).has_value(); }))
    return;
  std::vector<double> values = removeCodes(column, codes);
  if (!std::ranges::all_of(values, couldBeDate)) return;
  std::ranges::transform(values, column.values.begin(),
                         [](double value) { return fromCompactDate(value).value_or(kMissing); });
  column.type = ColumnType::date;
  column.compactDates = true;
}

/// Whole days followed by times of day, as opposed to durations.
bool belongTogether(const Column& dates, const Column& times) {
  return dates.type == ColumnType::date && times.type == ColumnType::time &&
         std::ranges::none_of(dates.values, [](double days) { return days > std::floor(days); }) &&
         std::ranges::none_of(times.values, [](double days) { return days < 0 || days > 1; });
}

/// Returns the element of `spellings` that differs from `text` only in special spaces, or else `text`.
std::string findSpelling(const std::string& text, std::span<const std::string> spellings) {
  if (std::ranges::contains(spellings, text)) return text;
  const auto match = std::ranges::find(spellings, text, normalizeSpaces);
  return match == spellings.end() ? text : *match;
}

/// The names and categories of a stored project or of an array may contain special spaces, which a file's no
/// longer do once they are parsed.
void adoptSpellings(Table& table, const Table& precedent) {
  for (const Column& original : precedent.columns) {
    if (!containsSpecialSpace(original.name) &&
        std::ranges::none_of(original.categories, containsSpecialSpace))
      continue;
    const std::optional<Index> index = table.find(normalizeSpaces(original.name));
    if (!index) continue;
    Column& column = table.columns[*index];
    if (!precedent.find(column.name)) column.name = original.name;
    for (std::string& category : column.categories) category = findSpelling(category, original.categories);
  }
}

class Assembler {
 public:
  Assembler(Rows& rows, const Layout& layout, const Conventions& conventions, const ReadRequest& request,
            const std::string& source)
      : rows_(rows),
        layout_(layout),
        conventions_(conventions),
        options_(request.options),
        table_{source, !layout.header.empty(), {}, std::move(rows.lines), layout.notes} {}

  Table assemble() && {
    if (table_.lines.empty()) throw InputError(table_.source + " has a header but no rows.");
    recordSettings();
    for (Index i = 0; i < layout_.width(); ++i) addColumn(i);
    recogniseDates();
    while (table_.columnCount() > layout_.requiredFields && table_.columns.back().isEmpty())
      table_.columns.pop_back();
    if (options_.joinsTime != false) joinTimes();
    noteWhatWasPassedOver();
    noteAmbiguousRows();
    noteFlags();
    table_.reading.rejections = std::move(rows_.rejections);
    table_.reading.emptyRows = rows_.emptyRows;
    table_.reading.rejectedRows = rows_.rejectedRows;
    return std::move(table_);
  }

 private:
  bool skipsBadRows() const { return options_.skipsBadRows.value_or(false); }

  std::string at(Index line) const { return fmt::format("{}, line {}", table_.source, line); }

  void recordSettings() {
    const auto& [order, basis] = conventions_.dateOrder;
    table_.reading.found = {
        .separator = layout_.dialect.separator,
        .decimalMark = conventions_.decimalMark.value,
        .commentMark = rows_.markedRowCount > 0 ? std::nullopt : std::optional(layout_.dialect.commentMark),
        .skippedLines = layout_.skippedLines,
        .hasHeader = table_.hasHeader,
        .hasUnits = !layout_.units.empty(),
        .dateOrder = basis == Choice<DateOrder>::guessed ? std::nullopt : std::optional(order),
        .joinsTime = options_.joinsTime,
        .skipsBadRows = skipsBadRows()};
  }

  void addColumn(Index index) {
    ColumnCells& cells = rows_.columns[index];
    Column& column = table_.columns.emplace_back(cells.finish(layout_.names[index]));
    if (index < std::ssize(layout_.units)) column.unit = bareUnit(layout_.units[index]);
    if (column.type == ColumnType::number) questionDecimalMark(column, cells.tally());
    if (column.type == ColumnType::date) questionDateOrder(column, cells.tally());
    if (cells.hasTooManyCategories()) {
      column.fault = fmt::format("In {}, {} has more than {} different texts, too many to be categories.",
                                 table_.source, quote(column.name), kMostCategories);
    }
    if (skipsBadRows()) return;
    if (const auto& misfit = cells.firstMisfit()) {
      column.fault = fmt::format("{}, {}. {} To leave out such rows, give --bad-rows skip.", at(misfit->line),
                                 describeInvalidCell(layout_, index, column.type, misfit->text),
                                 suggestCellRemedy(cells, column.name, conventions_, options_));
    }
    if (const auto& broken = rows_.firstBrokenRow) {
      column.fault = fmt::format("{}: {}. Correct it, or leave such rows out with --bad-rows skip.",
                                 at(broken->line), broken->problem);
    }
  }

  void questionDecimalMark(Column& column, const Tally& tally) {
    const auto& [mark, basis] = conventions_.decimalMark;
    const std::optional<Cell>& cell = tally.pointOrComma.ambiguous;
    if (!cell || basis == Choice<char>::sure) return;
    const auto under = [&](char each) { return parseWrittenNumber(cell->text, each).value(); };
    if (basis == Choice<char>::guessed) {
      column.fault = fmt::format(
          "{}: {} in {} could be {} or {}. Give the decimal mark, with --decimal point or --decimal comma.",
          at(cell->line), quote(cell->text), quote(column.name), under('.'), under(','));
    } else if ((cell->text.contains(',') || layout_.dialect.separator == ';') &&
               !std::exchange(hasNotedMark_, true)) {
      table_.notes.push_back(fmt::format("{} is read as {}. If that is wrong, give the --decimal mark.",
                                         quote(cell->text), under(mark)));
    }
  }

  void questionDateOrder(Column& column, const Tally& tally) {
    const auto& [order, basis] = conventions_.dateOrder;
    const auto under = [](const Cell& cell, DateOrder each) {
      return formatDate(parseWrittenDate(cell.text)->days(each).value_or(kMissing));
    };
    const bool mayStartWithYear = tally.dayOrYearFirst.ambiguous && tally.dayOrYearFirst.onlyFirst == 0;
    const std::optional<Cell>& cell =
        (mayStartWithYear ? tally.dayOrYearFirst : tally.dayOrMonthFirst).ambiguous;
    if (cell && basis == Choice<DateOrder>::guessed) {
      column.fault = fmt::format(
          "{}: {} in {} could be {} or {}. Give the date order, with --date-order dmy or --date-order {}.",
          at(cell->line), quote(cell->text), quote(column.name), under(*cell, DateOrder::dayFirst),
          under(*cell, mayStartWithYear ? DateOrder::yearFirst : DateOrder::monthFirst),
          mayStartWithYear ? "ymd" : "mdy");
    } else if (tally.shortYear) {
      table_.notes.push_back(fmt::format("{} is read as {}: years of two digits run from {} to {}.",
                                         quote(tally.shortYear->text), under(*tally.shortYear, order),
                                         kFirstShortYear, kFirstShortYear + 99));
    }
  }

  void recogniseDates() {
    std::vector<bool> hasGivenType(table_.columns.size());
    for (const auto& [reference, type] : options_.types) hasGivenType[table_.resolve(reference)] = true;
    for (Index i = 0; i < table_.columnCount(); ++i) {
      if (!hasGivenType[i]) recogniseCompactDates(table_.columns[i], layout_.missingCodes[i]);
    }
  }

  void joinTimes() {
    for (Index i = 0; i + 1 < table_.columnCount(); ++i) {
      Column* dates = &table_.columns[i];
      Column* times = dates + 1;
      if (dates->type == ColumnType::time) std::swap(dates, times);
      if (times->isJoined || !belongTogether(*dates, *times)) continue;
      std::ranges::transform(dates->values, times->values, dates->values.begin(), std::plus());
      if (dates->fault.empty()) dates->fault = times->fault;
      times->isJoined = true;
      table_.reading.found.joinsTime = true;
      table_.notes.push_back(fmt::format("The times in {} are joined to the dates in {}.", quote(times->name),
                                         quote(dates->name)));
      ++i;
    }
  }

  void noteWhatWasPassedOver() {
    const auto note = [&](Index count, std::string_view noun, std::string_view where) {
      if (count > 0) table_.notes.push_back(fmt::format("Passed over {}: {}.", where, countOf(count, noun)));
    };
    note(rows_.comments, "comment line", "among the rows");
    note(rows_.repeatedHeaders, "repeated header", "among the rows");
    if (!rows_.footer.lines.empty()) {
      table_.notes.push_back(fmt::format("Passed over below the table: {}, from {}.",
                                         countOf(std::ssize(rows_.footer.lines), "line"),
                                         quote(rows_.footer.lines.front())));
    }
    if (const auto& remark = rows_.firstRemark) {
      table_.notes.push_back(fmt::format("Passed over after the last column: {}, from {} on line {}.",
                                         countOf(rows_.remarkCount, "remark"), quote(remark->text),
                                         remark->line));
    }
    if (!skipsBadRows() || rows_.rejections.empty()) return;
    table_.notes.push_back(fmt::format("What could not be read in {} counts as missing, from line {} on.",
                                       countOf(rows_.rejectedRows, "row"), rows_.rejections.front().line));
  }

  void noteAmbiguousRows() {
    if (rows_.markedRowCount > 0) {
      table_.notes.push_back(
          fmt::format("Read as data: {0} starting with {1}. If those are comments, give --comment '{1}'.",
                      countOf(rows_.markedRowCount, "line"), layout_.dialect.commentMark));
    }
    const std::vector<LabeledRow>& labeled = rows_.footer.labeledRows;
    const SummaryType type = labeled.empty() ? SummaryType::none : classifySummaryLabel(labeled.back().label);
    if (type != SummaryType::sum && type != SummaryType::mean && labeled.size() < 2) return;
    table_.notes.push_back(fmt::format("Line {}, {}, is read as data. If it is a summary, give --exclude {}.",
                                       labeled.back().line, quote(labeled.back().label), table_.rowCount()));
  }

  void noteFlags() {
    const auto flagged = std::ranges::find_if(
        rows_.columns, [](const ColumnCells& cells) { return cells.firstFlagged().has_value(); });
    if (flagged == rows_.columns.end()) return;
    const auto& [line, text] = *flagged->firstFlagged();
    table_.notes.push_back(
        fmt::format("Numbers with a flag, such as {} on line {}, are read without it.", quote(text), line));
  }

  Rows& rows_;
  const Layout& layout_;
  const Conventions& conventions_;
  const ImportOptions& options_;
  Table table_;
  bool hasNotedMark_ = false;
};

}  // namespace

Table assembleTable(Rows& rows, const Layout& layout, const Conventions& conventions,
                    const ReadRequest& request, const std::string& source) {
  Table table = Assembler(rows, layout, conventions, request, source).assemble();
  if (request.precedent != nullptr) adoptSpellings(table, *request.precedent);
  return table;
}

}  // namespace gpscope
