#include "fuzz.hpp"
#include "import/npy_reader.hpp"

void fuzz(std::string_view bytes) {
  const gpscope::Table table = gpscope::readNpy(gpscope::Source("fuzz", bytes), {});
  for (const gpscope::Column& column : table.columns) require(column.values.size() == table.lines.size());
}
