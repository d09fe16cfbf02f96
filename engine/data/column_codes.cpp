#include "data/column_codes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gpscope {
namespace {

constexpr std::string_view kAllColumnsPrefix = "*=";

struct Entry {
  std::optional<std::string> column;  ///< absent for every column
  std::string code;
};

/// A column name may contain `=`, so the code starts after the last one. A code such as `<=0.1` has no
/// column.
Entry parseEntry(std::string_view text) {
  if (text.starts_with(kAllColumnsPrefix)) return {{}, std::string(text.substr(kAllColumnsPrefix.size()))};
  const std::size_t index = text.rfind('=');
  if (index == std::string_view::npos || text.find_first_not_of("<>=!~") > index)
    return {{}, std::string(text)};
  return {std::string(trim(text.substr(0, index))), std::string(trim(text.substr(index + 1)))};
}

std::optional<Index> findColumn(const Table& table, const std::string& reference) {
  try {
    return table.resolve(reference);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Returns the columns of `table` that `reference` may denote.
Range findColumnRange(const Table& table, const std::string& reference, const Table* precedent) {
  const std::optional<Index> precedentIndex =
      precedent != nullptr ? findColumn(*precedent, reference) : std::nullopt;
  std::optional<Index> index;
  if (precedent != nullptr && !table.hasHeader) {
    // Such columns are matched to the precedent's only after reading, unless the file has all of them.
    if (!precedentIndex || table.columnCount() != precedent->columnCount()) return {0, table.columnCount()};
    index = precedentIndex;
  } else {
    index = precedentIndex ? table.findAlike(precedent->columns[*precedentIndex].name)
                           : findColumn(table, reference);
  }
  return index ? only(*index) : Range{};
}

}  // namespace

std::vector<std::string> selectCodes(const Table& table, Index columnIndex,
                                     std::span<const std::string> entries) {
  std::vector<std::string> codes;
  for (const std::string& text : entries) {
    auto [column, code] = parseEntry(text);
    if (!column || findColumn(table, *column) == columnIndex) codes.push_back(std::move(code));
  }
  return codes;
}

std::vector<std::vector<std::string>> assignCodesToColumns(const Table& table,
                                                           std::span<const std::string> entries,
                                                           const Table* precedent) {
  std::vector<std::vector<std::string>> codes(table.columns.size());
  for (const std::string& text : entries) {
    const auto [column, code] = parseEntry(text);
    const Range range = column ? findColumnRange(table, *column, precedent) : Range{0, table.columnCount()};
    for (Index i = range.begin; i < range.end; ++i) codes[i].push_back(code);
  }
  return codes;
}

std::vector<std::string> removeColumnReferences(std::span<const std::string> entries) {
  std::vector<std::string> codes;
  for (const std::string& text : entries) codes.push_back(parseEntry(text).code);
  return codes;
}

void requireCodeColumns(const Table& table, std::span<const std::string> entries) {
  for (const std::string& text : entries) {
    try {
      if (const std::optional<std::string> column = parseEntry(text).column) table.resolve(*column);
    } catch (const InputError& error) {
      throw InputError(fmt::format("--missing {}: {}", quote(text), error.what()));
    }
  }
}

void escapePlainCodes(const Table& table, std::span<std::string> entries) {
  for (std::string& text : entries) {
    const std::optional<std::string> column = parseEntry(text).column;
    if (column && !findColumn(table, *column)) text = formatPlainCode(text);
  }
}

std::string formatPlainCode(const std::string& code) {
  return parseEntry(code).code == code ? code : std::string(kAllColumnsPrefix) + code;
}

}  // namespace gpscope
