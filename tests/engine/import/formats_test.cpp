#include <fmt/core.h>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "data/inspection.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"

// tests/fixtures/make_binary_tables.py has what the workbooks and the arrays hold.

namespace gpscope::test {
namespace {

Table fixture(const std::string& name, const ImportOptions& options = {}) {
  return readTable("tests/fixtures/" + name, {options});
}

std::string npyOf(std::string_view type, std::string_view shape, std::size_t bytes) {
  const std::string header =
      fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}\n", type, shape);
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
         std::string(bytes, '\0');
}

std::string cellOf(const Table& table, Index column, Index row) {
  return table.columns.at(column).format(table.columns[column].values.at(row));
}

/// A letter for each column: its type, in capitals if it is used.
std::string shapeOf(const Table& table) {
  const Inspection inspection = inspect(table, {});
  std::string shape;
  for (Index i = 0; i < table.columnCount(); ++i) {
    shape +=
        (inspection.columns[i].role == ColumnRole::unused ? "ndcx"
                                                          : "NDCX")[static_cast<int>(table.columns[i].type)];
  }
  return shape + inspection.problem;
}

struct KnownFile {
  std::string name;
  Index rows;
  std::string shape;
  std::string firstCell;
  std::string ownText;  ///< three rows of our own, laid out in the same way
};

std::vector<KnownFile> knownFiles() {
  return {
      {"co2_weekly_statsmodels.csv", 2284, "DN", "1958-03-29",
       "date,co2\n19580329,300.5\n19580405,\n19580412,301\n"},
      {"co2_mm_mlo.csv", 750, "NNNNNNNN", "1958",
       "# A note, with commas\r\n#\r\na,b,c "
       "d,e,f,g,h\r\n1958,1,2.5,3,4,-1,-9.99,-0.99\r\n1958,5,3.5,4,5,6,7,8\r\n1959,3,4,5,6,7,8,9\r\n"},
      {"mcycle.csv", 133, "nNN", "1", "Index,t,a\r\n1,0.5,0\r\n2,0.7,-1.5\r\n3,0.7,2\r\n"},
      {"airline-passengers.csv", 144, "DN", "1949-01-01",
       "\"Month\",\"Sold\"\r\n\"1949-01\",10\r\n\"1949-02\",12\r\n\"1949-03\",11"},
      {"SN_y_tot_V2.0.csv", 321, "NNNNN", "1700.5",
       "1700.5;   1.5; -1.0;    -1;1\n1701.5;  22.5;  0.5;   365;1\n1702.5; 100.0;  1.5;  1200;0\n"},
      {"AirQualityUCI.csv", 9357, "DcNNNNNNNNNNNNN", "2004-03-10T18:00:00",
       "Date;Time;a;b;c;d;e;f;g;h;i;j;k;l;m;;\r\n10/03/2004;18.00.00;1,5;2;3;4;5;6;7;8;9;10;11;12;0,5;;\r\n"
       "10/03/2004;19.00.00;-200,0;-200;3;4;5;6;7;8;9;10;11;12;0,25;;\r\n13/03/"
       "2004;00.00.00;2;2;3;4;5;6;7;8;9;10;11;12;0,75;;\r\n"
       ";;;;;;;;;;;;;;;;\r\n;;;;;;;;;;;;;;;;\r\n"},
      {"meuse.txt", 155, "NNNNNNNNNNNNxN", "181072",
       "\"x\",\"y\",\"c\",\"d\",\"e\",\"f\",\"g\",\"h\",\"i\",\"j\",\"k\",\"l\",\"use\",\"m.n\"\n181072,1,2,"
       "3,4,5,6,7,8,\"1\",\"1\",\"0\",\"Aa\",9\n"
       "5,1,2,3,4,5,6,7,,\"2\",\"1\",\"1\",,8\n6,1,2,3,4,5,6,7,8,\"1\",\"3\",\"0\",\"B\",7\n"},
      {"yacht_hydrodynamics.data", 308, "NNNNNNN", "-2.3",
       "-2.3 0.125 1 2 3 4  5.5\n0.0  0.150 1 2 3 4 6.5 \n-5.0 0.175 1 2 3 4 7.5\n\n"},
      {"ENB2012_data.xlsx", 768, "NNNNNNNNNN", "0.98", ""},
      {"Concrete_Data.xls", 1030, "NNNNNNNNN", "540", ""}};
}

}  // namespace

TEST_CASE("A NumPy array is read in either order and either endianness") {
  const Table table = fixture(GENERATE("rows.npy", "columns.npy", "rows.npy.gz"));
  REQUIRE(table.columnCount() == 2);
  CHECK(table.columns[0].values == Values{1, 3, 5});
  CHECK(table.columns[1].values == Values{-2, 400, 6});
}

TEST_CASE("An array that is no table is refused with the reason") {
  CHECK(parseTable(npyOf("'<f4'", "(3,)", 12)).columns.at(0).values == Values(3));
  CHECK_THROWS_WITH(parseTable(npyOf("'<f8'", "(2, 2, 2)", 64)), mentions("one dimension or two"));
  CHECK_THROWS_WITH(parseTable(npyOf("'<f8'", "(3, 2)", 40)), mentions("cut short"));
  CHECK_THROWS_WITH(parseTable(npyOf("'<f8'", "(9999999999, 2)", 40)), mentions("limit"));
  CHECK_THROWS_WITH(parseTable(npyOf(GENERATE("'|O'", "'<c16'", "[('a', '<f8')]"), "(1,)", 16)),
                    mentions("astype(float)"));
}

TEST_CASE("Small files shaped like the published ones are read rightly") {
  for (const KnownFile& file : knownFiles()) {
    if (file.ownText.empty()) continue;
    CAPTURE(file.name);
    const Table table = parseTable(file.ownText);
    CHECK(table.rowCount() == 3);
    CHECK(shapeOf(table) == file.shape);
    CHECK(cellOf(table, 0, 0) == file.firstCell);
  }
}

TEST_CASE("The published files are read rightly", "[.published]") {
  for (const KnownFile& file : knownFiles()) {
    CAPTURE(file.name);
    const Table table = readTable(publishedFile(file.name));
    CHECK(table.rowCount() == file.rows);
    CHECK(shapeOf(table) == file.shape);
    CHECK(cellOf(table, 0, 0) == file.firstCell);
  }
  const auto findings = [](const char* name, Index column) {
    return inspect(readTable(publishedFile(name)), {}).columns.at(column);
  };
  CHECK(findings("co2_weekly_statsmodels.csv", 1).missing == 59);
  CHECK(findings("SN_y_tot_V2.0.csv", 3).suspectedCode.value().value == -1);
  CHECK(findings("AirQualityUCI.csv", 2).suspectedCode.value().value == -200);
  CHECK(findings("meuse.txt", 8).missing + findings("meuse.txt", 12).missing == 3);
  CHECK_THAT(readTable(publishedFile("co2_mm_mlo.csv")).notes.at(0), mentions("7 names for 8 columns"));
}

}  // namespace gpscope::test
