#pragma once

#include <optional>
#include <string_view>

#include "import/records.hpp"

namespace gpscope {

/// Excel's way to name the separator: a first line such as `sep=;`.
std::optional<char> declaredSeparator(std::string_view head);

/// The separator that divides the rows at the start of a text. Ignores `dialect.separator`.
char findSeparator(std::string_view head, Dialect dialect, bool expectsDecimalCommas);

}  // namespace gpscope
