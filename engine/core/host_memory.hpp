#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace gpscope {

constexpr std::size_t kHugePage = 2 << 20;

std::size_t totalHostMemory();

/// What this process could still take without swapping or passing a limit of its own or of its control group.
/// `promised` is what it has allocated but not yet touched.
std::size_t availableHostMemory(std::size_t promised = 0);

/// How much of an allocation, which starts on a page, the system has yet to supply and counts as available.
std::size_t untouchedBytes(void* data, std::size_t bytes);

/// Throws ComputeError, naming `what` and both sizes, unless `bytes` are available.
void requireHostMemory(double bytes, std::string_view what);

/// Asks for huge pages, which spare most of the faults when the memory is first touched.
void preferHugePages(void* data, std::size_t bytes);

template <class Value, class Allocator>
void reserveLarge(std::vector<Value, Allocator>& values, std::size_t count) {
  values.reserve(count);
  preferHugePages(values.data(), count * sizeof(Value));
}

}  // namespace gpscope
