#include "import/biff_reader.hpp"

#include <fmt/core.h>

#include <ranges>

#include "core/errors.hpp"

namespace gpscope {
namespace {

constexpr std::size_t kRecordHeaderSize = 4;

std::uint64_t decodeLittleEndian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : std::views::reverse(bytes)) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

BiffRecord peekRecordType(std::string_view stream) {
  return static_cast<BiffRecord>(decodeLittleEndian(stream.substr(0, 2)));
}

}  // namespace

BiffRecord BiffReader::readRecordHeader() {
  if (stream_.size() < kRecordHeaderSize) fail("the records end without an EOF record");
  const BiffRecord type = peekRecordType(stream_);
  const std::size_t size = decodeLittleEndian(stream_.substr(2, 2));
  if (stream_.size() < kRecordHeaderSize + size) fail("the last record is truncated");
  record_ = stream_.substr(kRecordHeaderSize, size);
  stream_.remove_prefix(kRecordHeaderSize + size);
  return type;
}

bool BiffReader::hasData() {
  while (record_.empty() && peekRecordType(stream_) == BiffRecord::continuation) readRecordHeader();
  return !record_.empty();
}

std::string_view BiffReader::readChunk(std::size_t maxByteCount) {
  if (!hasData()) fail("a record is shorter than its fields");
  const std::string_view chunk = record_.substr(0, maxByteCount);
  record_.remove_prefix(chunk.size());
  return chunk;
}

std::string BiffReader::readBytes(std::size_t byteCount) {
  std::string bytes;
  while (bytes.size() < byteCount) bytes += readChunk(byteCount - bytes.size());
  return bytes;
}

std::uint64_t BiffReader::readLittleEndian(std::size_t byteCount) {
  return decodeLittleEndian(readBytes(byteCount));
}

std::string BiffReader::readUnicodeString(std::size_t characterCount) {
  constexpr unsigned kTwoByteFlag = 1;
  constexpr unsigned kPhoneticFlag = 4;
  constexpr unsigned kRichTextFlag = 8;
  constexpr std::size_t kFormatRunSize = 4;
  if (characterCount == 0 && !hasData()) return {};  // some writers omit the flags of an empty string
  unsigned flags = readUint8();
  std::size_t trailerSize = (flags & kRichTextFlag) != 0 ? kFormatRunSize * readUint16() : 0;
  if ((flags & kPhoneticFlag) != 0) trailerSize += readUint32();

  std::string utf16;
  while (utf16.size() < 2 * characterCount) {
    // Characters resume in a CONTINUE record after new flags, so their width can change.
    if (record_.empty()) {
      flags = readUint8();
    } else if ((flags & kTwoByteFlag) != 0) {
      utf16 += readChunk(2 * characterCount - utf16.size());
      if (utf16.size() % 2 != 0) fail("a record ends within a character");
    } else {
      for (const char latin1 : readChunk(characterCount - utf16.size() / 2)) utf16 += {latin1, '\0'};
    }
  }
  readBytes(trailerSize);
  return utf16;
}

void BiffReader::fail(std::string_view reason) const {
  throw InputError(fmt::format("{} is damaged: {}.", source_, reason));
}

}  // namespace gpscope
