#include "import/workbook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/remedies.hpp"
#include "import/delimited.hpp"
#include "import/sheet_grid.hpp"

namespace gpscope {
namespace {

std::vector<std::string> getNames(std::span<const SheetInfo> sheets) {
  return sheets | std::views::transform(&SheetInfo::name) | std::ranges::to<std::vector>();
}

std::vector<SheetInfo> findNonEmptySheets(Workbook& workbook) {
  std::vector<SheetInfo> sheets;
  for (const auto& [index, sheet] : std::views::enumerate(workbook.getSheets())) {
    workbook.visitCells(index, [&](const SheetCell&) {
      sheets.push_back(sheet);
      return false;
    });
  }
  return sheets;
}

const SheetInfo& selectDefaultSheet(std::span<const SheetInfo> sheets) {
  const auto visible = std::ranges::find(sheets, false, &SheetInfo::isHidden);
  return visible != sheets.end() ? *visible : sheets.front();
}

void addDefaultSheetNote(Table& table, std::span<const SheetInfo> sheets) {
  const SheetInfo& selected = selectDefaultSheet(sheets);
  if (sheets.size() == 1 && !selected.isHidden) return;
  std::vector<std::string> labels;
  for (const auto& [name, isHidden] : sheets) labels.push_back(isHidden ? name + " (hidden)" : name);
  table.notes.insert(
      table.notes.begin(),
      fmt::format("This is {}, the first {}of the sheets {}. Choose another with --sheet.",
                  quote(selected.name), &selected == &sheets.front() ? "" : "visible one ", listOf(labels)));
}

/// Returns a reference such as `AB12`.
std::string formatCellReference(CellPosition position) {
  std::string letters;
  for (Index number = position.column + 1; number > 0; number = (number - 1) / 26)
    letters.insert(letters.begin(), static_cast<char>('A' + (number - 1) % 26));
  return letters + std::to_string(position.row + 1);
}

/// A missing time makes the date that it was joined to missing too.
void copyFaultToJoinedDates(Table& table, Index timeColumnIndex, Index rowIndex) {
  for (const Index index : {timeColumnIndex - 1, timeColumnIndex + 1}) {
    if (index < 0 || index >= table.columnCount()) continue;
    Column& dates = table.columns[index];
    if (dates.type == ColumnType::date && std::isnan(dates.values[rowIndex]))
      dates.fault = table.columns[timeColumnIndex].fault;
  }
}

/// Sets the fault of each column that has an uncalculated formula in a data row.
void reportUncalculatedFormulas(Table& table, const SheetGrid& grid, bool skipsBadRows) {
  std::vector<bool> isReported(table.columnCount());
  for (const CellPosition position : grid.findUncalculatedCells()) {
    const Index columnIndex = position.column - grid.firstColumn();
    const auto line = std::ranges::lower_bound(table.lines, position.row + 1);
    const bool isInTable =
        columnIndex < table.columnCount() && line != table.lines.end() && *line == position.row + 1;
    if (!isInTable || isReported[columnIndex]) continue;
    isReported[columnIndex] = true;
    Column& column = table.columns[columnIndex];
    const std::string cell = formatCellReference(position);
    if (skipsBadRows && !column.isEmpty()) {
      table.notes.push_back(fmt::format("Uncalculated formulas in {} count as missing, from cell {} on.",
                                        quote(column.name), cell));
      continue;
    }
    column.fault = fmt::format(
        "{}, cell {} ({}): the formula was never calculated. Open the file in a spreadsheet program, "
        "recalculate all formulas, and save it.",
        table.source, cell, column.name);
    if (column.isJoined) copyFaultToJoinedDates(table, columnIndex, line - table.lines.begin());
  }
}

}  // namespace

bool SheetCell::isBlank() const {
  return trim(text).empty() &&
         (formulaResult == FormulaResult::notFormula || formulaResult == FormulaResult::calculated);
}

void throwEncryptedWorkbookError(const std::string& source) {
  throw InputError(source +
                   " is encrypted. Open it in a spreadsheet program, and save it without a password.");
}

Index resolveSheetOption(std::span<const std::string> names, std::string_view reference,
                         const std::string& source, std::string_view noun) {
  if (const auto match = std::ranges::find(names, reference); match != names.end())
    return match - names.begin();
  const Index number = parseInteger(reference).value_or(0);
  if (number >= 1 && number <= std::ssize(names)) return number - 1;
  const auto quotedNames = names | std::views::transform(quote) | std::ranges::to<std::vector>();
  throw InputError(
      fmt::format("{} has no {} {}. It has {}.", source, noun, quote(reference), listOf(quotedNames)));
}

Table readSheet(Workbook& workbook, const std::string& source, ReadRequest request) {
  const std::vector<std::string> names = getNames(workbook.getSheets());
  const std::vector<SheetInfo> nonEmptySheets = findNonEmptySheets(workbook);
  if (nonEmptySheets.empty()) throw InputError(source + " holds no data.");
  ImportOptions& options = request.options;
  const Index sheetIndex = resolveSheetOption(
      names, options.sheet.value_or(selectDefaultSheet(nonEmptySheets).name), source, "sheet");
  options.encoding = "utf-8";
  options.separator = '\t';
  options.commentMark = options.commentMark.value_or(kNoComments);
  options.decimalMark = options.decimalMark.value_or('.');

  const SheetGrid grid(workbook, sheetIndex, source, *options.decimalMark);
  Reading reading{options, {.sheet = names[sheetIndex]}, getNames(nonEmptySheets)};
  Table table;
  try {
    table = readDelimited(Source(source, grid.toTabSeparatedText()), request);
  } catch (const InputError& error) {
    throw InputError(error.what() + suggestSheet(reading));
  }
  reportUncalculatedFormulas(table, grid, options.skipsBadRows.value_or(false));
  table.reading.sheets = std::move(reading.sheets);
  table.reading.found.sheet = reading.found.sheet;
  table.reading.found.encoding.reset();
  table.reading.found.separator.reset();
  if (!options.sheet) addDefaultSheetNote(table, nonEmptySheets);
  return table;
}

}  // namespace gpscope
