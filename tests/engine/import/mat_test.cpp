#include <zlib.h>

#include <cmath>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "data/column_choice.hpp"
#include "data/dataset.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"

// tests/fixtures/make_binary_tables.py defines the content of the MAT-files.

namespace gpscope::test {
namespace {

using MatNames = std::vector<std::string>;

Table readMatFixture(const std::string& name, const std::optional<std::string>& variables = std::nullopt) {
  return readTable("tests/fixtures/" + name, {{.sheet = variables}});
}

MatNames getMatColumnNames(const Table& table) {
  MatNames names;
  for (const Column& column : table.columns) names.push_back(column.name);
  return names;
}

void checkRegressionValues(const Table& table) {
  REQUIRE(table.columnCount() == 3);
  CHECK(table.lines == std::vector<Index>{1, 2, 3});
  CHECK(table.columns[0].values == Values{1, 3, 5});
  CHECK(table.columns[1].values == Values{-2, 400, 6.5});
  CHECK(table.columns[2].values[0] == 0.5);
  CHECK(std::isnan(table.columns[2].values[1]));
  CHECK(table.columns[2].values[2] == 1.0 / 3);
}

/// Returns regression5.mat with other dimensions in the header of its 3x2 matrix.
std::string replaceMatrixDimensions(std::int32_t rowCount, std::int32_t columnCount) {
  const auto encode = [](std::array<std::int32_t, 2> dimensions) {
    return std::string(reinterpret_cast<const char*>(dimensions.data()), sizeof dimensions);
  };
  std::string bytes = readFile("tests/fixtures/regression5.mat");
  return bytes.replace(bytes.find(encode({3, 2})), 8, encode({rowCount, columnCount}));
}

}  // namespace

TEST_CASE("Variables of equal row count become named columns, with vectors last", "[mat]") {
  const std::string path = GENERATE("regression5.mat", "regression7.mat", "regression73.mat");
  const Table table =
      GENERATE(true, false) ? readMatFixture(path) : parseTable(readFile("tests/fixtures/" + path));
  CAPTURE(path, table.source);
  checkRegressionValues(table);
  CHECK(getMatColumnNames(table) == MatNames{"X_1", "X_2", "y"});
  CHECK_THAT(table.notes.at(0), mentions("\"title\" is text") && mentions("\"rate\" is a scalar"));
  CHECK_NOTHROW(makeDataset(table, {}));
}

TEST_CASE("A file of hdf5storage is read correctly or refused, depending on matio's version", "[mat]") {
  try {
    checkRegressionValues(readMatFixture("hdf5storage.mat"));
  } catch (const InputError& error) {
    CHECK_THAT(error.what(), mentions("scipy.io.savemat"));
  }
}

TEST_CASE("A gzipped MAT-file is read", "[mat]") {
  const ScratchFolder directory;
  const std::string bytes = readFile("tests/fixtures/regression5.mat");
  gzFile file = gzopen(directory.path("data.gz").c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  checkRegressionValues(readTable(directory.path("data.gz")));
}

TEST_CASE("The sheet option selects variables by name or number, in its own order", "[mat]") {
  const Table matrix = readMatFixture("regression7.mat", GENERATE("X", "2"));
  CHECK(!matrix.hasHeader);
  CHECK(getMatColumnNames(matrix) == MatNames{"column1", "column2"});
  CHECK(matrix.columns[1].values == Values{-2, 400, 6.5});
  CHECK(getMatColumnNames(readMatFixture("regression7.mat", "y, X")) == MatNames{"y", "X_1", "X_2"});
  CHECK_THROWS_WITH(readMatFixture("regression7.mat", "Z"),
                    mentions("no variable \"Z\"") && mentions("\"X\""));
  CHECK_THROWS_WITH(readMatFixture("regression7.mat", "X,X"), mentions("selected twice"));
}

TEST_CASE("The fields of a struct are variables", "[mat]") {
  const Table table = readMatFixture("workspace.mat", GENERATE("data", "data.X,data.y"));
  checkRegressionValues(table);
  CHECK(getMatColumnNames(table) == MatNames{"data.X_1", "data.X_2", "data.y"});
}

TEST_CASE("Every numeric class is converted", "[mat]") {
  const Table table = readMatFixture("workspace.mat", "types");
  const Values expected{1, -1, 255, -1, 65535, -1, 4294967295, -1, 0x1p64, -1};
  REQUIRE(table.columns.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i)
    CHECK(table.columns[i].values == Values{0, expected[i], i == 0 ? 1.0 : 100.0, 1});
}

TEST_CASE("Variables of different row counts require a selection", "[mat]") {
  const Table table = readMatFixture("workspace.mat");
  CHECK_THROWS_WITH(makeDataset(table, {}), mentions("differ in their row counts") && mentions("--sheet"));
  CHECK(table.reading.sheets.at(1) == "data.X,data.y");
  CHECK_THROWS_WITH(readMatFixture("workspace.mat", "data.X,limits"),
                    mentions("\"data.X\" (3x2) and \"limits\" (1x2) differ"));
}

TEST_CASE("A variable that is not a real matrix is refused with the remedy", "[mat]") {
  CHECK_THROWS_WITH(readMatFixture("workspace.mat", "complex"), mentions("is complex") && mentions("real"));
  CHECK_THROWS_WITH(readMatFixture("workspace.mat", "sparse"), mentions("is sparse") && mentions("full"));
  CHECK_THROWS_WITH(readMatFixture("workspace.mat", "cube"), mentions("3 dimensions") && mentions("reshape"));
  CHECK_THROWS_WITH(readMatFixture("workspace.mat", "cells"), mentions("cell2mat"));
  CHECK_THROWS_WITH(readMatFixture("workspace.mat", "empty"), mentions("is empty"));
  CHECK_THAT(readMatFixture("workspace.mat", "limits").columns[0].fault,
             mentions("row 2") && mentions("infinite"));
}

TEST_CASE("Dimensions are checked against the limits and against the data", "[mat]") {
  CHECK_THROWS_WITH(readMatFixture("workspace.mat", "wide"), mentions("limit of 10,000 columns"));
  CHECK_THROWS_WITH(parseTable(replaceMatrixDimensions(3, GENERATE(1, 3, 2'000'000'000))),
                    mentions("do not match the size of its data"));
}

TEST_CASE("A truncated MAT-file is refused", "[mat]") {
  const std::string path = GENERATE("regression5.mat", "regression7.mat", "regression73.mat");
  const std::string bytes = readFile("tests/fixtures/" + path);
  for (const std::size_t size : {std::size_t{132}, std::size_t{180}, bytes.size() - 4}) {
    CAPTURE(path, size);
    CHECK_THROWS_WITH(parseTable(bytes.substr(0, size)), mentions("truncated"));
  }
}

TEST_CASE("A changed byte in a compressed MAT-file never changes a value", "[mat]") {
  const std::string bytes = readFile("tests/fixtures/regression7.mat");
  for (std::size_t offset = 128; offset < bytes.size(); ++offset) {
    CAPTURE(offset);
    std::string changed = bytes;
    changed[offset] ^= 0x10;
    try {
      checkRegressionValues(parseTable(changed));
    } catch (const InputError& error) {
      CHECK_THAT(error.what(), mentions("damaged"));
    }
  }
}

}  // namespace gpscope::test
