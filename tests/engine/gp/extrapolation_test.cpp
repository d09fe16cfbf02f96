#include "gp/extrapolation.hpp"

#include <cmath>

#include "core/statistics.hpp"
#include "gp/sampling.hpp"
#include "support/catch.hpp"
#include "support/fitted.hpp"

namespace gpscope::test {
namespace {

std::vector<bool> flagPoints(Fitted& fitted, const std::vector<Values>& inputs) {
  Matrix points(std::ssize(inputs.front()), std::ssize(inputs));
  for (Index input = 0; input < points.columns(); ++input)
    std::ranges::copy(inputs[input], points.column(input).begin());
  return findExtrapolatedPoints(fitted.regressor, points, fitted.posterior(inputs).variance);
}

}  // namespace

TEST_CASE("Points outside the data, or in a wide hole, are marked as extrapolated", "[model]") {
  Values x = evenlySpaced(0, 1, 60);
  x.append_range(evenlySpaced(9, 10, 60));
  Fitted wave(tableOf({x, noisy(mapped(x, [](double t) { return std::sin(20 * t); }), 0.1, 1)}));
  CHECK(flagPoints(wave, {{-0.01, 0, 0.5, 5, 10, 50}}) == std::vector{true, false, false, true, false, true});
  Fitted trend(tableOf({x, noisy(x, 0.1, 1)}));
  CHECK(flagPoints(trend, {{5, 11, 1e4}}) == std::vector{false, true, true});
}

TEST_CASE("Points within each input's range but outside the sampled strip are extrapolated", "[model]") {
  Random random(GENERATE(1, 2, 3));
  const Values east = uniformValues(150, 1000, random);
  const Values north =
      mapped(east, [&](double along) { return 3e5 + 2 * along + random.uniform(-200, 200); });
  Fitted fitted(tableOf({east, north, noisy(east, 10, 1)}));
  CHECK(flagPoints(fitted, {{500, 500, 500, 500, 100}, {301'000, 301'150, 301'300, 300'700, 301'800}}) ==
        std::vector{false, false, true, true, true});
  CHECK(std::ranges::count(flagPoints(fitted, {east, north}), true) == 0);
}

TEST_CASE("New points from the training distribution are rarely outside a hull", "[model]") {
  Random random(1);
  const int inputCount = GENERATE(2, 4, 8);
  std::vector<Values> columns;
  std::vector<Values> points;
  for (int input = 0; input < inputCount; ++input) {
    const auto [low, high] = boundsOf(columns.emplace_back(uniformValues(60, 1, random)));
    points.push_back(
        mapped(uniformValues(1000, 1, random), [&](double u) { return std::lerp(low, high, u); }));
  }
  columns.push_back(noisy(columns.front(), 0.01, 1));
  Fitted fitted(tableOf(columns), {"linear"});
  CHECK(std::ranges::count(flagPoints(fitted, points), true) < 50);
}

TEST_CASE("Draws keep their variance beside a point that is far outside the data", "[model]") {
  const Values x = evenlySpaced(0, 1, 60);
  Fitted fitted(tableOf({x, mapped(x, [](double t) { return std::sin(6 * t) + t; })}),
                {"matern52(variance=1, length=0.3) + linear(variance=1)", "0.01", {}, {Optimiser::none}});
  const Values points{0.2, 0.5, 0.8, GENERATE(1e4, 1e7)};
  const Matrix draws =
      drawSamples(fitted.regressor, Matrix(asColumn(points)), Belief::posterior, 4000, 1, fitted.monitor);
  for (Index point = 0; point < draws.rows(); ++point) {
    const Matrix own = selectRows(draws, std::array{point});
    const double expected = std::sqrt(fitted.posterior({{points[point]}}).variance[0]);
    CHECK_THAT(summarise(own.values()).deviation, WithinRel(expected, 0.05));
  }
}

}  // namespace gpscope::test
