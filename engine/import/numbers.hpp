#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/index.hpp"

namespace gpscope {

/// Whether `text` ends with a flag, such as the `*` that marks an estimated value.
inline bool endsWithFlag(std::string_view text) { return text.ends_with('*') || text.ends_with('#'); }

/// The whole text as a finite number, as people write them: with this decimal mark, and perhaps thousands
/// separators, a currency sign, a per cent sign, a typographic minus, Fortran's exponent or flags.
std::optional<double> parseWrittenNumber(std::string_view text, char decimalMark);

/// Appends the values of lines that hold `width` plain numbers and nothing else, for as long as such lines
/// come. Returns the length of those lines. Most large files are like that, and one pass over them is twice
/// as fast as finding the fields first.
std::size_t parsePlainLines(std::string_view text, char separator, std::optional<char> decimalMark,
                            Index width, std::vector<double>& values);

}  // namespace gpscope
