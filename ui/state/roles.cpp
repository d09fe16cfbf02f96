#include "ui/state/roles.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/column_choice.hpp"

namespace gpscope::ui {

DataOptions namedAsFarAsPossible(const DataOptions& data, const Table& table) {
  try {
    return withColumnsNamed(data, table);
  } catch (const InputError&) {
    return data;
  }
}

DataOptions withClasses(DataOptions data, bool areClasses) {
  data.classify = areClasses;
  if (!areClasses) return data;
  data.logTarget = false;
  data.noiseSd.clear();
  data.moreTargets.clear();
  return data;
}

DataOptions withMoreTargets(const DataOptions& data, const Table& table, std::vector<std::string> columns) {
  DataOptions changed = namedAsFarAsPossible(data, table);
  for (const std::string& column : columns) std::erase(changed.inputs, column);
  changed.moreTargets = std::move(columns);
  return changed;
}

DataOptions withRole(const DataOptions& data, const Table& table, const std::string& column,
                     ColumnRole role) {
  DataOptions changed = namedAsFarAsPossible(data, table);
  if (role == ColumnRole::target && column == changed.target && changed.classify) return changed;
  std::erase(changed.inputs, column);
  // Choosing one of several targets shows that one, and keeps the others.
  if (role == ColumnRole::target) std::ranges::replace(changed.moreTargets, column, changed.target);
  std::erase(changed.moreTargets, column);
  for (std::string* single : {&changed.target, &changed.noiseSd}) {
    if (*single == column) single->clear();
  }
  if (role == ColumnRole::target) {
    changed.target = column;
    changed = withClasses(std::move(changed), table.columns[table.resolve(column)].type == ColumnType::text);
  }
  if (role == ColumnRole::noise) changed.noiseSd = column;
  if (role == ColumnRole::input) changed.inputs.push_back(column);
  std::ranges::stable_sort(changed.inputs, {}, [&](const std::string& name) { return table.find(name); });
  return changed;
}

DataOptions withoutAbsentColumns(DataOptions data, const Table& table) {
  const auto isAbsent = [&](const std::string& name) {
    return !table.findAlike(name) && !parseInteger(name);
  };
  std::erase_if(data.inputs, isAbsent);
  std::erase_if(data.moreTargets, isAbsent);
  for (std::string* single : {&data.target, &data.noiseSd}) {
    if (isAbsent(*single)) single->clear();
  }
  if (data.lagOrder != kFileOrder && isAbsent(data.lagOrder)) data.lagOrder.clear();
  return data;
}

}  // namespace gpscope::ui
