#include "data/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/errors.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "data/hold_out.hpp"
#include "data/repeats.hpp"

namespace gpscope {
namespace {

void dropCopies(Dataset& dataset, const Table& table) {
  const Observations& rows = dataset.training;
  const std::vector<Index> kept = findRowsWithoutCopies(table, rows);
  const Index copyCount = rows.count() - std::ssize(kept);
  if (copyCount == 0) return;
  dataset.notes.push_back(fmt::format("Left out: {} that exactly repeated earlier ones, as duplicates.",
                                      countOf(copyCount, "row")));
  dataset.training = rows.subset(kept);
}

void setAsideConstantInputs(Dataset& dataset) {
  std::vector<Index> varying;
  std::vector<std::string> constant;
  for (Index i = 0; i < std::ssize(dataset.inputs); ++i) {
    if (summarise(dataset.training.inputs.column(i)).range() > 0) {
      varying.push_back(i);
    } else {
      constant.push_back(quote(dataset.inputs[i].name));
    }
  }
  if (constant.empty() || varying.empty()) return;
  dataset.notes.push_back(fmt::format("Set aside for being constant: {}.", listOf(constant)));
  for (Index i = 0; i < std::ssize(dataset.inputs); ++i) {
    if (!std::ranges::binary_search(varying, i))
      dataset.constantInputs.push_back({dataset.inputs[i], dataset.training.inputs(0, i)});
  }
  dataset.inputs = select(dataset.inputs, varying);
  dataset.training.inputs = selectColumns(dataset.training.inputs, varying);
  dataset.heldOut.inputs = selectColumns(dataset.heldOut.inputs, varying);
}

/// "North" and "north." are most likely one category mistyped, but "A" and "a" may well be two.
void noteLookalikes(const Column& column, std::vector<std::string>& notes) {
  std::map<std::string, std::string> spellings;
  for (const std::string& category : column.categories) {
    std::string plain = lowercase(category);
    std::erase_if(plain, [](char c) { return c == ' ' || c == '_'; });
    if (plain.ends_with('.')) plain.pop_back();
    const auto [earlier, isNew] = spellings.emplace(plain, category);
    if (isNew) continue;
    notes.push_back(fmt::format("In {}, {} and {} count as different categories.", quote(column.name),
                                quote(earlier->second), quote(category)));
  }
}

void requireCompatible(const DataOptions& options) {
  const bool hasSeveral = !options.moreTargets.empty();
  if (options.classify && hasSeveral)
    throw InputError("Classes come from one column, not from several targets.");
  if ((options.classify || hasSeveral) && (options.logTarget || !options.noiseSd.empty())) {
    throw InputError(fmt::format("A logarithm or a known noise is for one numeric target, not for {}.",
                                 hasSeveral ? "several" : "classes"));
  }
}

/// A column that nobody named is the target only for coming last.
void requireLikelyLabels(const Column& column) {
  const auto amount =
      std::ranges::find_if(column.values, [](double value) { return value > std::floor(value); });
  if (amount == column.values.end()) return;
  throw InputError(fmt::format("{} holds amounts, such as {}. Choose the column of labels as the target.",
                               quote(column.name), column.format(*amount)));
}

void findClasses(Dataset& dataset, const Table& table, const DataOptions& options) {
  const Column& column = table.columns[dataset.columns.target];
  if (options.target.empty() && !table.hasJoinedTarget) requireLikelyLabels(column);
  const std::set labels(dataset.training.target().begin(), dataset.training.target().end());
  if (labels.size() < 2 || labels.size() > kMostCategories) {
    throw InputError(fmt::format(
        "{} has {}, but there must be from 2 to {} classes. Choose the column of labels as the target.",
        quote(column.name), countOf(std::ssize(labels), "different value"), kMostCategories));
  }
  dataset.classes.assign(labels.begin(), labels.end());
  dataset.hasNumericLabels = column.type == ColumnType::number;
  dataset.targetNames.clear();
  for (const double label : labels) dataset.targetNames.push_back(column.format(label));
  indicateClasses(dataset.training, dataset.classes, table, dataset.columns.target);
  noteLookalikes(column, dataset.notes);
  constexpr Index kFewClasses = 10;
  if (std::ssize(labels) > std::max(kFewClasses, dataset.training.count() / 2)) {
    dataset.notes.push_back(fmt::format(
        "{} has fewer than two rows for each class. It may hold amounts, not labels.", quote(column.name)));
  }
}

void noteUnfittedClasses(Dataset& dataset) {
  std::vector<Index> absent = sequence(std::ssize(dataset.classes));
  std::erase_if(absent,
                [&](Index label) { return std::ranges::contains(dataset.training.target(label), 1); });
  if (absent.empty()) return;
  dataset.notes.push_back(fmt::format("Every row of {} is held out, which leaves none to learn from.",
                                      dataset.listOfClasses(absent)));
}

}  // namespace

Column Dataset::labelsOf(std::string name, std::span<const Index> places) const {
  if (hasNumericLabels) return {.name = std::move(name), .values = select(classes, places)};
  return {std::move(name), ColumnType::text, {places.begin(), places.end()}, targetNames};
}

std::string Dataset::listOfClasses(std::span<const Index> places) const {
  std::vector<std::string> names;
  for (const Index place : places) names.push_back(quote(targetNames[place]));
  return listOf(names);
}

Dataset makeDataset(const Table& table, const DataOptions& options) {
  requireCompatible(options);
  Dataset dataset;
  dataset.notes = table.notes;
  dataset.columns = assignRoles(table, options, dataset.notes);
  requireUsable(table, dataset.columns);
  dataset.inputs = dataset.chosenInputs = laggedInputs(table, dataset.columns.inputs, options);
  dataset.targetName = table.columns[dataset.columns.target].name;
  for (const Index column : dataset.columns.targets())
    dataset.targetNames.push_back(table.columns[column].name);
  dataset.logTarget = options.logTarget;
  if (options.lags > 1) dataset.timeAxis = findTimeAxis(table, options, dataset.notes);
  dataset.training =
      observe(table, dataset.inputs, dataset.columns, options, dataset.timeAxis, dataset.notes);
  if (dataset.training.count() == 0) {
    throw InputError(
        fmt::format("No row of {} can be used. {}", table.source, fmt::join(dataset.notes, " ")));
  }
  if (options.classify) findClasses(dataset, table, options);
  // In a lagged series, equal rows are a system at rest.
  if (!options.keepRepeats && options.lags == 1) dropCopies(dataset, table);
  splitHoldOut(dataset, table, options);
  noteUnfittedClasses(dataset);
  setAsideConstantInputs(dataset);
  dataset.variables = variablesOf(table, dataset.inputs);
  for (const Variable& variable : dataset.variables) noteLookalikes(variable.heading, dataset.notes);
  return dataset;
}

}  // namespace gpscope
