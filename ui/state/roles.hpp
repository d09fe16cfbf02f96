#pragma once

#include "data/inspection.hpp"

namespace gpscope::ui {

/// With every chosen column written out by name, unless the defaults cannot be used.
DataOptions namedAsFarAsPossible(const DataOptions& data, const Table& table);

/// Gives a column a role, and takes it from any other that it had. No column, with the role of noise, means
/// none.
DataOptions withRole(const DataOptions& data, const Table& table, const std::string& column, ColumnRole role);

/// Back to the default for whatever names a column that the table lacks.
DataOptions withoutAbsentColumns(DataOptions data, const Table& table);

/// With classes, the options that need a numeric target go.
DataOptions withClasses(DataOptions data, bool areClasses);
/// Those columns cease to be inputs.
DataOptions withMoreTargets(const DataOptions& data, const Table& table, std::vector<std::string> columns);

}  // namespace gpscope::ui
