#include "data/column_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/column_codes.hpp"
#include "data/remedies.hpp"
#include "data/uncertainty_columns.hpp"

namespace gpscope {
namespace {

bool holdsValues(const Column& column) {
  return column.type != ColumnType::text && (!column.isEmpty() || !column.fault.empty());
}

/// pandas and R write the rows' numbers without a name, and keep them through sorting and filtering.
bool isIndex(const Table& table, Index index) {
  const Column& column = table.columns[index];
  if (index > 0 || !table.hasHeader || column.type != ColumnType::number ||
      (column.name != "column1" && column.name != "Unnamed: 0"))
    return false;
  std::vector<double> numbers = column.values;
  if (!std::ranges::all_of(numbers, [](double value) { return value >= 0 && value == std::floor(value); }))
    return false;
  std::ranges::sort(numbers);
  return std::ranges::adjacent_find(numbers) == numbers.end();
}

/// Returns the remedy for the first text column that probably should be numeric, or an empty string.
std::string suggestTableRemedy(const Table& table) {
  for (const Column& column : table.columns) {
    if (std::string remedy = suggestColumnRemedy(table, column); !remedy.empty()) return remedy;
  }
  return {};
}

/// Appends the columns that hold the uncertainty of a target to `taken`, so that they are not default inputs.
void excludeUncertainties(const Table& table, const ColumnChoice& choice, std::vector<Index>& taken,
                          std::vector<std::string>& notes) {
  const std::vector<Index> targets = choice.targets();
  Index candidateCount = std::ranges::count_if(table.columns, holdsValues) - std::ssize(taken);
  for (Index i = 0; i < table.columnCount() && candidateCount > 1; ++i) {
    const std::optional<Index> measured = findMeasuredColumn(table, i);
    if (!measured || !std::ranges::contains(targets, *measured) || std::ranges::contains(taken, i)) continue;
    taken.push_back(i);
    --candidateCount;
    const std::string& name = table.columns[i].name;
    notes.push_back(
        fmt::format("{} is taken for the uncertainty of {}, so it is not an input. To use it as the known "
                    "noise, give {}.",
                    quote(name), quote(table.columns[*measured].name), formatOption("noise-sd", name)));
  }
}

std::vector<Index> defaultInputs(const Table& table, std::span<const Index> taken,
                                 std::vector<std::string>& notes) {
  std::vector<Index> inputs;
  std::vector<std::string> skipped;
  for (Index i = 0; i < table.columnCount(); ++i) {
    if (std::ranges::contains(taken, i) || table.columns[i].isJoined) continue;
    if (holdsValues(table.columns[i])) {
      inputs.push_back(i);
    } else {
      skipped.push_back(quote(table.columns[i].name));
    }
  }
  if (!skipped.empty())
    notes.push_back(
        fmt::format("Left out for holding no numbers: {}.{}", listOf(skipped), suggestTableRemedy(table)));
  const auto counter = std::ranges::find_if(
      inputs, [&](Index i) { return table.columns[i].isRowCounter() || isIndex(table, i); });
  if (counter != inputs.end() && inputs.size() > 1) {
    notes.push_back(
        fmt::format("{} only counts the rows, so it is not an input.", quote(table.columns[*counter].name)));
    inputs.erase(counter);
  }
  if (inputs.empty()) {
    std::string remedy = suggestTableRemedy(table);
    if (remedy.empty() && !skipped.empty()) {
      remedy = fmt::format(" These hold no numbers: {}. Choose one with --x to use its text as categories.",
                           listOf(skipped));
    }
    throw InputError(fmt::format("{} has no numeric column to use as an input beside the target.{}",
                                 table.source, remedy));
  }
  return inputs;
}

void requireDistinct(const Table& table, std::span<const Index> columns) {
  std::set<Index> seen;
  for (const Index column : columns) {
    if (seen.insert(column).second) continue;
    throw InputError(fmt::format("The column {} is chosen twice.", quote(table.columns[column].name)));
  }
}

void requireNumbers(const Table& table, Index index, std::string_view remedy = {}) {
  const Column& column = table.columns[index];
  if (column.type == ColumnType::text) {
    const std::string columnRemedy = suggestColumnRemedy(table, column);
    throw InputError(fmt::format("In {}, {} holds text, such as {}, where numbers are needed.{}",
                                 table.source, quote(column.name), quote(column.format(0)),
                                 columnRemedy.empty() ? remedy : columnRemedy));
  }
  requireUsable(table, index);
}

/// Whether column `index` is the uncertainty of a column that can be the target and still leave an input.
bool isUncertaintyOfCandidate(const Table& table, Index index, std::span<const Index> taken,
                              bool needsInput) {
  const std::optional<Index> measured = findMeasuredColumn(table, index);
  return measured && !std::ranges::contains(taken, *measured) &&
         (!needsInput || std::ranges::count_if(table.columns, holdsValues) > 2);
}

Index targetIn(const Table& table, const DataOptions& options, std::span<const Index> taken,
               bool needsInput) {
  if (!options.target.empty()) return table.resolve(options.target);
  const Index last = table.columnCount() - 1;
  for (Index i = last; i >= 0; --i) {
    const Column& column = table.columns[i];
    const bool suits = column.type == ColumnType::text
                           ? options.classify && i == last
                           : column.type == ColumnType::number && holdsValues(column);
    if (suits && !std::ranges::contains(taken, i) && !isUncertaintyOfCandidate(table, i, taken, needsInput))
      return i;
  }
  throw InputError(fmt::format("{} has no numeric column to use as the target.{}", table.source,
                               suggestTableRemedy(table)));
}

ColumnChoice chooseColumns(const Table& table, const DataOptions& options, std::vector<std::string>& notes) {
  requireCodeColumns(table, options.missing);
  ColumnChoice choice;
  for (const std::string& input : options.inputs) choice.inputs.push_back(table.resolve(input));
  std::vector<Index> taken = choice.inputs;
  if (!options.noiseSd.empty()) taken.push_back(choice.noiseSd.emplace(table.resolve(options.noiseSd)));
  for (const std::string& name : options.moreTargets)
    taken.push_back(choice.moreTargets.emplace_back(table.resolve(name)));
  choice.areClasses = options.classify;
  choice.target = targetIn(table, options, taken, choice.inputs.empty());
  taken.push_back(choice.target);
  requireDistinct(table, taken);
  if (!choice.inputs.empty()) return choice;
  excludeUncertainties(table, choice, taken, notes);
  choice.inputs = defaultInputs(table, taken, notes);
  return choice;
}

/// Calls `action`. If that fails, the table may be a cover page, so the error also lists the workbook's
/// sheets.
template <class Action>
auto callWithSheetHint(const Table& table, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(error.what() + suggestSheet(table.reading));
  }
}

}  // namespace

