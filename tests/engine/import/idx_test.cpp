#include "support/catch.hpp"
#include "support/files.hpp"

namespace gpscope::test {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kTwoImages =
    "\0\0\x08\x03"
    "\0\0\0\x02"
    "\0\0\0\x01"
    "\0\0\0\x03"
    "\0\x33\xff"
    "\x66\0\x99"sv;

TEST_CASE("An IDX file has a row for each image, with its pixels over 255") {
  const Table table = parseTable(kTwoImages);
  REQUIRE(table.columnCount() == 3);
  CHECK(table.columns[0].values == std::vector{0.0, 0.4});
  CHECK(table.columns[2].values == std::vector{1.0, 0.6});
  CHECK(table.notes == std::vector<std::string>{"The pixels were divided by 255."});
}

TEST_CASE("IDX labels and numbers stay as they are") {
  CHECK(parseTable("\0\0\x08\x01"
                   "\0\0\0\x02"
                   "\x09\xff"sv)
            .columns[0]
            .values == std::vector{9.0, 255.0});
  CHECK(parseTable("\0\0\x0b\x01"
                   "\0\0\0\x01"
                   "\xff\xfe"sv)
            .columns[0]
            .values == std::vector{-2.0});
  CHECK(parseTable("\0\0\x0d\x02"
                   "\0\0\0\x01"
                   "\0\0\0\x01"
                   "\x3f\xc0\0\0"sv)
            .columns[0]
            .values == std::vector{1.5});
}

TEST_CASE("An IDX file that is cut short, empty or past the limit is refused") {
  CHECK_THROWS_WITH(parseTable(kTwoImages.substr(0, kTwoImages.size() - 1)), mentions("is cut short"));
  CHECK_THROWS_WITH(parseTable("\0\0\x08\x01"
                               "\0\0\0\0"sv),
                    mentions("holds no data"));
  CHECK_THROWS_WITH(parseTable(std::string("\0\0\x08\x04"sv) + std::string(16, '\xff')), mentions("limit"));
}

}  // namespace
}  // namespace gpscope::test
