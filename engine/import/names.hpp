#pragma once

#include <string>
#include <vector>

#include "import/head.hpp"

namespace gpscope {

bool looksLikeUnit(std::string_view text);
bool areMostlyUnits(std::span<const std::string> fields);
/// Whether most of the non-empty `fields` are units, and one of those is not also a common variable name like
/// `t`.
bool areDistinctiveUnits(std::span<const std::string> fields);

/// Assigns each word of `unitsLine` to the word of `namesLine` above it. Returns one unit per name, or none
/// if the assignment is ambiguous.
std::vector<std::string> alignUnits(std::string_view unitsLine, std::string_view namesLine);

/// Without the brackets around it.
std::string bareUnit(std::string_view text);

/// Between spaces, `Time (s)` is two fields but one name.
void joinUnitsToNames(Record& record);

/// `count` different names, each on one line. A repeat gets a number, and an absent one is `column3`.
std::vector<std::string> distinctNames(std::vector<std::string> names, Index count);

}  // namespace gpscope
