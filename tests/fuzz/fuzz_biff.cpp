#include "fuzz.hpp"
#include "import/workbook.hpp"

// The input is the record stream of an .xls file, without the compound file that libgsf opens.
void fuzz(std::string_view bytes) {
  using namespace gpscope;
  const std::unique_ptr<Workbook> workbook = openXls(std::string(bytes), "fuzz", {});
  const Table table = readSheet(*workbook, "fuzz", {});
  require(!table.columns.empty() && std::ranges::is_sorted(table.lines));
  for (const Column& column : table.columns) require(column.values.size() == table.lines.size());
}
