#include "import/converted_text.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace gpscope {

void forEachLine(Blocks& blocks, const ProgressObserver& onProgress,
                 const std::function<void(std::string_view line, Index lineNumber)>& visit) {
  Index lineNumber = 0;
  for (std::string_view text = blocks.peek(); !text.empty(); text = blocks.peek()) {
    while (!text.empty()) visit(takeLine(text), ++lineNumber);
    blocks.skipThrough(lineNumber);
    if (onProgress) onProgress(blocks.progress());
  }
}

void appendFields(std::string& text, std::span<const std::string> fields) {
  for (std::string field : fields) {
    std::ranges::replace_if(field, [](unsigned char c) { return c < ' '; }, ' ');
    text += field.contains('"') || field.contains(kConvertedDialect.commentMark) ? inQuotes(field) : field;
    text += kConvertedDialect.separator;
  }
  if (!fields.empty()) text.pop_back();
}

}  // namespace gpscope
