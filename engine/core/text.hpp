#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/index.hpp"

namespace gpscope {

std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
/// In double quotes, with those inside doubled.
std::string inQuotes(std::string_view text);

/// The whole text as a finite number, whatever the locale.
std::optional<double> parseNumber(std::string_view text);
std::optional<Index> parseInteger(std::string_view text);

/// A size such as "512MB", "8G" or "1.5GiB". Throws InputError.
std::size_t parseBytes(std::string_view text);
std::string formatBytes(double bytes);
std::string formatDuration(double seconds);

/// "1 row", "2,284 rows".
std::string countOf(Index count, std::string_view noun);

/// "a", "a and b", "a, b and c"; a long list is cut short.
std::string listOf(std::span<const std::string> items);

/// The user's text in quotes, shortened and made printable for a message.
std::string quote(std::string_view text);

}  // namespace gpscope
