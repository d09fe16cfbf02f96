#include "core/errors.hpp"
#include "core/host_memory.hpp"
#include "core/output_file.hpp"
#include "core/random.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace gpscope::test {

TEST_CASE("Only a whole, finite number parses") {
  CHECK(parseNumber("+1.5e3") == 1500);
  CHECK(parseNumber("-.25") == -0.25);
  for (const char* text : {"", "1,5", "1.5x", "inf", "nan", "1e999", "0x10", "+-1"})
    CHECK_FALSE(parseNumber(text));
}

TEST_CASE("Sizes parse in decimal and binary units") {
  CHECK(parseBytes("512MB") == 512'000'000);
  CHECK(parseBytes("1.5GiB") == 1'610'612'736);
  CHECK_THROWS_AS(parseBytes("lots"), InputError);
  CHECK_THROWS_AS(parseBytes("-1GB"), InputError);
}

TEST_CASE("A summary keeps its digits beside a large offset") {
  const Summary summary = summarise(std::vector{1e9 + 1, 1e9 + 3, 1e9 + 5, 1e9 + 7});
  CHECK(summary.mean == 1e9 + 4);
  CHECK_THAT(summary.deviation, WithinRel(std::sqrt(5.0), 1e-12));
  CHECK(median(std::vector{9.0, 1.0, 4.0}) == 4);
}

TEST_CASE("Normal draws have the right moments") {
  const Summary summary = summarise(Random(1).normalMatrix(100'000, 1).values());
  CHECK_THAT(summary.mean, WithinAbs(0, 0.015));
  CHECK_THAT(summary.deviation, WithinAbs(1, 0.01));
}

TEST_CASE("A failure to read, write or allocate names its cause") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(readFile(folder.path("absent.csv")), mentions("absent.csv: No such file"));
  CHECK_THROWS_WITH(readFile(folder.path()), mentions("Is a directory"));
  CHECK_THROWS_WITH(writeFile(folder.path("no/such/folder"), ""), mentions("No such file"));
  CHECK_THROWS_WITH(writeFile("/dev/full", "x"), mentions("No space left"));
  CHECK_THROWS_WITH(requireHostMemory(9e14, "This job"), mentions("This job needs 900 TB"));
}

}  // namespace gpscope::test
