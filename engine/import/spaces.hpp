#pragma once

#include <string>
#include <string_view>

// No-break and thin spaces, which are displayed like U+0020, and zero-width characters.

namespace gpscope {

bool containsSpecialSpace(std::string_view text);

/// Replaces each visible special space with U+0020, removes the zero-width ones, and trims the result.
std::string normalizeSpaces(std::string_view text);

}  // namespace gpscope
