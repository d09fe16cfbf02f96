#include "import/column_cells.hpp"

#include <algorithm>
#include <cmath>

#include "data/remedies.hpp"
#include "import/numbers.hpp"
#include "import/written_dates.hpp"

namespace gpscope {
namespace {

void renumber(std::span<double> values, std::span<const double> places) {
  for (double& value : values) value = std::isnan(value) ? value : places[static_cast<std::size_t>(value)];
}

}  // namespace

bool ColumnCells::add(std::string_view text, Index line) {
  const double value = type_ == ColumnType::number ? readNumber(text, line) : readOther(text, line);
  values_.push_back(value);
  if (!std::isnan(value) || missing_.contains(text, type_)) return true;
  tally_.add(text, line);
  if (!firstMisfit_) firstMisfit_ = {line, std::string(text)};
  addInvalidText(text);
  return false;
}

void ColumnCells::addInvalidText(std::string_view text) {
  if (std::ssize(invalidTexts_) <= kMaxSuggestedCodeCount && !std::ranges::contains(invalidTexts_, text))
    invalidTexts_.emplace_back(text);
}

void ColumnCells::addNumbers(ConstView numbers) {
  const Index before = std::ssize(values_);
  values_.resize(before + numbers.columns);
  for (Index i = 0; i < numbers.columns; ++i) values_[before + i] = numbers(0, i);
  tally_.vote(ColumnType::number, numbers.columns);
  if (decimalMark_.basis != Choice<char>::sure) tally_.wholeNumbers += numbers.columns;
}

double ColumnCells::readNumber(std::string_view text, Index line) {
  const std::optional<double> value = parseWrittenNumber(text, decimalMark_.value);
  // A code such as "0*" or "99%" is a number here, but not to removeCodes().
  if (!value || missing_.containsWordCode(text)) return kMissing;
  if (endsWithFlag(text) && !firstFlagged_) firstFlagged_ = {line, std::string(text)};
  if (decimalMark_.basis == Choice<char>::sure) {
    tally_.vote(ColumnType::number);
  } else if (std::ranges::none_of(text, [](char c) { return c == '.' || c == ','; })) {
    tally_.vote(ColumnType::number);
    ++tally_.wholeNumbers;
  } else {
    tally_.add(text, line);
  }
  return *value;
}

double ColumnCells::readDate(std::string_view text, Index line) {
  const std::optional<WrittenDate> date = parseWrittenDate(text);
  const std::optional<double> days = date ? date->days(dateOrder_.value) : std::nullopt;
  if (!days) return kMissing;
  const bool saysNothingNew = (date->order || dateOrder_.basis == Choice<DateOrder>::sure) &&
                              (!date->hasShortYear || tally_.shortYear);
  saysNothingNew ? tally_.vote(ColumnType::date) : tally_.add(text, line);
  return *days;
}

double ColumnCells::readOther(std::string_view text, Index line) {
  if (type_ == ColumnType::date) return readDate(text, line);
  if (missing_.contains(text, type_)) return kMissing;
  const double value = type_ == ColumnType::text ? placeOf(text) : parseTime(text).value_or(kMissing);
  if (!std::isnan(value) && !missing_.contains(text)) tally_.add(text, line);
  return value;
}

double ColumnCells::placeOf(std::string_view category) {
  if (const auto known = places_.find(category); known != places_.end())
    return static_cast<double>(known->second);
  if (hasTooManyCategories()) return kMostCategories;
  return static_cast<double>(places_.emplace(category, std::ssize(places_)).first->second);
}

void ColumnCells::append(const ColumnCells& later, Index linesBefore) {
  const std::size_t before = values_.size();
  values_.append_range(later.values_);
  tally_.append(later.tally_, linesBefore);
  keepFirst(firstMisfit_, later.firstMisfit_, linesBefore);
  keepFirst(firstFlagged_, later.firstFlagged_, linesBefore);
  for (const std::string& text : later.invalidTexts_) addInvalidText(text);
  if (later.places_.empty()) return;

  std::vector<std::string_view> inOrder(later.places_.size());
  for (const auto& [category, place] : later.places_) inOrder[place] = category;
  std::vector<double> places(inOrder.size());
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = placeOf(inOrder[i]);
  renumber(std::span(values_).subspan(before), places);
}

Column ColumnCells::finish(std::string name) {
  Column column{std::move(name), type_, std::move(values_)};
  if (type_ != ColumnType::text) return column;
  std::vector<double> sortedPlaces(places_.size(), kMostCategories);
  for (const auto& [category, place] : places_) {
    if (place == kMostCategories) continue;
    sortedPlaces[place] = static_cast<double>(column.categories.size());
    column.categories.push_back(category);
  }
  renumber(column.values, sortedPlaces);
  return column;
}

}  // namespace gpscope
