#include "data/csv_writer.hpp"

#include <fmt/compile.h>
#include <oneapi/tbb/parallel_for_each.h>

#include <cmath>

#include "core/parallel.hpp"
#include "core/text.hpp"

namespace gpscope {
namespace {

constexpr Index kCellsInPiece = 50'000;

/// Some spreadsheets trim a cell before they look at it.
bool startsFormula(std::string_view text) {
  return text.find_first_of("\t\r") == 0 || trim(text).find_first_of("=+-@") == 0;
}

std::string textCell(std::string text) {
  if (startsFormula(text)) text.insert(0, "'");
  return text.find_first_of(",;| \"#\t\r\n") == std::string::npos ? text : inQuotes(text);
}

void appendCell(std::string& text, const Column& column, double value) {
  if (std::isnan(value)) return;
  if (column.type != ColumnType::number) {
    text += column.type == ColumnType::text ? textCell(column.format(value)) : column.format(value);
    return;
  }
  std::array<char, 32> digits{};
  text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value));
}

std::string rowsAsCsv(std::span<const Column> columns, Range rows) {
  std::string text;
  for (Index row = rows.begin; row < rows.end; ++row) {
    for (const Column& column : columns) {
      appendCell(text, column, column.values[row]);
      text += ',';
    }
    text.back() = '\n';
  }
  return text;
}

}  // namespace

std::string toCsv(std::span<const Column> columns) {
  if (columns.empty()) return {};
  const Index step = divideRoundingUp(kCellsInPiece, std::ssize(columns));
  const std::vector<Range> ranges = split({0, std::ssize(columns.front().values)}, step);
  std::vector<std::string> pieces(ranges.size());
  runWithDefaultThreads([&] {
    tbb::parallel_for_each(ranges, [&](Range rows) { pieces[rows.begin / step] = rowsAsCsv(columns, rows); });
  });

  std::string text;
  for (const Column& column : columns) text += textCell(column.name) + ',';
  text.back() = '\n';
  std::size_t size = text.size();
  for (const std::string& piece : pieces) size += piece.size();
  text.reserve(size);
  for (std::string& piece : pieces) text += std::exchange(piece, {});
  return text;
}

std::string_view withoutFormulaGuard(std::string_view text) {
  return text.starts_with('\'') && startsFormula(text.substr(1)) ? text.substr(1) : text;
}

}  // namespace gpscope
