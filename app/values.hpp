#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/index.hpp"

// The values of options. Each function throws InputError, saying what was expected.

namespace gpscope::app {

Index readInteger(const std::string& text, Index least,
                  Index most = std::numeric_limits<std::int32_t>::max());
std::uint64_t readSeed(const std::string& text);
double readPositive(const std::string& text);
double readNonNegative(const std::string& text);
/// `0.2` or `20%`.
double readShare(const std::string& text);
/// Which of the names it is.
std::size_t readChoice(const std::string& text, std::span<const std::string_view> names);
/// `A,B`. An item that holds a comma goes in double quotes.
std::vector<std::string> readNames(const std::string& text);
/// `3,10-12`, counted from 1; the result is counted from 0.
std::vector<Range> readRowRanges(const std::string& text);

}  // namespace gpscope::app
