#include <map>

#include "core/statistics.hpp"
#include "data/dates.hpp"
#include "gp/diagnostics.hpp"
#include "import/reader.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"

namespace gpscope::test {

TEST_CASE("The motorcycle data reaches its known optimum", "[.published]") {
  const Fitted fitted(readTable(publishedFile("mcycle.csv")), {.kernel = "rbf"});
  CHECK(fitted.dataset.training.count() == 133);
  CHECK_THAT(fitted.result.logLikelihood, WithinAbs(-621.237, 1e-3));
  CHECK_THAT(fitted.parameter("rbf.length[0]"), WithinAbs(5.22, 0.01));
  CHECK_THAT(fitted.parameter("noise"), WithinAbs(509, 1));
}

TEST_CASE("The Meuse zinc data reaches its known optimum", "[.published]") {
  Fitted fitted(readTable(publishedFile("meuse.txt")),
                {.kernel = "matern32(length=shared)",
                 .data = {.inputs = {"x", "y"}, .target = "zinc", .logTarget = true}});
  CHECK_THAT(fitted.result.logLikelihood, WithinAbs(-97.981, 1e-3));
  CHECK_THAT(fitted.parameter("matern32.length"), WithinAbs(777, 1));
  const Solution solution = fitted.regressor.solve({Inverse::diagonal}, fitted.monitor);
  CHECK_THAT(leaveOneOut(fitted.regressor, solution).scores().rmse, WithinAbs(0.385, 1e-3));
}

TEST_CASE("The yacht data reaches its known likelihood, whatever the seed", "[.published]") {
  const Fitted fitted(readTable(publishedFile("yacht_hydrodynamics.data")),
                      {.optimiser = {.seed = GENERATE(1U, 2U, 3U)}});
  CHECK(fitted.result.logLikelihood >= -215.5);
}

TEST_CASE("Rasmussen and Williams's model of monthly CO2 has its known likelihood", "[.published]") {
  const Table weekly = readTable(publishedFile("co2_weekly_statsmodels.csv"));
  std::map<Index, Values> byMonth;
  for (Index row = 0; row < weekly.rowCount(); ++row) {
    const auto yearAndMonth = static_cast<Index>(toCompactDate(weekly.columns[0].values[row])) / 100;
    const double co2 = weekly.columns[1].values[row];
    if (!std::isnan(co2)) byMonth[yearAndMonth / 100 * 12 + yearAndMonth % 100 - 1].push_back(co2);
  }
  std::vector<Values> monthly(2);
  for (const auto& [month, values] : byMonth) {
    monthly[0].push_back(static_cast<double>(month) / 12);
    monthly[1].push_back(summarise(values).mean);
  }
  const Fitted fitted(
      tableOf(monthly),
      {"rbf(variance=4356, length=67) + rbf(variance=5.76, length=90) * periodic(length=1.3, period=1)"
       "+ rq(variance=0.4356, length=1.2, alpha=0.78) + rbf(variance=0.0324, length=0.134)",
       "0.0361",
       {},
       {Optimiser::none}});
  CHECK(fitted.dataset.training.count() == 521);
  CHECK_THAT(fitted.result.logLikelihood, WithinAbs(-117.023, 1e-3));
}

}  // namespace gpscope::test
