#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/table.hpp"

// Parses the entries of DataOptions::missing. `CODE` applies to every column. `COLUMN=CODE` applies to one,
// given by name or 1-based number. `*=CODE` is the form for every column of a code that contains `=`.

namespace gpscope {

/// Returns the codes that apply to column `columnIndex`. Ignores entries for unknown columns.
std::vector<std::string> selectCodes(const Table& table, Index columnIndex,
                                     std::span<const std::string> entries);

/// Returns the codes of each column of a file that is being read. If `precedent` is not null, the entries
/// refer to its columns.
std::vector<std::vector<std::string>> assignCodesToColumns(const Table& table,
                                                           std::span<const std::string> entries,
                                                           const Table* precedent);

/// Returns the code of each entry.
std::vector<std::string> removeColumnReferences(std::span<const std::string> entries);

/// Throws InputError if an entry refers to a column that `table` lacks.
void requireCodeColumns(const Table& table, std::span<const std::string> entries);

/// Rewrites each entry that refers to no column of `table` as a code for every column.
void escapePlainCodes(const Table& table, std::span<std::string> entries);

/// Returns the entry that applies `code` to every column.
std::string formatPlainCode(const std::string& code);

}  // namespace gpscope
