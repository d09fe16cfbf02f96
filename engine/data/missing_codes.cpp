#include "data/missing_codes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/statistics.hpp"
#include "core/text.hpp"
#include "data/column_codes.hpp"
#include "data/remedies.hpp"

namespace gpscope {
namespace {

constexpr Index kFewestOthers = 8;

bool isAllNines(double value) {
  return std::abs(value) >= 99 && fmt::format("{}", value).find_first_not_of("-9.") == std::string::npos;
}

/// The levels of a designed experiment are often far apart.
bool hasFewLevels(std::span<const double> values) {
  std::set<double> levels;
  return std::ranges::all_of(values, [&](double value) {
    if (!std::isnan(value)) levels.insert(value);
    return std::ssize(levels) <= kFewestOthers;
  });
}

double deviationWithout(double extreme, std::span<const double> values) {
  std::vector<double> others;
  std::ranges::copy_if(values, std::back_inserter(others),
                       [&](double value) { return value != extreme && !std::isnan(value); });
  return summarise(others).deviation;
}

bool isSuspect(const Extreme& extreme, double opposite, std::span<const double> values) {
  const double gap = std::abs(extreme.value - extreme.next);
  const double range = std::abs(opposite - extreme.next);
  const bool repeats = extreme.count > 1;
  const bool isWhole = extreme.value == std::round(extreme.value);
  const bool standsApart = range > 0 && gap > range && (gap > 10 * range || !hasFewLevels(values));
  const bool isOnlyNegative = extreme.value < 0 && extreme.next >= 0 && (opposite > 10 || gap > 10);
  if (isAllNines(extreme.value)) {
    return standsApart || isOnlyNegative || (repeats && gap > deviationWithout(extreme.value, values));
  }
  return repeats ? standsApart || (isWhole && isOnlyNegative) : isWhole && standsApart && gap > 10 * range;
}

/// `precedes` orders the values from the extreme inwards. Its negation lets the first value replace a NaN.
template <class Order>
void include(Extreme& extreme, double value, Order precedes) {
  if (precedes(extreme.next, value)) return;
  if (value == extreme.value) {
    ++extreme.count;
  } else if (precedes(extreme.value, value)) {
    extreme.next = value;
  } else {
    extreme = {value, 1, extreme.value};
  }
}

/// Whether `code` lies in the range of the column, and is not its suspected code.
bool isValidMeasurement(double code, const Column& column) {
  if (column.type != ColumnType::number) return false;
  const Extremes extremes = extremesOf(column.values);
  return extremes.least.value <= code && code <= extremes.greatest.value &&
         suspectedMissingCode(column.values, extremes).value_or(Extreme()).value != code;
}

}  // namespace

std::vector<double> removeCodes(const Column& column, std::span<const std::string> codes) {
  std::vector<double> values = column.values;
  if (column.type != ColumnType::number) return values;
  for (std::string code : codes) {
    std::ranges::replace(code, ',', '.');
    std::ranges::replace(values, parseNumber(code).value_or(kMissing), kMissing);
  }
  return values;
}

std::vector<double> removeCodes(const Table& table, Index index, std::span<const std::string> entries) {
  return removeCodes(table.columns[index], selectCodes(table, index, entries));
}

Extremes extremesOf(std::span<const double> values) {
  Extremes extremes;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    ++extremes.count;
    include(extremes.least, value, std::less());
    include(extremes.greatest, value, std::greater());
  }
  return extremes;
}

std::optional<Extreme> suspectedMissingCode(std::span<const double> values, const Extremes& extremes) {
  const auto& [least, greatest, count] = extremes;
  // An instrument that is absent reports its code in every row.
  if (least.count == count && count >= kFewestOthers && isAllNines(least.value)) return least;
  // A second code, such as -888 beside -999, would hide the gap to the real values.
  for (const Extreme& extreme : {least, greatest}) {
    if (!isAllNines(extreme.value) || extreme.next != std::round(extreme.next) || count < 2 * kFewestOthers)
      continue;
    std::vector<double> others(values.begin(), values.end());
    std::erase(others, extreme.next);
    const Extremes rest = extremesOf(others);
    const bool isLeast = extreme.value == least.value;
    const double next = (isLeast ? rest.least : rest.greatest).next;
    if (std::abs(extreme.next - next) > 10 * std::abs(next - (isLeast ? rest.greatest : rest.least).value) &&
        !hasFewLevels(others))
      return extreme;
  }
  if (count - least.count >= kFewestOthers && isSuspect(least, greatest.value, values)) return least;
  if (count - greatest.count >= kFewestOthers && isSuspect(greatest, least.value, values)) return greatest;
  return std::nullopt;
}

std::vector<std::string> suggestCodeEntries(const Table& table, double code,
                                            std::span<const std::string> columns) {
  const auto conflicts = [&](const Column& column) {
    return !std::ranges::contains(columns, column.name) && isValidMeasurement(code, column);
  };
  if (std::ranges::none_of(table.columns, conflicts)) return {fmt::format("{}", code)};
  std::vector<std::string> entries;
  for (const std::string& column : columns) entries.push_back(fmt::format("{}={}", column, code));
  return entries;
}

void noteSuspects(const Table& table, std::span<const Suspect> suspects, std::vector<std::string>& notes) {
  constexpr std::size_t kMaxListedOptionCount = 12;
  struct Occurrences {
    std::vector<std::string> columns;
    std::vector<std::string> descriptions;
  };
  std::map<double, Occurrences> byCode;
  for (const auto& [column, code] : suspects) {
    byCode[code.value].columns.push_back(column);
    byCode[code.value].descriptions.push_back(
        fmt::format("{} of {}", countOf(code.count, "row"), quote(column)));
  }
  for (const auto& [code, occurrences] : byCode) {
    std::vector<std::string> options = suggestCodeEntries(table, code, occurrences.columns);
    for (std::string& entry : options) entry = formatOption("missing", entry);
    if (options.size() > kMaxListedOptionCount) {
      options.resize(kMaxListedOptionCount);
      options.emplace_back("and so on");
    }
    notes.push_back(
        fmt::format("{} stands apart from the other values, in {}. If it marks a missing value, "
                    "give it as the missing-value code ({}).",
                    code, listOf(occurrences.descriptions), fmt::join(options, " ")));
  }
}

}  // namespace gpscope
