#include <cmath>

#include "core/statistics.hpp"
#include "data/dataset.hpp"
#include "support/catch.hpp"
#include "support/fitted.hpp"

namespace gpscope::test {
namespace {

constexpr Index kHourCount = 1440;

Values makeHoursOfDay() {
  return mapped(evenlySpaced(0, kHourCount - 1, kHourCount),
                [](double hour) { return std::fmod(std::round(hour), 24); });
}

}  // namespace

TEST_CASE("Rows that agree by chance are all kept") {
  Random random(GENERATE(range(1, 11)));
  const Values hours = makeHoursOfDay();
  const Values rain =
      mapped(hours, [&](double) { return random.uniform() < 0.05 ? random.uniform(0, 9) : 0; });
  const Values faults = mapped(hours, [&](double) { return random.uniform() < 0.03 ? 1 : 0; });
  const Values coarse =
      mapped(hours, [&](double hour) { return std::round(10 * hour + 0.25 * random.normal()); });
  const Values thirds = mapped(hours, [&](double) { return static_cast<double>(random.below(3)) / 3; });
  double dailyAmount = 0;
  const Values dryOrWetDays = mapped(hours, [&](double hour) {
    if (hour == 0) dailyAmount = static_cast<double>(random.below(2));
    return dailyAmount * random.uniform();
  });
  for (const Values& target : {rain, coarse, thirds, dryOrWetDays})
    CHECK(makeDataset(tableOf({hours, target}), {}).training.count() == kHourCount);
  CHECK(makeDataset(tableOf({hours, faults}), {.classify = true}).training.count() == kHourCount);
}

TEST_CASE("A few replicates that agree are kept, whatever their number of digits") {
  CHECK(makeDataset(tableOf({{1, 2, 2, 3, 4, 4}, {0.31, 3 / 7.0, 3 / 7.0, 0.52, 101325.1, 101325.1}}), {})
            .training.count() == 6);
}

TEST_CASE("Rows that differ in an unused column are kept") {
  Values x = noisy(Values(40), 1, 1);
  x.append_range(Values(x));
  Values batches(40, 1);
  batches.resize(80, 1);
  const DataOptions options{.inputs = {"x1"}};
  CHECK(makeDataset(tableOf({x, batches, x}), options).training.count() == 40);
  std::fill_n(batches.begin(), 40, GENERATE(2.0, kMissing));
  CHECK(makeDataset(tableOf({x, batches, x}), options).training.count() == 80);
}

TEST_CASE("The last rows of a hold-out are those with a target, not with a missing-value code") {
  const Table table = tableOf({{1, 2, 3, 4, 5, 6, 7}, {5, 3, 8, 1, 4, -999, -999}});
  CHECK(makeDataset(table, {.missing = {"-999"}, .holdOut = {0.2, true}}).heldOut.rows ==
        std::vector<Index>{4});
}

TEST_CASE("A row stays held out, or in training, when other rows are removed") {
  Random random(GENERATE(range(1, 6)));
  Values sparseInput = uniformValues(100, 1, random);
  sparseInput[10] = sparseInput[95] = kMissing;
  const Table table = tableOf({uniformValues(100, 1, random), sparseInput, uniformValues(100, 1, random)});
  DataOptions options{.inputs = {"x1"}, .holdOut = {0.2, GENERATE(true, false)}};
  std::vector<Index> expected = makeDataset(table, options).heldOut.rows;
  REQUIRE(expected.size() == 20);

  options.inputs.emplace_back("x2");
  options.excludedRows = {random.below(100), random.below(100), expected[3]};
  std::erase_if(expected, [&](Index row) {
    return std::isnan(sparseInput[row]) || std::ranges::contains(options.excludedRows, row);
  });
  CHECK(makeDataset(table, options).heldOut.rows == expected);
}

}  // namespace gpscope::test
