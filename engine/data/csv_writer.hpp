#pragma once

#include <span>
#include <string>
#include <string_view>

#include "data/table.hpp"

namespace gpscope {

/// A header and the rows. Numbers read back exactly, dates are ISO, and a missing value is an empty cell.
/// Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string toCsv(std::span<const Column> columns);

/// The text without that apostrophe.
std::string_view withoutFormulaGuard(std::string_view text);

}  // namespace gpscope
