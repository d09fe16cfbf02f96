#include "import/npy_reader.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "import/array_reader.hpp"

namespace gpscope {
namespace {

/// The text after a key of the header's dictionary.
std::string_view entryOf(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  return colon == std::string_view::npos ? "" : trim(header.substr(colon + 1));
}

std::string readHeader(ArrayReader& reader) {
  constexpr double kLongest = 1 << 20;
  const bool isVersion1 = reader.take(kNpyMagic.size() + 2)[kNpyMagic.size()] == 1;
  const double length = reader.takeNumber(isVersion1 ? "u2" : "u4", /*isBigEndian=*/false);
  if (length > kLongest) reader.fail("has a damaged header");
  return reader.take(static_cast<Index>(length));
}

/// Such as (100, 3) or (100,).
void readShape(ArrayReader& reader, std::string_view entry) {
  if (!entry.starts_with('(') || !entry.contains(')')) reader.fail("has a damaged header");
  entry = entry.substr(1, entry.find(')') - 1);
  const std::size_t comma = std::min(entry.find(','), entry.size());
  const std::string_view second = trim(entry.substr(std::min(comma + 1, entry.size())));
  const Index rows = parseInteger(trim(entry.substr(0, comma))).value_or(-1);
  const Index columns = second.empty() ? 1 : parseInteger(second).value_or(-1);
  if (rows < 0 || columns < 0)
    reader.fail(fmt::format("has the shape {}, but a table has one dimension or two", quote(entry)));
  reader.setShape(rows, columns);
}

}  // namespace

Table readNpy(const Source& source, const ReadRequest& request) {
  ArrayReader reader(source, request);
  const std::string header = readHeader(reader);
  const std::string_view type = entryOf(header, "descr");  // such as '<f8'
  if (type.size() <= 4 || type[0] != type[4] || !ArrayReader::knowsType(type.substr(2, 2)))
    reader.fail(
        "holds neither floats of 32 or 64 bits, integers nor booleans. Convert it with astype(float)");
  readShape(reader, entryOf(header, "shape"));
  return std::move(reader).readValues(type.substr(2, 2), type[1] == '>',
                                      entryOf(header, "fortran_order").starts_with("True"));
}

}  // namespace gpscope
