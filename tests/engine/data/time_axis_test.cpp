#include <map>

#include "data/dates.hpp"
#include "data/matching.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"

namespace gpscope::test {
namespace {

/// For each usable row, its value of the input and that of one step earlier.
using LagMap = std::map<double, double>;

/// The input "x2" and the target both hold `labels`. The dates are not an input.
Table makeSeries(const Values& dates, const Values& labels) {
  Table table = tableOf({dates, labels, labels});
  table.columns[0].type = ColumnType::date;
  return table;
}

DataOptions makeLagOptions() { return {.inputs = {"x2"}, .lags = 2}; }

LagMap computeLags(const Table& table, const DataOptions& options = makeLagOptions()) {
  const Matrix inputs = makeDataset(table, options).training.inputs;
  LagMap lags;
  for (Index row = 0; row < inputs.rows(); ++row) lags[inputs(row, 1)] = inputs(row, 0);
  return lags;
}

Values parseDates(const std::vector<const char*>& texts) {
  Values dates;
  for (const char* text : texts) dates.push_back(daysOf(text).value());
  return dates;
}

}  // namespace

TEST_CASE("Lags follow time and stop at gaps, in any order of the rows and at any step") {
  Random random(GENERATE(range(1, 6)));
  const double stepDays = GENERATE(1 / 86'400.0, 1 / 24.0, 1.0, 7.0);
  const double absentFraction = GENERATE(0.0, 0.1, 0.6);
  Values samples;
  for (const Index sample : random.permutation(300)) {
    if (random.uniform() >= absentFraction) samples.push_back(static_cast<double>(sample));
  }
  LagMap expected;
  for (const double sample : samples) {
    if (std::ranges::contains(samples, sample - 1)) expected[sample] = sample - 1;
  }
  const auto toDate = [&](double sample) { return 19'000 + stepDays * (sample + random.uniform(0, 0.05)); };
  CHECK(computeLags(makeSeries(mapped(samples, toDate), samples)) == expected);
}

TEST_CASE("Months of any length, and weekdays across a weekend, are consecutive") {
  const Values months = parseDates({"2023-01-31", "2023-02-28", "2023-03-31", "2023-05-31", "2023-06-30"});
  CHECK(computeLags(makeSeries(months, {1, 2, 3, 5, 6})) == LagMap{{2, 1}, {3, 2}, {6, 5}});
  const Values weekdays = parseDates({"2024-03-07", "2024-03-08", "2024-03-11", "2024-03-12", "2024-03-14",
                                      "2024-03-15", "2024-03-19", "2024-03-25", "2024-03-26"});
  CHECK(computeLags(makeSeries(weekdays, {7, 8, 11, 12, 14, 15, 19, 25, 26})) ==
        LagMap{{8, 7}, {11, 8}, {12, 11}, {15, 14}, {26, 25}});
}

TEST_CASE("Series that follow each other in one file are not mixed") {
  const double clockOffset = GENERATE(0.0, 0.1);
  const Values labels{1, 2, 3, 4, 11, 12, 13, 14};
  const Values dates =
      mapped(labels, [&](double label) { return label < 10 ? label : label - 10 + clockOffset; });
  const LagMap expected{{2, 1}, {3, 2}, {4, 3}, {12, 11}, {13, 12}, {14, 13}};
  CHECK(computeLags(makeSeries(dates, labels)) == expected);
  CHECK(computeLags(makeSeries({dates.rbegin(), dates.rend()}, {labels.rbegin(), labels.rend()})) ==
        expected);
}

TEST_CASE("Rows with the same time are not each other's history, unless file order is requested") {
  CHECK(computeLags(makeSeries({1, 2, 3, 3, 4, 5}, {1, 2, 3, 3.5, 4, 5})) ==
        LagMap{{2, 1}, {3, 2}, {4, 3.5}, {5, 4}});
  const Table interleaved = makeSeries({1, 1, 2, 2}, {1, 2, 3, 4});
  CHECK_THROWS_WITH(computeLags(interleaved), mentions("ambiguous") && mentions("--lag-order file"));
  CHECK(computeLags(interleaved, {.inputs = {"x2"}, .lags = 2, .lagOrder = "file"}) ==
        LagMap{{2, 1}, {3, 2}, {4, 3}});
}

TEST_CASE("Lags follow the finest date column, a clock, or the column that is named") {
  const LagMap expected{{2, 1}, {3, 2}};
  CHECK(computeLags(parseTable("calibrated,date,x2,y\n2020-01-01,2024-03-03,3,3\n2020-01-01,2024-03-02,2,2\n"
                               "2020-01-01,2024-03-01,1,1\n")) == expected);
  CHECK_THROWS_WITH(
      computeLags(parseTable("loaded,date,x2,y\n2025-01-01,2024-03-02,2,2\n2025-01-02,2024-03-01,1,1\n")),
      mentions("order the rows differently"));
  CHECK(computeLags(parseTable("clock,x2,y\n08:02,3,3\n08:01,2,2\n08:00,1,1\n")) == expected);
  CHECK(computeLags(parseTable("year,x2,y\n1995,5,5\n1993,3,3\n1992,2,2\n1991,1,1\n"),
                    {.inputs = {"x2"}, .lags = 2, .lagOrder = "year"}) == expected);
}

TEST_CASE("Zeros pad the start of a series but not its gaps, and the last rows are the latest") {
  const Table newestFirst = makeSeries({6, 5, 3, 2, 1}, {6, 5, 3, 2, 1});
  DataOptions options = makeLagOptions();
  options.padZeros = true;
  CHECK(computeLags(newestFirst, options) == LagMap{{1, 0}, {2, 1}, {3, 2}, {6, 5}});
  options.holdOut = {0.2, true};
  CHECK(targetsOf(makeDataset(newestFirst, options).heldOut) == Values{6});
}

TEST_CASE("The lags of new points use the step of the training rows") {
  const Table training = makeSeries({1, 2, 3, 4}, {1, 2, 3, 4});
  const Dataset dataset = makeDataset(training, makeLagOptions());
  const Matrix points =
      MatchedTable(makeSeries({15, 13, 11, 10}, {15, 13, 11, 10}), training, dataset, makeLagOptions())
          .points();
  CHECK(completeRows(points) == std::vector<Index>{2});
  CHECK(points(2, 0) == 10);
  CHECK_THROWS_WITH(
      MatchedTable(parseTable("stamp,x2\n2024-03-02,1\n2024-03-01,2\n"), training, dataset, makeLagOptions()),
      mentions("no column \"x1\""));
}

}  // namespace gpscope::test
