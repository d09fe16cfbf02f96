#include "import/blocks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gpscope {
namespace {

/// Without quotes or comments, every line is a record.
std::size_t lengthOfWholeLines(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);  // its line feed may be still to come
  return text.find_last_of("\r\n") + 1;
}

std::size_t lengthOfWholeRecords(std::string_view text, Dialect dialect) {
  text = text.substr(0, lengthOfWholeLines(text));
  if (!text.contains('"')) return text.size();
  RecordReader reader(text, dialect);
  while (reader.next()) {
    // The last quote of all may have its partner beyond the text.
    if (reader.hasStrayQuote() && !reader.rest().contains('"')) return reader.text().data() - text.data();
  }
  return text.size();
}

}  // namespace

std::string_view Blocks::peek() {
  constexpr Index kEnoughLines = 50;
  while (canGrow() &&
         std::ranges::count_if(pending_, [](char c) { return c == '\n' || c == '\r'; }) < kEnoughLines)
    grow();
  if (std::min(pending_.find_first_of("\r\n"), pending_.size()) > kLongestLine) {
    throw InputError(fmt::format("{}, line {}: it is over the limit of {}.", name_, linesSkipped_ + 1,
                                 formatBytes(kLongestLine)));
  }
  return std::string_view(pending_).substr(0, hasMore_ ? lengthOfWholeLines(pending_) : pending_.size());
}

void Blocks::skipThrough(Index line) {
  while (linesSkipped_ < line) {
    const std::string_view text = peek();
    if (text.empty()) return;
    RecordReader reader(text, {});
    reader.skipLines(line - linesSkipped_);
    linesSkipped_ += reader.nextLine() - 1;
    pending_.erase(0, text.size() - reader.rest().size());
  }
}

std::optional<Blocks::Block> Blocks::next(Dialect dialect) {
  // Held back, so that the last block has the whole of any footer.
  constexpr std::size_t kTail = 16'384;
  std::size_t length = 0;
  while (length == 0 && canGrow()) {
    grow();
    if (pending_.size() > kTail)
      length = lengthOfWholeRecords(std::string_view(pending_).substr(0, pending_.size() - kTail), dialect);
  }
  if (pending_.empty()) return std::nullopt;
  if (!hasMore_) return Block{std::exchange(pending_, {}), true, 1};
  // Where no record ends in time, the reader of the block says what is wrong.
  if (length == 0) length = lengthOfWholeLines(pending_);
  if (length == 0) length = pending_.size();
  Block block{std::exchange(pending_, pending_.substr(length)), false, stream_.progress()};
  block.text.resize(length);
  return block;
}

}  // namespace gpscope
