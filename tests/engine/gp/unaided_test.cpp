// Inputs that commonly defeat Gaussian-process software, fitted with the defaults.

#include <numbers>

#include "core/errors.hpp"
#include "core/statistics.hpp"
#include "support/catch.hpp"
#include "support/fitted.hpp"
#include "support/problems.hpp"

namespace gpscope::test {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

/// Two cycles of a sine, at 60 even points with noise of sd 0.1. A good fit is within about 0.05 of it.
struct Sine {
  Values x = evenlySpaced(0, 1, 60);
  Values clean = mapped(x, [](double u) { return std::sin(2 * kTurn * u); });
  Values y = noisy(clean, 0.1, 1);
};

Values affine(const Values& values, double scale, double shift = 0) {
  return mapped(values, [=](double value) { return value * scale + shift; });
}

Values joined(Values first, const Values& second) {
  first.append_range(second);
  return first;
}

}  // namespace

TEST_CASE_METHOD(Sine, "Scaled and shifted data give the same fit in the new units", "[model]") {
  const auto [xScale, xShift, yScale, yShift] =
      GENERATE(table<double, double, double, double>({{1e-6, 0, 1, 0},
                                                      {1e6, 0, 1, 0},
                                                      {1, 0, 1e-6, 0},
                                                      {1, 0, 1e6, 0},
                                                      {1, 0, 1, 1e5},
                                                      {590, 1.7e9, 1, 0},
                                                      {1e-20, 0, -1e20, 0}}));
  const Prediction plain = Fitted(tableOf({x, y})).predict({x});
  const Values moved = affine(x, xScale, xShift);
  const Prediction changed = Fitted(tableOf({moved, affine(y, yScale, yShift)})).predict({moved});
  CHECK(rootMeanSquareError(plain.mean, clean) < 0.06);
  CHECK(error(affine(changed.mean, 1 / yScale, -yShift / yScale), plain.mean) < 1e-5);
  CHECK(error(affine(changed.function.deviation, 1 / std::abs(yScale)), plain.function.deviation) < 1e-5);
}

TEST_CASE("Uneven points reveal a period shorter than their usual gap", "[model]") {
  Random random(GENERATE(1U, 2U, 3U));
  const Values x = uniformValues(120, 200, random);
  const Values y = noisy(mapped(x, [](double t) { return std::sin(2 * std::numbers::pi * t); }), 0.1, 1);
  const Fitted fitted(tableOf({x, y}), {.kernel = GENERATE("periodic", "periodic(period=1)")});
  CHECK_THAT(fitted.parameter("periodic.period"), WithinAbs(1, 1e-3));
}

TEST_CASE("A change of units in any column changes the fit by those units only", "[model]") {
  Random random(GENERATE(range(1, 9)));
  const Index rows = 30 + random.below(400);
  const Index inputs = 1 + random.below(4);
  std::vector<Values> columns;
  Values target = noisy(Values(rows), 0.1, 1);
  for (Index input = 0; input < inputs; ++input) {
    const Values& x = columns.emplace_back(uniformValues(rows, 1, random));
    const double frequency = random.uniform(2, 8);
    for (Index row = 0; row < rows; ++row) target[row] += std::sin(frequency * x[row]);
  }
  columns.push_back(target);
  const Fitted plain(tableOf(columns));
  Values scales;
  for (Values& column : columns) {
    const double scale = scales.emplace_back(random.logUniform(1e-8, 1e8));
    column = affine(column, scale, scale * random.uniform(-100, 100));
  }
  const Fitted changed(tableOf(columns));

  CAPTURE(rows, inputs);
  const double squared = scales.back() * scales.back();
  CHECK_THAT(changed.result.logLikelihood + static_cast<double>(rows) * std::log(scales.back()),
             WithinAbs(plain.result.logLikelihood, 1e-5));
  CHECK_THAT(changed.parameter("noise") / squared, WithinRel(plain.parameter("noise"), 1e-3));
  CHECK_THAT(changed.parameter("matern52.variance") / squared,
             WithinRel(plain.parameter("matern52.variance"), 1e-3));
  for (Index input = 0; input < inputs; ++input) {
    const std::string name = "matern52.length[" + std::to_string(input) + "]";
    CHECK_THAT(changed.parameter(name) / scales[input], WithinRel(plain.parameter(name), 1e-3));
  }
}

TEST_CASE("A fast oscillation is found, whatever the seed and the number of rows", "[model]") {
  const auto [rows, frequency] = GENERATE(table<Index, double>({{100, 3}, {100, 8}, {100, 12}, {900, 90}}));
  const std::string kernel = GENERATE("matern52", "rbf");
  const Values x = evenlySpaced(0, 10, rows);
  const Values clean = mapped(x, [w = frequency](double t) { return std::sin(w * t); });
  for (std::uint64_t seed = 1; seed <= (rows > 100 ? 2U : 10U); ++seed) {
    CAPTURE(rows, frequency, kernel, seed);
    Fitted fitted(tableOf({x, noisy(clean, 0.1, seed)}), {.kernel = kernel, .optimiser = {.seed = seed}});
    CHECK(rootMeanSquareError(fitted.predict({x}).mean, clean) < 0.12);
  }
}

