#include "import/array_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "core/errors.hpp"
#include "import/names.hpp"

namespace gpscope {
namespace {

using Loader = double (*)(const char* bytes, bool isSwapped);

template <class Number>
double load(const char* bytes, bool isSwapped) {
  std::array<char, sizeof(Number)> own{};
  std::memcpy(own.data(), bytes, own.size());
  if (isSwapped) std::ranges::reverse(own);
  return static_cast<double>(std::bit_cast<Number>(own));
}

struct ElementType {
  std::string_view code;
  Loader load;

  Index size() const { return code.back() - '0'; }
};

constexpr std::array<ElementType, 11> kElementTypes{{{"f8", load<double>},
                                                     {"f4", load<float>},
                                                     {"i8", load<std::int64_t>},
                                                     {"i4", load<std::int32_t>},
                                                     {"i2", load<std::int16_t>},
                                                     {"i1", load<std::int8_t>},
                                                     {"u8", load<std::uint64_t>},
                                                     {"u4", load<std::uint32_t>},
                                                     {"u2", load<std::uint16_t>},
                                                     {"u1", load<std::uint8_t>},
                                                     {"b1", load<std::uint8_t>}}};

const ElementType* typeOf(std::string_view code) {
  return std::ranges::find(kElementTypes, code, &ElementType::code);
}

bool needsSwapping(bool isBigEndian) { return isBigEndian != (std::endian::native == std::endian::big); }

void replaceInfiniteValues(Table& table, Index columnIndex, const ImportOptions& options) {
  Column& column = table.columns[columnIndex];
  const auto isInfinite = [](double value) { return std::isinf(value); };
  const auto first = std::ranges::find_if(column.values, isInfinite);
  if (first != column.values.end() && options.skipsBadRows != true) {
    column.fault = fmt::format(
        "{}, row {}, column {}: the value is infinite. Correct it, or leave such rows out with --bad-rows "
        "skip.",
        table.source, first - column.values.begin() + 1, columnIndex + 1);
  }
  std::replace_if(first, column.values.end(), isInfinite, kMissing);
}

}  // namespace

void finishArrayTable(Table& table, const ImportOptions& options) {
  table.lines.resize(table.columns.front().values.size());
  std::ranges::iota(table.lines, 1);
  for (Index i = 0; i < table.columnCount(); ++i) replaceInfiniteValues(table, i, options);
}

std::string ArrayReader::take(Index count) {
  std::string bytes;
  stream_.read(bytes, count);
  if (std::ssize(bytes) < count) fail("is cut short");
  return bytes;
}

double ArrayReader::takeNumber(std::string_view type, bool isBigEndian) {
  return typeOf(type)->load(take(typeOf(type)->size()).data(), needsSwapping(isBigEndian));
}

bool ArrayReader::knowsType(std::string_view type) { return typeOf(type) != kElementTypes.end(); }

void ArrayReader::setShape(Index rows, Index columns) {
  if (rows == 0 || columns == 0) fail("holds no data");
  requireRoomFor(rows, columns, table_.source);
  rows_ = rows;
  for (std::string& name : distinctNames({}, columns)) table_.columns.push_back({std::move(name)});
}

// Only the values that come touch memory, so a header that promises too much costs nothing.
Table ArrayReader::readValues(std::string_view type, bool isBigEndian, bool isByColumns) && {
  constexpr Index kPiece = 1 << 18;
  const ElementType& element = *typeOf(type);
  for (Column& column : table_.columns) column.values.reserve(rows_);
  // So many columns take turns in the file.
  const Index width = isByColumns ? 1 : table_.columnCount();
  for (const Range columns : split({0, table_.columnCount()}, width)) {
    for (const Range rows : split({0, rows_}, divideRoundingUp(kPiece, width))) {
      const std::string bytes = take(rows.size() * width * element.size());
      for (Index place = 0; place < width; ++place) {
        std::vector<double>& values = table_.columns[columns.begin + place].values;
        for (Index row = 0; row < rows.size(); ++row)
          values.push_back(
              element.load(&bytes[(row * width + place) * element.size()], needsSwapping(isBigEndian)));
      }
      if (request_.onProgress) request_.onProgress(stream_.progress());
    }
  }
  std::string surplus;
  stream_.read(surplus, 1);
  if (!surplus.empty())
    table_.notes.emplace_back(
        "The file goes on past the values that its header counts. The rest was not read.");
  finishArrayTable(table_, request_.options);
  return std::move(table_);
}

void ArrayReader::fail(std::string_view problem) const {
  throw InputError(fmt::format("{} {}.", table_.source, problem));
}

}  // namespace gpscope
