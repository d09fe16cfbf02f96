#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "core/errors.hpp"

/// Each target defines this. It may throw InputError, and nothing else.
void fuzz(std::string_view bytes);

inline void require(bool condition) {
  if (!condition) std::abort();
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" [[gnu::used]] inline int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const gpscope::InputError& error) {
    require(*error.what() != '\0');
  }
  return 0;
}
