#include "import/idx_reader.hpp"

#include "import/array_reader.hpp"

namespace gpscope {
namespace {

/// As NumPy calls it; empty for a byte that names none.
std::string_view typeOf(char code) {
  constexpr std::array<std::string_view, 7> kFromEight{"u1", "i1", "", "i2", "i4", "f4", "f8"};
  return code >= 8 && code < 15 ? kFromEight.at(code - 8) : "";
}

}  // namespace

bool isIdx(std::string_view start) {
  return start.size() >= 4 && start[0] == 0 && start[1] == 0 && !typeOf(start[2]).empty() && start[3] >= 1 &&
         start[3] <= 8;
}

Table readIdx(const Source& source, const ReadRequest& request) {
  ArrayReader reader(source, request);
  const std::string start = reader.take(4);
  const auto extent = [&] { return reader.takeNumber("u4", /*isBigEndian=*/true); };
  const double rows = extent();
  double columns = 1;
  for (int dimension = 1; dimension < start[3]; ++dimension)
    columns = std::min<double>(columns * extent(), kMostCells + 1);
  reader.setShape(static_cast<Index>(rows), static_cast<Index>(columns));
  Table table = std::move(reader).readValues(typeOf(start[2]), /*isBigEndian=*/true, /*isByColumns=*/false);
  if (typeOf(start[2]) != "u1" || columns == 1) return table;
  for (Column& column : table.columns) {
    for (double& pixel : column.values) pixel /= 255;
  }
  table.notes.emplace_back("The pixels were divided by 255.");
  return table;
}

}  // namespace gpscope
