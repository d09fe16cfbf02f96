#pragma once

#include <optional>

#include "import/source.hpp"

namespace gpscope {

/// A source's text as UTF-8, in chunks. libmagic names the encoding, unless it is given, and iconv converts
/// it. Every failure throws InputError.
class TextStream {
 public:
  static constexpr std::size_t kChunkBytes = 1 << 19;

  TextStream(const Source& source, std::optional<std::string> encoding)
      : name_(source.name()), bytes_(source), encoding_(std::move(encoding)) {}

  /// Appends the next chunk. Returns false if that was the last.
  bool read(std::string& text);
  double progress() const { return bytes_.progress(); }
  /// Absent while all input has been ASCII.
  const std::optional<std::string>& encoding() const { return encoding_; }

 private:
  void decodeInto(std::string& text, bool isLast);

  std::string name_;
  ByteStream bytes_;
  std::optional<std::string> encoding_;
  std::shared_ptr<void> converter_;
  std::string undecoded_;
};

}  // namespace gpscope