TEST_CASE("A period is found from uneven points, also when the wave is no sine", "[model]") {
  const double period = GENERATE(2.9, 7.3, 21.0);
  const double overtone = GENERATE(0.0, 1.3);
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    CAPTURE(period, overtone, seed);
    Random random(seed);
    const Values x = uniformValues(120, 100, random);
    const Values clean = mapped(x, [=](double t) {
      return std::sin(kTurn * t / period) + overtone * std::cos(2 * kTurn * t / period);
    });
    const Fitted fitted(tableOf({x, noisy(clean, 0.1, seed)}), {.kernel = "periodic"});
    CHECK_THAT(fitted.parameter("periodic.period"), WithinRel(period, 0.01));
  }
}

TEST_CASE_METHOD(Sine, "A large offset in an input costs no digits", "[model]") {
  const std::string kernel = GENERATE("rbf(variance=1, length=60)", "matern12(variance=1, length=60)",
                                      "periodic(variance=1, length=1, period=295)", "linear(variance=1)");
  const FitChoices choices{.kernel = kernel, .noise = "1e-4", .optimiser = {Optimiser::none}};
  const Values seconds = evenlySpaced(0, 590, 60);
  const Values whole = mapped(seconds, [](double t) { return std::round(t); });
  const double plain = Fitted(tableOf({whole, y}), choices).result.logLikelihood;
  CHECK_THAT(Fitted(tableOf({affine(whole, 1, GENERATE(1.7e9, 1.7e12)), y}), choices).result.logLikelihood,
             WithinRel(plain, 1e-9));
}

TEST_CASE_METHOD(Sine, "Noise-free data gets jitter in proportion, reported, and no negative variance",
                 "[model]") {
  const double scale = GENERATE(1e-6, 1.0, 1e3);
  const std::string kernel = GENERATE("rbf", "matern52");
  CAPTURE(scale, kernel);
  Fitted fitted(tableOf({x, affine(clean, scale)}), {.kernel = kernel, .noise = "fixed(0)"});
  const Prediction prediction = fitted.predict({x});
  CHECK(error(affine(prediction.mean, 1 / scale), clean) < 1e-3);
  for (const double deviation : prediction.function.deviation)
    REQUIRE((deviation >= 0 && deviation < 2e-3 * scale));
  if (kernel == "rbf") {
    CHECK(fitted.result.model.jitter > 0);
    CHECK(fitted.result.model.jitter < 1e-6 * scale * scale);
    CHECK_THAT(fitted.notes(), mentions("jitter"));
  }
}

TEST_CASE_METHOD(Sine, "Different targets at one input are noise, or an error that names both rows",
                 "[model]") {
  const Table table = tableOf({joined(x, {x[20]}), joined(clean, {clean[20] + 0.3})});
  CHECK(rootMeanSquareError(Fitted(table).predict({x}).mean, clean) < 0.03);
  CHECK_THROWS_WITH(Fitted(table, {.noise = "fixed(0)"}), mentions("Rows 21 and 61"));
}

TEST_CASE_METHOD(Sine, "Pasted copies count once, and true replicates all count", "[model]") {
  const double once = Fitted(tableOf({x, y})).result.logLikelihood;
  const auto part = [](const Values& values) { return Values(values.begin() + 10, values.begin() + 40); };
  for (const Table& table :
       {tableOf({joined(x, x), joined(y, y)}), tableOf({joined(x, joined(x, x)), joined(y, joined(y, y))}),
        tableOf({joined(x, part(x)), joined(y, part(y))})}) {
    const Fitted copied(table);
    CHECK_THAT(copied.result.logLikelihood, WithinAbs(once, 1e-9));
    CHECK_THAT(copied.notes(), mentions("duplicates"));
  }
  // Rounded, some replicates agree by chance.
  const Values rounded =
      mapped(joined(y, noisy(clean, 0.1, 2)), [](double value) { return std::round(value * 10) / 10; });
  const Fitted replicated(tableOf({joined(x, x), rounded}));
  CHECK(replicated.dataset.training.count() == 120);
  CHECK_THAT(replicated.parameter("noise"), WithinRel(0.011, 0.4));
}

TEST_CASE_METHOD(Sine, "A gap costs its own row only, and only in a column that is used", "[model]") {
  Values unused = y;
  unused[3] = unused[9] = y[30] = x[40] = kMissing;
  Fitted fitted(tableOf({x, unused, y}), {.data = {.inputs = {"x1"}}});
  CHECK(fitted.dataset.training.count() == 58);
  CHECK_THAT(fitted.notes(), mentions("1 row without a target") && mentions("1 row with a missing input"));
  CHECK_THAT(fitted.predict({{x[30]}}).mean[0], WithinAbs(clean[30], 0.15));
}

