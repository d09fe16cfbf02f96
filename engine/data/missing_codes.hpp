#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/table.hpp"

namespace gpscope {

/// The column's values, with NaN for those that equal one of the codes. A code may have a decimal comma.
std::vector<double> removeCodes(const Column& column, std::span<const std::string> codes);
/// The same for column `index`, with the codes among `entries` that apply to it; see column_codes.hpp.
std::vector<double> removeCodes(const Table& table, Index index, std::span<const std::string> entries);

/// The least or the greatest of some values.
struct Extreme {
  double value = kMissing;
  Index count = 0;
  double next = kMissing;  ///< the nearest other value
};

struct Extremes {
  Extreme least;
  Extreme greatest;
  Index count = 0;  ///< of the values that are not missing
};

Extremes extremesOf(std::span<const double> values);

/// An extreme that looks more like a marker for "missing" than like a measurement.
std::optional<Extreme> suspectedMissingCode(std::span<const double> values, const Extremes& extremes);

struct Suspect {
  std::string column;
  Extreme code;
};

/// Returns the entries of DataOptions::missing that make `code` missing in `columns`: the plain code, unless
/// it is a plausible value of another column of `table`.
std::vector<std::string> suggestCodeEntries(const Table& table, double code,
                                            std::span<const std::string> columns);

/// A sentence for each code, with its columns and the option to use.
void noteSuspects(const Table& table, std::span<const Suspect> suspects, std::vector<std::string>& notes);

}  // namespace gpscope
