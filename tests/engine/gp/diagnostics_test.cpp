#include "gp/diagnostics.hpp"

#include <numeric>

#include "core/statistics.hpp"
#include "gp/sampling.hpp"
#include "gp/suggestions.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/fitted.hpp"
#include "support/problems.hpp"

namespace gpscope::test {
namespace {

/// The first of scikit-learn's cases, which has one input.
struct KnownFit {
  explicit KnownFit(KnownCase given = knownCases().front()) : known(std::move(given)) {
    regressor.condition({known.problem.inputs, known.problem.targets},
                        {known.problem.kernel, {known.problem.noise[0]}, PriorMean::zero});
  }

  KnownCase known;
  Regressor regressor{runOptions({.count = 4})};
  Monitor monitor;
};

/// Of the columns, about `mean`.
Matrix sampleCovariance(const Matrix& samples, const Values& mean) {
  Matrix sums(samples.rows(), samples.rows());
  for (Index s = 0; s < samples.columns(); ++s) {
    for (Index i = 0; i < samples.rows(); ++i) {
      for (Index j = 0; j < samples.rows(); ++j) {
        sums(i, j) +=
            (samples(i, s) - mean[i]) * (samples(j, s) - mean[j]) / static_cast<double>(samples.columns());
      }
    }
  }
  return sums;
}

}  // namespace

TEST_CASE("Leave-one-out in closed form equals scikit-learn's refits", "[model]") {
  for (const KnownCase& known : knownCases()) {
    CAPTURE(known.expression);
    KnownFit model(known);
    const Validation validation =
        leaveOneOut(model.regressor, model.regressor.solve({Inverse::diagonal}, model.monitor));
    CHECK(error(validation.mean, known.looMean) < 1e-10);
    CHECK(error(validation.variance, known.looVariance) < 1e-10);
  }
}

TEST_CASE("Scores follow their definitions") {
  const Validation validation{{1, 10}, {0, 4}, {1, 4}, {0, 1}};
  CHECK(validation.standardisedResiduals() == Values{1, 3});
  CHECK_THAT(validation.scores().rmse, WithinRel(std::sqrt(18.5)));
  CHECK_THAT(validation.scores().nll, WithinAbs((1.418938533 + 6.112085714) / 2, 1e-8));
  CHECK(validation.scores().coverage95 == 0.5);
}

TEST_CASE_METHOD(KnownFit, "Held-out rows are predicted with the noise included", "[model]") {
  const Validation validation = validateOn(regressor, {known.points, Matrix(5, 1)}, monitor);
  CHECK(error(validation.mean, known.mean) < 1e-10);
  for (Index i = 0; i < 5; ++i)
    CHECK_THAT(validation.variance[i], WithinAbs(known.covariance(i, i) + 0.05, 1e-10));
}

TEST_CASE_METHOD(KnownFit, "Samples have the mean and covariance of their belief, and follow the seed",
                 "[model]") {
  const auto draw = [&](Belief belief, Index count, std::uint64_t seed) {
    return drawSamples(regressor, known.points, belief, count, seed, monitor);
  };
  CHECK(error(sampleCovariance(draw(Belief::posterior, 20'000, 1), known.mean).values(),
              known.covariance.values()) < 0.04);
  const Reference uninformed(known.problem.kernel, Matrix(1, 1, 1e6), Values{0}, Values{1});
  CHECK(error(sampleCovariance(draw(Belief::prior, 20'000, 1), Values(5)).values(),
              uninformed.covariance(known.points).values()) < 0.04);
  CHECK(draw(Belief::posterior, 2, 1) == draw(Belief::posterior, 2, 1));
  CHECK(draw(Belief::posterior, 2, 1) != draw(Belief::posterior, 2, 2));
}

TEST_CASE_METHOD(KnownFit, "A log target's median, mean and bands are those of a log-normal", "[model]") {
  Posterior posterior = posteriorAt(regressor, known.points, Spread::covariance, monitor);
  const Prediction prediction = inTargetUnits(posterior, regressor, true);
  exponentiateCovariance(posterior);
  // By simulation, at the point with the widest spread.
  Random random(1);
  const Values function = mapped(Values(400'000), [&](double) {
    return std::exp(known.mean[0] + std::sqrt(known.covariance(0, 0)) * random.normal());
  });
  const Values observed =
      mapped(function, [&](double value) { return value * std::exp(std::sqrt(0.05) * random.normal()); });
  CHECK_THAT(prediction.median[0], WithinRel(median(observed), 0.01));
  CHECK_THAT(prediction.mean[0], WithinRel(summarise(observed).mean, 0.01));
  CHECK_THAT(prediction.function.deviation[0], WithinRel(summarise(function).deviation, 0.03));
  CHECK_THAT(prediction.observation.upper[0], WithinRel(quantile(observed, 0.975), 0.02));
  CHECK_THAT(posterior.covariance(0, 0), WithinRel(std::pow(prediction.function.deviation[0], 2), 1e-10));
}

TEST_CASE("Relevance recovers each input's share of the variance", "[model]") {
  Random random(1);
  const std::vector inputs{uniformValues(150, 1, random), uniformValues(150, 1000, random),
                           uniformValues(150, 1, random)};
  Values y(150);
  for (Index row = 0; row < 150; ++row)
    y[row] = inputs[0][row] + 0.002 * inputs[1][row] + 0.01 * random.normal();
  Fitted fitted(tableOf({inputs[0], inputs[1], inputs[2], y}));
  CHECK(error(inputRelevance(fitted.regressor, fitted.dataset.variables, random, fitted.monitor),
              Values{0.2, 0.8, 0}) < 0.05);
}

TEST_CASE("Suggestions go to the holes in the data, or to the best value", "[model]") {
  Values x = evenlySpaced(0, 10, 101);
  std::erase_if(x, [](double t) { return std::abs(t - 3) < 1.15 || std::abs(t - 8) < 0.85; });
  Fitted fitted(tableOf({x, noisy(mapped(x, [](double t) { return t * std::sin(t); }), 0.02, 1)}));
  Random random(1);
  const Matrix candidates = candidatePoints(fitted.dataset, random);
  const auto suggest = [&](Goal goal) {
    return suggestPoints(fitted.regressor, candidates, goal, 2, fitted.monitor).points;
  };
  CHECK_THAT(suggest(Goal::uncertainty)(0, 0), WithinAbs(3, 0.2));
  CHECK_THAT(suggest(Goal::uncertainty)(1, 0), WithinAbs(8, 0.2));
  CHECK_THAT(suggest(Goal::maximum)(0, 0), WithinAbs(7.979, 0.1));  // where tan t = -t
  CHECK_THAT(suggest(Goal::minimum)(0, 0), WithinAbs(10, 0.1));
}

TEST_CASE_METHOD(KnownFit, "Expected improvement equals its integral", "[model]") {
  const Reference reference = known.problem.reference();
  const double best = std::ranges::max(reference.mean(known.problem.inputs));
  const Matrix far(1, 1, -3.97);
  const double mean = reference.mean(far)[0];
  const double deviation = std::sqrt(reference.variance(far)[0]);
  double integral = 0;
  for (const double z : evenlySpaced(-8, 8, 16'001)) {
    integral += std::max(mean + deviation * z - best, 0.0) * std::exp(-z * z / 2) /
                std::sqrt(2 * std::numbers::pi) * 1e-3;
  }
  CHECK_THAT(suggestPoints(regressor, far, Goal::maximum, 1, monitor).scores.at(0),
             WithinAbs(integral, 1e-6));
}

}  // namespace gpscope::test