TEST_CASE_METHOD(Sine, "A suspected missing-value code is named, and can then be given", "[model]") {
  const std::string code = GENERATE("-200", "-999", "9999", "-99.99");
  y[5] = y[25] = y[44] = std::stod(code);
  CHECK_THAT(Fitted(tableOf({x, y})).notes(), mentions("--missing=" + code));
  CHECK(rootMeanSquareError(Fitted(tableOf({x, y}), {.data = {.missing = {code}}}).predict({x}).mean, clean) <
        0.06);
}

TEST_CASE_METHOD(Sine, "Constant columns and a single row are explained in words", "[model]") {
  const Values flat(60, 0.1);
  const Fitted fitted(tableOf({flat, x, y}));
  CHECK_THAT(fitted.notes(), mentions("Set aside for being constant: \"x1\""));
  CHECK(fitted.result.logLikelihood == Fitted(tableOf({x, y})).result.logLikelihood);
  CHECK_THROWS_WITH(Fitted(tableOf({x, flat})), mentions("target \"y\" is constant"));
  CHECK_THROWS_WITH(Fitted(tableOf({flat, y})), mentions("input \"x1\" is constant"));
  CHECK_THROWS_WITH(Fitted(tableOf({{1}, {2}})), mentions("only one row"));
}

TEST_CASE("Results stay exact past the size where other software turns approximate", "[model]") {
  Random random(1);
  const Index rows = GENERATE(801, 1100);
  const Values x = uniformValues(rows, 1, random);
  const Values y = noisy(mapped(x, [](double u) { return std::sin(2 * kTurn * u); }), 0.1, 1);
  Fitted fitted(tableOf({x, y}), {.mean = PriorMean::zero});
  const Reference reference(fitted.result.model.kernel, Matrix(asColumn(x)), y,
                            Values(rows, fitted.parameter("noise")));
  const Values points = evenlySpaced(-0.1, 1.1, 13);
  CHECK(error(fitted.result.logLikelihood, reference.logLikelihood()) < 1e-10);
  CHECK(error(fitted.posterior({points}).variance, reference.variance(Matrix(asColumn(points)))) < 1e-10);
}

TEST_CASE("The function's band covers the function, and the observation band new points", "[model]") {
  const Values x = evenlySpaced(0, 1, 200);
  const Values clean = mapped(x, [](double u) { return std::sin(2 * kTurn * u); });
  const auto coverage = [](const Band& band, const Values& values) {
    double inside = 0;
    for (std::size_t i = 0; i < values.size(); ++i)
      inside += band.lower[i] <= values[i] && values[i] <= band.upper[i] ? 1 : 0;
    return inside / static_cast<double>(values.size());
  };
  const bool noiseIsKnown = GENERATE(false, true);
  const FitChoices choices{.data = {.inputs = {"x1"}, .noiseSd = noiseIsKnown ? "x2" : ""}};
  Values ofFunction;
  Values ofObservations;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const Prediction prediction =
        Fitted(tableOf({x, Values(200, 0.1), noisy(clean, 0.1, seed)}), choices).predict({x});
    ofFunction.push_back(coverage(prediction.function, clean));
    ofObservations.push_back(coverage(prediction.observation, noisy(clean, 0.1, 100 + seed)));
  }
  CHECK_THAT(summarise(ofFunction).mean, WithinAbs(0.95, 0.045));
  CHECK_THAT(summarise(ofObservations).mean, WithinAbs(0.95, 0.02));
}

TEST_CASE_METHOD(Sine, "Known noise is in the target's units, and weighs each row", "[model]") {
  const double scale = GENERATE(1e-3, 100.0);
  Values deviations(60, 0.02);
  Random random(4);
  for (Index row = 0; row < 60; ++row) {
    if (row % 2 == 1) deviations[row] = 1;
    y[row] = clean[row] + deviations[row] * random.normal();
  }
  Fitted fitted(tableOf({x, affine(deviations, scale), affine(y, scale)}), {.data = {.noiseSd = "x2"}});
  CHECK(rootMeanSquareError(affine(fitted.predict({x}).mean, 1 / scale), clean) < 0.035);
}

TEST_CASE("A periodic kernel on several inputs is positive semi-definite", "[model]") {
  Random random(GENERATE(1, 2, 3));
  const Values y = uniformValues(80, 1, random);
  const Fitted fitted(
      tableOf({uniformValues(80, 9, random), uniformValues(80, 9, random), uniformValues(80, 9, random), y}),
      {"periodic(variance=1, length=0.7, period=2.3)", "1e-8", {}, {Optimiser::none}});
  CHECK(fitted.result.model.jitter == 0);
}

}  // namespace gpscope::test
