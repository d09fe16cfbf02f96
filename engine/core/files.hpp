#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gpscope {

constexpr std::size_t kLargestFileBytes = 4'000'000'000;

/// As a path, this stands for standard input or standard output.
constexpr std::string_view kStandardStream = "-";

/// Why the last system call failed.
std::string systemReason();

/// Returns false if the system refuses.
bool writeAll(int descriptor, std::string_view bytes);

/// Reads `path`, or standard input for kStandardStream. Throws InputError, with the system's reason, if the
/// file cannot be read or is over the limit.
std::string readFile(const std::string& path);

}  // namespace gpscope
