#pragma once

#include "import/blocks.hpp"
#include "import/layout.hpp"

// A format with its own syntax is converted to tab-separated text, line for line, so that messages have the
// line numbers of the original.

namespace gpscope {

constexpr Dialect kConvertedDialect{'\t', '#'};

struct ConvertedText {
  Layout layout;
  std::string text;
};

/// Calls `visit` with each line of `blocks`, without its line ending, and its 1-based number.
void forEachLine(Blocks& blocks, const ProgressObserver& onProgress,
                 const std::function<void(std::string_view line, Index lineNumber)>& visit);

/// Appends `fields` to `text` in kConvertedDialect, without a line ending.
void appendFields(std::string& text, std::span<const std::string> fields);

}  // namespace gpscope
