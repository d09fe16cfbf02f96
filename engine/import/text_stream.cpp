#include "import/text_stream.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <magic.h>

#include <algorithm>
#include <cerrno>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gpscope {
namespace {

/// Excludes NUL. Branch-free, so that the compiler vectorizes it.
bool isAscii(std::string_view bytes) {
  unsigned char highest = 0;
  for (const char byte : bytes) highest = std::max(highest, static_cast<unsigned char>(byte - 1));
  return highest < 0x7F;
}

std::string queryEncoding(std::string_view bytes, const std::string& name) {
  const std::unique_ptr<magic_set, void (*)(magic_t)> magic(magic_open(MAGIC_MIME_ENCODING), magic_close);
  const std::size_t byteCount = bytes.size();
  magic_load(magic.get(), "/dev/null");  // encodings need no database
  magic_setparam(magic.get(), MAGIC_PARAM_ENCODING_MAX, &byteCount);
  const char* result = magic_buffer(magic.get(), bytes.data(), byteCount);
  const std::string_view label = result != nullptr ? result : "binary";
  // libmagic labels any single byte as binary.
  if ((label == "binary" && byteCount > 1) || label.ends_with("ebcdic")) {
    throw InputError(name +
                     " is neither text, an Excel workbook, a MAT-file nor a NumPy array. If it is text, give "
                     "its --encoding.");
  }
  // libmagic has several labels for subsets of Windows-1252.
  return std::string(label.starts_with("utf-") ? label : "windows-1252");
}

std::shared_ptr<void> openConverter(const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw InputError(quote(encoding) + " is not a known encoding.");
  return {converter, iconv_close};
}

}  // namespace

bool TextStream::read(std::string& text) {
  bool hasMore = bytes_.read(undecoded_, kChunkBytes);
  if (encoding_.value_or("utf-8") == "utf-8" && isAscii(undecoded_)) {
    text += undecoded_;
    undecoded_.clear();
    return hasMore;
  }
  if (!encoding_) {
    // The chunk's only non-ASCII character may end in the next chunk.
    hasMore = bytes_.read(undecoded_, kChunkBytes);
    encoding_ = queryEncoding(undecoded_, name_);
  }
  decodeInto(text, !hasMore);
  return hasMore;
}

void TextStream::decodeInto(std::string& text, bool isLast) {
  constexpr std::size_t kMaxExpansion = 4;
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  if (!converter_) converter_ = openConverter(*encoding_);
  std::size_t inputSize = undecoded_.size();
  std::size_t outputSize = kMaxExpansion * inputSize;
  text.resize(text.size() + outputSize);
  char* input = undecoded_.data();
  char* output = text.data() + text.size() - outputSize;
  iconv(converter_.get(), &input, &inputSize, &output, &outputSize);
  const bool endsInsideCharacter = errno == EINVAL && !isLast;
  text.resize(text.size() - outputSize);
  if (inputSize > 0 && !endsInsideCharacter) {
    const std::string_view line = std::string_view(text).substr(text.find_last_of("\r\n") + 1);
    throw InputError(
        fmt::format("{} stops being {} text after {}. Give its --encoding.", name_, *encoding_, quote(line)));
  }
  undecoded_.erase(0, undecoded_.size() - inputSize);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
}

}  // namespace gpscope
