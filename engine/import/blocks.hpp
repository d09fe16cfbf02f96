#pragma once

#include "import/records.hpp"
#include "import/text_stream.hpp"

namespace gpscope {

/// Cuts a source's text into blocks of whole records, holding only a few at a time. Failures throw
/// InputError.
class Blocks {
 public:
  struct Block {
    std::string text;
    bool isLast = false;
    double progress = 0;  ///< once this block has been read
  };

  Blocks(const Source& source, const std::optional<std::string>& encoding)
      : name_(source.name()), stream_(source, encoding) {}

  /// The next lines, without moving on: some dozens at least, unless they are very long.
  std::string_view peek();
  /// Moves on to just after this line of the file.
  void skipThrough(Index line);
  std::optional<Block> next(Dialect dialect);

  const std::string& name() const { return name_; }
  double progress() const { return stream_.progress(); }
  const std::optional<std::string>& encoding() const { return stream_.encoding(); }

 private:
  bool canGrow() const { return hasMore_ && pending_.size() < 2 * kLongestLine; }
  void grow() { hasMore_ = stream_.read(pending_); }

  std::string name_;
  TextStream stream_;
  std::string pending_;
  Index linesSkipped_ = 0;
  bool hasMore_ = true;
};

}  // namespace gpscope
