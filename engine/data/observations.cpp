#include "data/observations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/errors.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "data/missing_codes.hpp"

namespace gpscope {
namespace {

/// Larger values would overflow once they are squared and summed.
constexpr double kLargestValue = 1e45;

void requireEach(const Table& table, const Observations& observations, Index column,
                 std::span<const double> values, bool (*isAllowed)(double), std::string_view problem) {
  const auto found = std::ranges::find_if_not(values, isAllowed);
  if (found == values.end()) return;
  throw InputError(fmt::format("{}, line {}, column {} ({}): {} {}.", table.source,
                               table.lines[observations.rows[found - values.begin()]], column + 1,
                               table.columns[column].name, *found, problem));
}

void requireValid(const Table& table, const Observations& observations, std::span<const Input> inputs,
                  const ColumnChoice& columns, bool logTarget) {
  const auto isModest = [](double value) { return std::abs(value) <= kLargestValue; };
  constexpr std::string_view kTooLarge = "is too large; the limit is 1e45";
  for (Index i = 0; i < std::ssize(inputs); ++i) {
    requireEach(table, observations, inputs[i].column, observations.inputs.column(i), isModest, kTooLarge);
  }
  for (Index i = 0; const Index column : columns.targets())
    requireEach(table, observations, column, observations.target(i++), isModest, kTooLarge);
  if (logTarget) {
    requireEach(
        table, observations, columns.target, observations.target(), [](double y) { return y > 0; },
        "has no logarithm");
  }
  if (columns.noiseSd) {
    requireEach(table, observations, *columns.noiseSd, observations.knownVariances, isModest, kTooLarge);
    requireEach(
        table, observations, *columns.noiseSd, observations.knownVariances, [](double sd) { return sd >= 0; },
        "is not a standard deviation");
  }
}

/// Turns the file's targets and standard deviations into the model's targets and variances.
void toModelScale(Observations& observations, bool logTarget) {
  for (std::size_t i = 0; i < observations.knownVariances.size(); ++i) {
    const double deviation = observations.knownVariances[i] / (logTarget ? observations.target()[i] : 1);
    observations.knownVariances[i] = deviation * deviation;
  }
  if (!logTarget) return;
  for (double& target : observations.targets.values()) target = std::log(target);
}

std::vector<Suspect> suspectsIn(const Observations& observations, std::span<const Input> inputs,
                                const Table& table, const ColumnChoice& columns) {
  std::vector<Suspect> suspects;
  const auto examine = [&](const std::string& name, std::span<const double> values) {
    if (const auto code = suspectedMissingCode(values, extremesOf(values))) suspects.push_back({name, *code});
  };
  for (Index i = 0; const Index column : columns.targets()) {
    const std::span values = observations.target(i++);
    if (table.columns[column].type == ColumnType::number) examine(table.columns[column].name, values);
  }
  for (Index i = 0; i < std::ssize(inputs); ++i) {
    if (inputs[i].lag == 0 && inputs[i].type == ColumnType::number)
      examine(inputs[i].name, observations.inputs.column(i));
  }
  return suspects;
}

}  // namespace

double Observations::unitOf(Index index) const {
  if (index == 0 || areClasses) return 1;
  const double ratio = summarise(target(index)).deviation / summarise(target()).deviation;
  return std::isnormal(ratio) ? ratio : 1;
}

Observations Observations::subset(std::span<const Index> places) const {
  const auto selectIfAny = [&](const auto& values) {
    return values.empty() ? values : select(values, places);
  };
  return {selectRows(inputs, places), selectRows(targets, places), selectIfAny(knownVariances),
          selectIfAny(rows), areClasses};
}

void indicateClasses(Observations& observations, std::span<const double> classes, const Table& table,
                     Index column) {
  const std::span labels = observations.target();
  Matrix indicators(observations.count(), std::ssize(classes));
  for (Index row = 0; row < observations.count(); ++row) {
    const Index place = std::ranges::find(classes, labels[row]) - classes.begin();
    if (place == std::ssize(classes)) {
      throw InputError(fmt::format("{}, line {}: the model has no class {}.", table.source,
                                   table.lines[observations.rows[row]],
                                   quote(table.columns[column].format(labels[row]))));
    }
    indicators(row, place) = 1;
  }
  observations.targets = std::move(indicators);
  observations.areClasses = true;
}

void requireRowToExclude(const Table& table, Index row) {
  if (row >= 0 && row < table.rowCount()) return;
  throw InputError(fmt::format("There is no row {} to exclude: {} has {}.", row + 1, table.source,
                               countOf(table.rowCount(), "row")));
}

Observations observe(const Table& table, std::span<const Input> inputs, const ColumnChoice& columns,
                     const DataOptions& options, const std::optional<TimeAxis>& timeAxis,
                     std::vector<std::string>& notes) {
  Observations all{inputValues(table, inputs, options, timeAxis),
                   Matrix(table.rowCount(), std::ssize(columns.targets())),
                   {},
                   sequence(table.rowCount())};
  if (columns.noiseSd) all.knownVariances = removeCodes(table, *columns.noiseSd, options.missing);
  for (Index i = 0; const Index column : columns.targets())
    std::ranges::copy(removeCodes(table, column, options.missing), all.targets.column(i++).begin());

  std::vector<Index> kept = all.rows;
  const auto drop = [&](std::string_view reason, auto isDropped) {
    const auto count = static_cast<Index>(std::erase_if(kept, isDropped));
    if (count > 0) notes.push_back(fmt::format("Left out: {} {}.", countOf(count, "row"), reason));
  };
  std::vector<bool> isComplete(table.rowCount());
  for (const Index row : completeRows(all.inputs)) isComplete[row] = true;
  std::vector<bool> isExcluded(table.rowCount());
  for (const Index row : options.excludedRows) {
    requireRowToExclude(table, row);
    isExcluded[row] = true;
  }
  drop("excluded by choice", [&](Index row) { return isExcluded[row]; });
  drop("without a target", [&](Index row) {
    return std::ranges::any_of(std::views::iota(Index{0}, all.targetCount()),
                               [&](Index i) { return std::isnan(all.target(i)[row]); });
  });
  if (options.lags > 1) {
    const RowHistory history(table, timeAxis);
    drop("without a full history", [&](Index row) {
      return !history.findEarlierRow(row, options.lags - 1) &&
             !(options.padZeros && history.reachesStart(row));
    });
  }
  drop("with a missing input", [&](Index row) { return !isComplete[row]; });
  drop("without a standard deviation",
       [&](Index row) { return columns.noiseSd && std::isnan(all.knownVariances[row]); });

  Observations observations = kept.size() == all.rows.size() ? std::move(all) : all.subset(kept);
  requireValid(table, observations, inputs, columns, options.logTarget);
  noteSuspects(table, suspectsIn(observations, inputs, table, columns), notes);
  toModelScale(observations, options.logTarget);
  return observations;
}

}  // namespace gpscope
