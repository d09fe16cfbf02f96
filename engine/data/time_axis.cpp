#include "data/time_axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/errors.hpp"
#include "core/matrix.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "data/dates.hpp"

namespace gpscope {
namespace {

/// An interval of more steps than this has a sample missing. The margin covers jitter and month lengths.
constexpr double kMaxStepsBetweenSamples = 1.5;
/// An interval of fewer steps is a repeated record, or a series with another step.
constexpr double kMinStepsBetweenSamples = 0.5;
constexpr double kDaysInWeek = 7;
constexpr double kWeekdayCount = 5;

/// Day 0, 1970-01-01, is a Thursday.
double countWeeksSinceMonday(double days) { return (days + 3) / kDaysInWeek; }

bool isWeekend(double days) {
  return std::fmod(std::fmod(days + 3, kDaysInWeek) + kDaysInWeek, kDaysInWeek) >= kWeekdayCount;
}

double convertToAxisTime(double days, const TimeAxis& axis) {
  if (!axis.skipsWeekends) return days;
  return days - (kDaysInWeek - kWeekdayCount) * std::floor(countWeeksSinceMonday(days));
}

Index countDistinctValues(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return std::ranges::unique(values).begin() - values.begin();
}

bool isStrictlyMonotonic(std::span<const double> values) {
  return std::ranges::adjacent_find(values, std::greater_equal()) == values.end() ||
         std::ranges::adjacent_find(values, std::less_equal()) == values.end();
}

/// Returns the rows that have a time, oldest first. A file of long ascending or descending runs may hold one
/// series after another, which sorting would interleave, so it is only reversed if necessary.
std::vector<Index> sortRowsByTime(const Table& table, const Column& column) {
  constexpr double kMinFractionInRuns = 0.8;
  const auto getTime = [&](Index row) { return column.values[row]; };
  std::vector<Index> rows = sequence(table.rowCount());
  std::erase_if(rows, [&](Index row) { return std::isnan(getTime(row)); });
  const auto isDominant = [&](auto compare) {
    const auto pairs = rows | std::views::transform(getTime) | std::views::pairwise_transform(compare);
    return static_cast<double>(std::ranges::count(pairs, true)) >=
           kMinFractionInRuns * static_cast<double>(pairs.size());
  };
  if (isDominant(std::greater())) {
    std::ranges::reverse(rows);
  } else if (!isDominant(std::less())) {
    if (countDistinctValues(column.values) < std::ssize(rows)) {
      throw InputError(
          fmt::format("In {}, the times in {} repeat, so the order of the rows for lags is ambiguous. Put "
                      "each series in a block of its own, or give --lag-order with another column, or "
                      "--lag-order file.",
                      table.source, quote(column.name)));
    }
    std::ranges::sort(rows, {}, getTime);
  }
  return rows;
}

/// Returns the mean of the largest cluster of `intervals` within a factor of 1.25. There is at least one.
double estimateStep(std::vector<double> intervals) {
  constexpr double kClusterRatio = 1.25;
  std::ranges::sort(intervals);
  std::span<const double> largest;
  for (auto first = intervals.begin(), last = first; first != intervals.end(); ++first) {
    while (last != intervals.end() && *last <= kClusterRatio * *first) ++last;
    if (last - first > std::ssize(largest)) largest = {first, last};
  }
  return summarise(largest).mean;
}

/// Returns the date columns with the most distinct values, or else the strictly monotonic columns of times.
std::vector<Index> findTimeColumnCandidates(const Table& table) {
  std::vector<Index> dateColumns;
  std::vector<Index> clockColumns;
  Index maxDistinctCount = 2;
  for (const auto [index, column] : std::views::enumerate(table.columns)) {
    if (column.type == ColumnType::time && isStrictlyMonotonic(column.values)) clockColumns.push_back(index);
    const Index distinctCount = column.type == ColumnType::date ? countDistinctValues(column.values) : 0;
    if (distinctCount > maxDistinctCount) dateColumns.clear();
    maxDistinctCount = std::max(maxDistinctCount, distinctCount);
    if (distinctCount == maxDistinctCount) dateColumns.push_back(index);
  }
  return dateColumns.empty() ? clockColumns : dateColumns;
}

std::optional<Index> findDefaultTimeColumn(const Table& table) {
  const std::vector<Index> candidates = findTimeColumnCandidates(table);
  for (const auto [firstIndex, secondIndex] : candidates | std::views::pairwise) {
    const Column& first = table.columns[firstIndex];
    const Column& second = table.columns[secondIndex];
    if (sortRowsByTime(table, first) == sortRowsByTime(table, second)) continue;
    throw InputError(fmt::format("In {}, {} and {} order the rows differently. Choose one with --lag-order.",
                                 table.source, quote(first.name), quote(second.name)));
  }
  return candidates.empty() ? std::nullopt : std::optional(candidates.front());
}

}  // namespace

std::optional<Index> findTimeColumn(const Table& table, const DataOptions& options) {
  if (options.lagOrder.empty()) return findDefaultTimeColumn(table);
  if (options.lagOrder == kFileOrder) return std::nullopt;
  const Index index = table.resolve(options.lagOrder);
  if (table.columns[index].type != ColumnType::text) return index;
  throw InputError(fmt::format("--lag-order needs dates, times or numbers, but {} holds text.",
                               quote(table.columns[index].name)));
}

std::optional<TimeAxis> findTimeAxis(const Table& table, const DataOptions& options,
                                     std::vector<std::string>& notes) {
  const std::optional<Index> index = findTimeColumn(table, options);
  if (!index) {
    if (const std::vector<Index> ignored = findTimeColumnCandidates(table); !ignored.empty()) {
      notes.push_back(fmt::format("Lags follow the order of the file, not the times in {}.",
                                  quote(table.columns[ignored.front()].name)));
    }
    return std::nullopt;
  }
  const Column& column = table.columns[*index];
  if (!column.fault.empty())
    throw InputError(column.fault + " Lags follow that column, unless --lag-order is given.");
  const std::vector<double> times = select(column.values, sortRowsByTime(table, column));
  std::vector<double> intervals;
  for (const auto [earlier, later] : times | std::views::pairwise) {
    if (later > earlier) intervals.push_back(later - earlier);
  }
  if (intervals.empty())
    throw InputError(fmt::format("Lags need two different times in {}.", quote(column.name)));
  TimeAxis axis{*index, estimateStep(std::move(intervals))};
  axis.skipsWeekends = column.type == ColumnType::date && axis.step < kMaxStepsBetweenSamples &&
                       std::ranges::none_of(times, isWeekend) && summarise(times).range() > 2 * kDaysInWeek;
  if (RowHistory(table, axis) != RowHistory(table, std::nullopt)) {
    const std::string step = countsDays(column.type) ? formatDuration(axis.step * kSecondsInDay)
                                                     : fmt::format("{:.3g}", axis.step);
    notes.push_back(
        fmt::format("Lags follow {} in steps of {}, and stop at gaps. --lag-order file ignores it.",
                    quote(column.name), step));
  }
  return axis;
}

RowHistory::RowHistory(const Table& table, const std::optional<TimeAxis>& axis) {
  if (!axis || table.columns[axis->column].isEmpty()) {
    order_ = positions_ = depths_ = sequence(table.rowCount());
    return;
  }
  const Column& column = table.columns[axis->column];
  if (!column.fault.empty()) throw InputError(column.fault);
  order_ = sortRowsByTime(table, column);
  positions_.assign(table.rowCount(), -1);
  depths_.assign(table.rowCount(), 0);
  for (const auto [position, row] : std::views::enumerate(order_)) positions_[row] = position;
  for (const auto [previous, row] : order_ | std::views::pairwise) {
    const double interval =
        convertToAxisTime(column.values[row], *axis) - convertToAxisTime(column.values[previous], *axis);
    if (interval >= kMinStepsBetweenSamples * axis->step && interval <= kMaxStepsBetweenSamples * axis->step)
      depths_[row] = depths_[previous] + 1;
  }
}

}  // namespace gpscope
