#pragma once

#include <span>
#include <string>

#include "data/table.hpp"

// Sentences for error messages, each with the option that would correct a misread table.

namespace gpscope {

/// A column with more distinct words than this holds labels rather than missing-value codes.
constexpr Index kMaxSuggestedCodeCount = 3;

/// Returns `--name=value`, quoted for a shell if necessary.
std::string formatOption(std::string_view name, std::string_view value);

std::string suggestMissingCodes(std::span<const std::string> codes);

/// For a text column that probably should be numeric. Returns an empty string if there is no evidence of
/// that, and otherwise starts with a space.
std::string suggestColumnRemedy(const Table& table, const Column& column);

/// For a workbook with several sheets, of which none was specified. Otherwise as suggestColumnRemedy().
std::string suggestSheet(const Reading& reading);

}  // namespace gpscope
