#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/data_options.hpp"
#include "data/table.hpp"

namespace gpscope {

/// Which columns of a table play which role.
struct ColumnChoice {
  std::vector<Index> inputs;
  Index target = 0;
  std::optional<Index> noiseSd;
  std::vector<Index> moreTargets;
  bool areClasses = false;

  /// The first, and then the others.
  std::vector<Index> targets() const;
};

/// Appends the column of `targets` that the options would make its target. Throws InputError.
void joinTarget(Table& table, const Table& targets, const DataOptions& options);

/// Fills in the defaults, and notes what they pass over. Throws InputError.
ColumnChoice assignRoles(const Table& table, const DataOptions& options, std::vector<std::string>& notes);

/// The options, with every chosen column written out by name.
DataOptions withColumnsNamed(DataOptions options, const Table& table);

/// Throws InputError, with the line and column, unless every cell is of the column's type or missing.
void requireUsable(const Table& table, Index column);
/// The same for each chosen column, and that only inputs and classes are text.
void requireUsable(const Table& table, const ColumnChoice& choice);

}  // namespace gpscope
