#include "import/module/mat5_validator.hpp"

#include <fmt/core.h>
#include <matio.h>
#include <zlib.h>

#include <bit>
#include <cstring>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/host_memory.hpp"
#include "import/mat_reader.hpp"

namespace gpscope {
namespace {

constexpr std::size_t kTagSize = 8;

struct DataElement {
  std::uint32_t type = 0;
  std::string_view data;
};

class Mat5Validator {
 public:
  Mat5Validator(const std::string& source, bool isByteSwapped)
      : source_(source), isByteSwapped_(isByteSwapped) {}

  void validateVariables(std::string_view bytes) {
    while (!bytes.empty()) {
      const DataElement element = consumeElement(bytes);
      if (element.type == MAT_T_COMPRESSED) {
        validateMatrix(decompressMatrix(element.data), 0);
      } else {
        require(element.type == MAT_T_MATRIX, "a variable is not an array");
        validateMatrix(element.data, 0);
      }
    }
  }

 private:
  std::uint32_t loadWord(std::string_view bytes, std::size_t wordIndex = 0) const {
    std::uint32_t word = 0;
    require(bytes.size() >= (wordIndex + 1) * sizeof word, "a header is incomplete");
    std::memcpy(&word, &bytes[wordIndex * sizeof word], sizeof word);
    return isByteSwapped_ ? std::byteswap(word) : word;
  }

  /// An element of up to 4 bytes may be packed into its tag. Others, unless compressed, are padded to 8
  /// bytes.
  DataElement consumeElement(std::string_view& bytes) const {
    const std::uint32_t firstWord = loadWord(bytes);
    const bool isPacked = firstWord >> 16 != 0;
    const std::uint32_t type = firstWord & 0xFFFF;
    const std::size_t offset = isPacked ? sizeof firstWord : kTagSize;
    const std::size_t size = isPacked ? firstWord >> 16 : loadWord(bytes, 1);
    require(offset + size <= bytes.size(), "an element extends past the end of the data");
    const DataElement element{type, bytes.substr(offset, size)};
    const auto end = static_cast<Index>(offset + size);
    bytes.remove_prefix(
        std::min<std::size_t>(type == MAT_T_COMPRESSED ? end : roundUp(end, kTagSize), bytes.size()));
    return element;
  }

  /// Returns the content of the array element in `compressed`. Its tag gives the size to check and allocate.
  std::string decompressMatrix(std::string_view compressed) {
    constexpr std::size_t kMaxDeflateRatio = 1032;
    constexpr std::size_t kMinCheckedSize = 50'000'000;
    z_stream stream{};
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(compressed.data()));
    stream.avail_in = compressed.size();
    if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> streamGuard(&stream, inflateEnd);
    int status = Z_OK;
    const auto inflateBytes = [&](std::size_t maxSize) {
      std::string bytes(maxSize, '\0');
      stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
      stream.avail_out = maxSize;
      status = inflate(&stream, Z_NO_FLUSH);
      bytes.resize(maxSize - stream.avail_out);
      return bytes;
    };
    const std::string tag = inflateBytes(kTagSize);
    const std::size_t size = loadWord(tag, 1);
    require(loadWord(tag) == MAT_T_MATRIX && size <= kMaxDeflateRatio * compressed.size(),
            "a compressed variable has an invalid tag");
    decompressedSize_ += static_cast<double>(size);
    requireUnpackedSize(decompressedSize_, source_);
    if (size > kMinCheckedSize) requireHostMemory(static_cast<double>(size), "Reading " + source_);
    std::string content = inflateBytes(size + 1);
    // Some MATLAB versions end the stream without its checksum.
    const bool isUnterminated = status == Z_OK && content.size() == size;
    require(status == Z_STREAM_END || isUnterminated, "a compressed variable is corrupt");
    return content;
  }

  /// An array has elements for its flags, its dimensions and its name, and then for its content.
  void validateMatrix(std::string_view bytes, int depth) const {
    constexpr int kMaxDepth = 64;
    require(depth <= kMaxDepth, "arrays are nested too deeply");
    if (bytes.empty()) return;
    const std::uint32_t arrayClass = loadWord(consumeElement(bytes).data) & 0xFF;
    if (arrayClass == MAT_C_OPAQUE) return;
    const std::string_view dimensions = consumeElement(bytes).data;
    double elementCount = 1;
    for (std::size_t axis = 0; axis < dimensions.size() / sizeof(std::uint32_t); ++axis)
      elementCount *= loadWord(dimensions, axis);
    consumeElement(bytes);
    if (arrayClass >= MAT_C_DOUBLE && arrayClass <= MAT_C_UINT64) {
      if (elementCount > 0) validateNumericData(consumeElement(bytes), elementCount);
    } else if (arrayClass == MAT_C_STRUCT) {
      const std::uint32_t nameLength = std::max(1U, loadWord(consumeElement(bytes).data));
      const std::size_t fieldCount = consumeElement(bytes).data.size() / nameLength;
      validateChildren(bytes, elementCount * static_cast<double>(fieldCount), depth + 1);
    } else if (arrayClass == MAT_C_CELL || arrayClass == MAT_C_FUNCTION) {
      validateChildren(bytes, elementCount, depth + 1);
    }
  }

  void validateNumericData(const DataElement& element, double elementCount) const {
    const bool isNumeric = element.type <= MAT_T_UINT64;
    const std::size_t elementSize = isNumeric ? Mat_SizeOf(static_cast<matio_types>(element.type)) : 0;
    require(elementSize > 0 &&
                elementCount * static_cast<double>(elementSize) == static_cast<double>(element.data.size()),
            "the dimensions of an array do not match the size of its data");
  }

  void validateChildren(std::string_view bytes, double expectedCount, int depth) const {
    double count = 0;
    for (; !bytes.empty(); ++count) validateMatrix(consumeElement(bytes).data, depth);
    require(count >= expectedCount, "a cell array or struct has fewer elements than its dimensions say");
  }

  void require(bool condition, std::string_view reason) const {
    if (!condition) throwDamagedMatFileError(source_, reason);
  }

  const std::string& source_;
  bool isByteSwapped_;
  double decompressedSize_ = 0;
};

}  // namespace

void throwDamagedMatFileError(const std::string& source, std::string_view reason) {
  throw InputError(fmt::format("{} is a MAT-file that is damaged or truncated: {}.", source, reason));
}

void validateMat5File(const Source& source) {
  const std::string bytes = readFile(source.path());
  const bool isBigEndian = bytes.at(kMatHeaderSize - 1) == 'I';
  Mat5Validator(source.name(), isBigEndian != (std::endian::native == std::endian::big))
      .validateVariables(std::string_view(bytes).substr(kMatHeaderSize));
}

}  // namespace gpscope