std::vector<Index> ColumnChoice::targets() const {
  std::vector<Index> all = moreTargets;
  all.insert(all.begin(), target);
  return all;
}

void joinTarget(Table& table, const Table& targets, const DataOptions& options) {
  if (!options.moreTargets.empty()) throw InputError("A file of targets gives one target.");
  if (targets.rowCount() != table.rowCount()) {
    throw InputError(fmt::format("{} has {}, but {} has {}. Each row needs its target.", table.source,
                                 countOf(table.rowCount(), "row"), targets.source,
                                 countOf(targets.rowCount(), "row")));
  }
  const bool isPlain = options.target.empty() && targets.columnCount() == 1;
  Column target = targets.columns[isPlain ? 0 : targetIn(targets, options, {}, false)];
  target.name = table.unusedName(targets.hasHeader ? target.name : "target");
  table.columns.push_back(std::move(target));
  table.hasJoinedTarget = true;
}

ColumnChoice assignRoles(const Table& table, const DataOptions& options, std::vector<std::string>& notes) {
  return callWithSheetHint(table, [&] { return chooseColumns(table, options, notes); });
}

void requireUsable(const Table& table, const ColumnChoice& choice) {
  callWithSheetHint(table, [&] {
    choice.areClasses ? requireUsable(table, choice.target)
                      : requireNumbers(table, choice.target, " If those are classes, use --classify.");
    for (const Index column : choice.moreTargets) requireNumbers(table, column);
    if (choice.noiseSd) requireNumbers(table, *choice.noiseSd);
    for (const Index column : choice.inputs) requireUsable(table, column);
  });
}

DataOptions withColumnsNamed(DataOptions options, const Table& table) {
  std::vector<std::string> notes;
  const ColumnChoice choice = assignRoles(table, options, notes);
  options.inputs.clear();
  for (const Index input : choice.inputs) options.inputs.push_back(table.columns[input].name);
  options.target = table.columns[choice.target].name;
  for (std::size_t i = 0; i < choice.moreTargets.size(); ++i)
    options.moreTargets[i] = table.columns[choice.moreTargets[i]].name;
  if (choice.noiseSd) options.noiseSd = table.columns[*choice.noiseSd].name;
  return options;
}

void requireUsable(const Table& table, Index column) {
  if (const std::string& fault = table.columns[column].fault; !fault.empty()) throw InputError(fault);
}

}  // namespace gpscope
