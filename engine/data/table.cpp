#include "data/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/csv_writer.hpp"
#include "data/dates.hpp"

namespace gpscope {

std::string normalizeName(std::string_view name) {
  name = trim(withoutFormulaGuard(name));
  const std::size_t unitStart = std::min(name.find_first_of("(["), name.size());
  return lowercase(name.substr(0, unitStart)).append(name.substr(unitStart));
}

std::string Column::format(double value) const {
  if (std::isnan(value)) return {};
  switch (type) {
    case ColumnType::number: return fmt::format("{}", value);
    case ColumnType::date: return formatDate(value);
    case ColumnType::time: return formatTime(value);
    case ColumnType::text: break;
  }
  const auto place = static_cast<std::size_t>(value);
  return place < categories.size() ? categories[place] : "…";
}

bool Column::isEmpty() const {
  return std::ranges::all_of(values, [](double value) { return std::isnan(value); });
}

bool Column::isRowCounter() const {
  if (type != ColumnType::number || values.size() < 3 || (values[0] != 0 && values[0] != 1)) return false;
  return std::ranges::adjacent_find(values, [](double a, double b) { return b != a + 1; }) == values.end();
}

std::optional<Index> Table::find(std::string_view name) const {
  const auto found = std::ranges::find(columns, name, &Column::name);
  return found == columns.end() ? std::nullopt : std::optional(found - columns.begin());
}

std::optional<Index> Table::findAlike(std::string_view name) const {
  if (const auto exact = find(name)) return exact;
  const auto isAlike = [normalized = normalizeName(name)](const Column& column) {
    return normalizeName(column.name) == normalized;
  };
  if (std::ranges::count_if(columns, isAlike) != 1) return std::nullopt;
  return std::ranges::find_if(columns, isAlike) - columns.begin();
}

Index Table::resolve(std::string_view reference) const {
  if (const auto named = find(reference).or_else([&] { return find(trim(reference)); })) return *named;
  const Index number = parseInteger(trim(reference)).value_or(0);
  if (number >= 1 && number <= columnCount()) return number - 1;
  if (const auto alike = findAlike(trim(reference))) return *alike;
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), quote, &Column::name);
  throw InputError(fmt::format("{} has no column {}. It has {}.", source, quote(reference), listOf(names)));
}

std::string Table::unusedName(const std::string& name) const {
  std::string candidate = name;
  for (Index copy = 2; find(candidate); ++copy) candidate = fmt::format("{}_{}", name, copy);
  return candidate;
}

void RowWriter::add(std::initializer_list<std::pair<std::string_view, Cell>> namedCells) {
  for (std::size_t i = 0; const auto& [name, cell] : namedCells) {
    const auto* text = std::get_if<std::string_view>(&cell);
    if (i == columns_.size())
      columns_.push_back({std::string(name), text != nullptr ? ColumnType::text : ColumnType::number});
    Column& column = columns_[i++];
    if (text != nullptr && !std::ranges::contains(column.categories, *text))
      column.categories.emplace_back(*text);
    column.values.push_back(
        text == nullptr
            ? std::get<double>(cell)
            : static_cast<double>(std::ranges::find(column.categories, *text) - column.categories.begin()));
  }
}

}  // namespace gpscope
