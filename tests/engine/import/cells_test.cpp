#include "data/dates.hpp"
#include "import/numbers.hpp"
#include "import/written_dates.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace gpscope::test {

TEST_CASE("Dates are days since 1970") {
  CHECK(daysOf("1970-01-02") == 1);
  CHECK(daysOf("1969-12-31T18:00") == -0.25);
  CHECK(formatDate(11017.5) == "2000-03-01T12:00:00");
  const Column compact = parseTable("d,y\n19580329,1\n19580405,2\n").columns[0];
  CHECK(compact.type == ColumnType::date);
  CHECK(compact.values == std::vector<double>{-4296, -4289});
  CHECK(parseTable("d,y\n19580329,1\n1958-04-05,2\n").columns[0].values == compact.values);
}

TEST_CASE("A date is read in the forms that people write") {
  const std::string text = GENERATE(
      "2000-03-01", "2000/3/1", "2000.03.01", "20000301", "1/3/2000", "01.03.00", "1-3-2000", "1. 3. 2000",
      "1 Mar 2000", "01-MAR-00", "01Mar2000", "March 1, 2000", "2000-03", "03/2000", "Mar-00", "March 2000",
      "2000M03", "2000-Mar", "2000-03-01T00:00:00.000Z", "2000-03-01 01:30+01:30", "2000-02-29T19:00:00-0500",
      "1/3/2000 12:00 AM", "01/03/2000 00.00.00", "29 Feb 2000, 24:00");
  CAPTURE(text);
  CHECK(daysOf(text) == 11017);
  CHECK(daysOf("2000-Q2") == 11017 + 31);
}

TEST_CASE("What only looks like a date or a time is not one") {
  const std::string text = GENERATE("2023-02-29", "2024-13", "1.2.3", "10-20", "192.168.1.10", "Mar 24",
                                    "1/2", "1/2-2024", "Marble 2024", "2024-01-01 25:00", "2024-01-01x",
                                    "12:60", "1:2", "13:00 PM", "12.30", "2024-Q5", "");
  CAPTURE(text);
  CHECK_FALSE(daysOf(text));
  CHECK_FALSE(parseTime(text));
}

TEST_CASE("A time is a share of a day") {
  const std::string text = GENERATE("18:00", "18:00:00.0", "18.00.00", "6:00 PM", "6:00:00pm");
  CHECK(parseTime(text) == 0.75);
  CHECK(parseTime("36:00:00") == 1.5);
  CHECK(formatTime(1.5) == "36:00:00");
  CHECK(formatTime(-0.00025 / kSecondsInDay) == "-00:00:00.000250");
}

TEST_CASE("Thousands are separated only in proper groups") {
  CHECK(parseWrittenNumber("-1,234,567.5", '.') == -1234567.5);
  CHECK(parseWrittenNumber("1.234.567,5 €", ',') == 1234567.5);
  CHECK(parseWrittenNumber("12,34,567", '.') == 1234567);
  CHECK(parseWrittenNumber("7.3%", '.') == 0.073);
  const std::string text = GENERATE("1,23", "0,123", "1234,567", "1,234,56", ",123", "1,234 567", "1 2",
                                    "--1", "+-1", "1e", "0x10", "1e999", "nan", "1D2", "$", "%");
  CAPTURE(text);
  CHECK_FALSE(parseWrittenNumber(text, '.'));
}

}  // namespace gpscope::test
