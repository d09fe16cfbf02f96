#pragma once

#include "data/data_options.hpp"
#include "data/missing_codes.hpp"

namespace gpscope {

enum class ColumnRole { unused, input, target, noise };
constexpr std::array<std::string_view, 4> kRoleNames{"unused", "input", "target", "noise"};
inline std::string_view nameOf(ColumnRole role) { return kRoleNames.at(static_cast<std::size_t>(role)); }

struct ColumnFindings {
  ColumnRole role = ColumnRole::unused;
  Index missing = 0;
  double minimum = kMissing;
  double maximum = kMissing;
  /// The rows that are lost by using this column, and would otherwise be complete.
  Index cost = 0;
  std::optional<Extreme> suspectedCode{};
  Index suspectedCost = 0;  ///< the same, for taking that code as missing in this column
};

/// What a table holds, and what would become of it under some options.
struct Inspection {
  std::vector<ColumnFindings> columns;
  Index completeRows = 0;
  std::string problem;  ///< why the chosen columns cannot be used, if they cannot
  std::vector<std::string> notes;
};

Inspection inspect(const Table& table, const DataOptions& options);

/// Its range, or its first categories.
std::string describeValues(const Column& column, const ColumnFindings& findings);

/// Whether the user should look before it is used: it has a problem, a suspected code or a choice of sheets.
bool needsAttention(const Table& table, const Inspection& inspection);

}  // namespace gpscope
