#include "core/errors.hpp"
#include "core/statistics.hpp"
#include "data/generators.hpp"
#include "support/catch.hpp"
#include "support/fitted.hpp"
#include "support/problems.hpp"

namespace gpscope::test {
namespace {

struct Wave {
  explicit Wave(Index rows = 50) : x(evenlySpaced(0, 6, rows)) {}

  Reference reference(const Kernel& kernel, double noise) const {
    return {kernel, Matrix(asColumn(x)), y, Values(x.size(), noise)};
  }

  Values x;
  Values y = noisy(mapped(x, [](double t) { return std::sin(2 * t); }), 0.2, 1);
  Table table = tableOf({x, y});
};

/// Adam on softplus-transformed values, written out from its definition. Returns the losses.
Values adamByDefinition(const Wave& wave, Values& values, int steps, double rate) {
  const Values floors{0, 0, 1e-6};
  Values losses;
  Values first(3);
  Values second(3);
  for (int t = 1; t <= steps; ++t) {
    Kernel kernel = boundKernel("rbf(length=1)", 1);
    kernel.terms[0].variance.value = values[0];
    kernel.terms[0].lengths[0].value = values[1];
    const Reference reference = wave.reference(kernel, values[2]);
    const auto rows = static_cast<double>(wave.x.size());
    losses.push_back(-reference.logLikelihood() / rows);
    const Values gradient = reference.gradient();
    for (int i = 0; i < 3; ++i) {
      double u = std::log(std::exp(values[i] - floors[i]) - 1);
      const double slope = -gradient[i] / rows / (1 + std::exp(-u));
      first[i] = 0.9 * first[i] + 0.1 * slope;
      second[i] = 0.999 * second[i] + 0.001 * slope * slope;
      u -= rate * std::sqrt(1 - std::pow(0.999, t)) / (1 - std::pow(0.9, t)) * first[i] /
           (std::sqrt(second[i]) + 1e-8);
      values[i] = std::log(1 + std::exp(u)) + floors[i];
    }
  }
  return losses;
}

}  // namespace

TEST_CASE_METHOD(Wave, "L-BFGS ends where the reference's gradient vanishes, by falling losses", "[model]") {
  const Fitted fitted(
      table, {.kernel = GENERATE("rbf", "matern12", "matern32", "matern52"), .mean = PriorMean::zero});
  const Values gradient = reference(fitted.result.model.kernel, fitted.parameter("noise")).gradient();
  const std::vector<Parameter> parameters = parametersOf(fitted.result.model);
  for (std::size_t i = 0; i < gradient.size(); ++i)
    CHECK_THAT(gradient[i] * *parameters[i].value, WithinAbs(0, 1e-2));
  CHECK(std::ranges::is_sorted(fitted.result.losses, std::greater()));
  CHECK_THAT(fitted.result.losses.back(), WithinAbs(-fitted.result.logLikelihood / 50, 1e-8));
}

TEST_CASE_METHOD(Wave, "Adam takes the steps of its definition", "[model]") {
  Values expected{1, 1, 0.1};
  const Values losses = adamByDefinition(*this, expected, 12, 0.05);
  const Fitted fitted(table,
                      {"rbf(variance=1, length=1)", "0.1", {}, {Optimiser::adam, 12, 0.05}, PriorMean::zero});
  CHECK(error(fitted.result.losses, losses) < 1e-10);
  CHECK(error(Values{fitted.parameter("rbf.variance"), fitted.parameter("rbf.length"),
                     fitted.parameter("noise")},
              expected) < 1e-9);
}

TEST_CASE_METHOD(Wave, "A fixed value stays, and without an optimiser every given value does", "[model]") {
  const Optimiser method = GENERATE(Optimiser::lbfgs, Optimiser::adam, Optimiser::none);
  const Fitted fitted(table, {"rbf(variance=3, length=fixed(0.7))", "fixed(0.05)", {}, {method}});
  CHECK(fitted.parameter("rbf.length") == 0.7);
  CHECK(fitted.parameter("noise") == 0.05);
  CHECK((fitted.parameter("rbf.variance") == 3) == (method == Optimiser::none));
}

TEST_CASE_METHOD(Wave, "A hopeless start does not spoil the fit", "[model]") {
  const std::string kernel = GENERATE("rbf(variance=1e-12, length=1e9)", "rbf(variance=1e12, length=1e-9)");
  CHECK_THAT(Fitted(table, {kernel, "0"}).result.logLikelihood,
             WithinAbs(Fitted(table, {"rbf"}).result.logLikelihood, 1e-4));
}

TEST_CASE_METHOD(Wave, "A stopped optimiser keeps the best that it has seen", "[model]") {
  const Optimiser method = GENERATE(Optimiser::lbfgs, Optimiser::adam);
  const std::size_t stopAt = GENERATE(1, 4, 25);
  Values seen;
  const StepObserver observer = [&](const Step& step) {
    seen.push_back(step.loss);
    return seen.size() < stopAt ? Verdict::proceed : Verdict::stop;
  };
  const Fitted fitted(table, {.optimiser = {method, 100, 1.0}, .observer = observer});
  CHECK(seen.size() == stopAt);
  CHECK_THAT(-fitted.result.logLikelihood / 50, WithinAbs(std::ranges::min(seen), 1e-5));
  CHECK_THAT(fitted.notes(), mentions("stopped early"));
}

TEST_CASE("With many rows, starts are screened on a subset and the fit is finished on all", "[model]") {
  const Wave wave(700);
  std::vector<Index> rows;
  const StepObserver observer = [&](const Step& step) {
    rows.push_back(step.rows.count());
    return Verdict::proceed;
  };
  Fitted fitted(wave.table, {.observer = observer});
  CHECK(rows.front() < 350);
  CHECK(rows.back() == 700);
  for (const double slope : fitted.regressor.solve({Inverse::gradient}, fitted.monitor).kernelGradient)
    CHECK_THAT(slope, WithinAbs(0, 0.02));
}

TEST_CASE("A descent does not linger where rounding hides any gain") {
  Random random(GENERATE(1, 2, 3));
  const Values x = uniformValues(400, 10, random);
  const Values parabola = noisy(mapped(x, [](double t) { return 100 * t * t; }), 0.05, 1);
  Values losses;
  const StepObserver observer = [&](const Step& step) {
    if (step.rows.count() == 400) losses.push_back(step.loss);
    return Verdict::proceed;
  };
  const Fitted fitted(tableOf({x, parabola}), {.kernel = "rbf", .observer = observer});
  CHECK(std::ranges::count_if(losses, [&](double loss) { return 400 * (loss - losses.back()) < 1e-3; }) < 15);
}

TEST_CASE("A model of noisy data is not said to pass through them when its variance has raised the bound") {
  Random random(1);
  Table table = sampleFunction("branin", 150, std::nullopt, random);
  addNoise(table, 0.02, random);
  CHECK_THAT(Fitted(table, {"rbf"}).notes(), mentions("large variance") && !mentions("passes through"));
}

TEST_CASE_METHOD(Wave, "The result says when all is noise, and when a parameter is at a bound", "[model]") {
  CHECK_THAT(Fitted(tableOf({x, noisy(Values(50), 1, GENERATE(1, 2, 3))})).notes(),
             mentions("explained as noise"));
  CHECK_THAT(Fitted(tableOf({x, mapped(x, [](double t) { return std::sin(t); })}), {"rbf"}).notes(),
             mentions("noise is at its lower bound"));
  // Each x is there with both values of the switch, and the same target.
  std::vector<Values> columns(3);
  for (Index row = 0; row < 100; ++row) {
    columns[0].push_back(x[row / 2]);
    columns[1].push_back(static_cast<double>(row % 2));
    columns[2].push_back(y[row / 2]);
  }
  CHECK_THAT(Fitted(tableOf(columns)).notes(), mentions("at or near the upper bound") && mentions("\"x2\""));
  CHECK(Fitted(table).result.notes.empty());
}

}  // namespace gpscope::test
