#include <cmath>

#include "core/files.hpp"
#include "gp/project.hpp"
#include "gpscope/gpscope.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"
#include "support/problems.hpp"

namespace gpscope::test {
namespace {

Values rowByRow(const Matrix& points) {
  Values values(points.values().size());
  copyTransposed(points.view(), {values.data(), points.columns(), points.rows(), points.columns()});
  return values;
}

/// One of scikit-learn's cases, on three inputs.
struct KnownModel {
  KnownCase known = knownCases()[1];
  Values inputs = rowByRow(known.problem.inputs);
  Values testValues = rowByRow(known.points);
  PointArray points{testValues, 3};
  GaussianProcess model =
      GaussianProcess::fit({inputs, 3}, known.problem.targets.values(),
                           {.kernel = known.expression, .noise = "0.05", .mean = "zero", .optimizer = "none"},
                           {.device = deviceUnderTest(), .tiles = 3});
};

TEST_CASE("The library gives a value for each target or class, one point after another", "[model]") {
  const std::vector<double> x{0, 1, 2, 3};
  const DeviceSettings device{.device = deviceUnderTest()};
  FitSettings settings{.kernel = "rbf(variance=1, length=0.01)",
                       .noise = "1",
                       .mean = "zero",
                       .optimizer = "none",
                       .moreTargetNames = {"z"}};
  auto several = GaussianProcess::fit({x}, std::vector<double>{2, 20, 4, 10, 6, 40, 8, 30}, settings, device);
  // The rows are unrelated, and half of each one's variance is noise.
  CHECK(error(several.mean({std::vector<double>{1, 3}}), std::vector<double>{2, 5, 4, 15}) < 1e-12);
  CHECK_THROWS_WITH(several.covariance({x}), mentions("one numeric target"));
  CHECK_THROWS_WITH(several.probabilities({x}), mentions("no classes"));

  settings.moreTargetNames.clear();
  settings.classNames = {"low", "high"};
  auto classifier = GaussianProcess::parse(
      GaussianProcess::fit({x}, std::vector<double>{0, 0, 1, 1}, settings, device).text(), device);
  CHECK(classifier.settings().classNames == settings.classNames);
  CHECK(error(classifier.mean({std::vector<double>{2}}), std::vector<double>{0, 0.5}) < 1e-12);
  CHECK(std::isnan(classifier.probabilities({std::vector<double>{NAN}}).at(1)));
}

}  // namespace

TEST_CASE_METHOD(KnownModel, "The library gives scikit-learn's values", "[model]") {
  CHECK(error(model.logLikelihood(), known.logLikelihood) < 1e-12);
  CHECK(error(model.mean(points), known.mean) < 1e-10);
  CHECK(error(model.covariance(points), known.covariance.values()) < 1e-10);
  const Estimate estimate = model.predict(points);
  CHECK(error(estimate.mean, known.mean) < 1e-10);
  CHECK(error(estimate.functionSd[2], std::sqrt(known.covariance(2, 2))) < 1e-10);
  CHECK(error(estimate.observationSd[2], std::sqrt(known.covariance(2, 2) + 0.05)) < 1e-10);
  CHECK(model.kernel() == known.expression);
  CHECK(model.noiseVariance() == 0.05);
}

TEST_CASE_METHOD(KnownModel, "The likelihood at other values leaves the model as it was", "[model]") {
  Values values;
  for (const Hyperparameter& each : model.hyperparameters()) values.push_back(each.value);
  CHECK(error(model.likelihoodAt(values, true).gradient, known.gradient) < 1e-10);
  values.back() = 0.3;
  known.problem.noise.assign(known.problem.noise.size(), 0.3);
  CHECK(error(model.likelihoodAt(values, false).logarithm, known.problem.reference().logLikelihood()) <
        1e-12);
  CHECK(error(model.mean(points), known.mean) < 1e-10);
  CHECK_THROWS_WITH(model.likelihoodAt(Values{1}, false), mentions("5 hyperparameters"));
}

TEST_CASE_METHOD(KnownModel, "The library's samples have the posterior's mean and variance") {
  constexpr int kDraws = 4000;
  const Values draws = model.sample(points, kDraws, 7);
  REQUIRE(draws.size() == kDraws * known.mean.size());
  Values third;
  for (std::size_t i = 2; i < draws.size(); i += known.mean.size()) third.push_back(draws[i]);
  CHECK_THAT(rootMeanSquareError(third, Values(kDraws, known.mean[2])) / std::sqrt(known.covariance(2, 2)),
             WithinAbs(1, 0.05));
}

TEST_CASE_METHOD(KnownModel, "A model that the library saves is a project, and loads again") {
  const ScratchFolder folder;
  model.save(folder.path("model.gpscope"));
  CHECK(loadProject(folder.path("model.gpscope")).table.rowCount() == 37);
  GaussianProcess loaded = GaussianProcess::load(folder.path("model.gpscope"));
  CHECK(loaded.inputNames() == std::vector<std::string>{"x1", "x2", "x3"});
  CHECK(error(loaded.mean(points), known.mean) < 1e-10);
}

TEST_CASE_METHOD(KnownModel, "A point with a missing input gets NaN, and the others their values") {
  testValues[4] = kMissing;
  const Values mean = model.mean(points);
  CHECK(std::isnan(mean[1]));
  CHECK(error(mean[2], known.mean[2]) < 1e-10);
}

TEST_CASE_METHOD(KnownModel, "The library names what it refuses, and a model outlives errors and a stop") {
  const Values three{1, 2, 3};
  const Values infinite{1, INFINITY, 3};
  CHECK_THROWS_WITH(GaussianProcess::fit({three, 2}, three), mentions("3 values do not make points of 2"));
  CHECK_THROWS_WITH(GaussianProcess::fit({three, 3}, three), mentions("1 point, but 3 targets"));
  CHECK_THROWS_WITH(GaussianProcess::fit({three}, infinite), mentions("Row 2 of \"y\" is inf"));
  CHECK_THROWS_WITH(GaussianProcess::fit({three}, three, {.inputNames = {"y"}}), mentions("Two columns"));
  CHECK_THROWS_WITH(GaussianProcess::fit({three}, three, {.optimizer = "sgd"}), mentions("not an optimiser"));
  CHECK_THROWS_WITH(model.predict({three}), mentions("1 input, but the model has 3"));

  std::stop_source stop;  // NOLINT(misc-const-correctness): the standard's request_stop() is not const
  stop.request_stop();
  CHECK_THROWS_AS(model.predict(points, stop.get_token()), Cancelled);
  CHECK(error(model.mean(points), known.mean) < 1e-10);
}

TEST_CASE("The library predicts from a project with categories and a log target") {
  Project project{parseTable("soil,y\nclay,10\nsand,1000\n")};
  project.data = {.inputs = {"soil"}, .logTarget = true};
  project.model = {boundKernel("rbf(variance=1, length=1)", 2), {.value = 1e-12}};
  const ScratchFolder folder;
  GaussianProcess model = GaussianProcess::load(folder.write("soil.gpscope", serialise(project)));
  CHECK(model.categories(0) == std::vector<std::string>{"clay", "sand"});
  CHECK(error(model.mean({Values{1, 0}}), Values{1000, 10}) < 1e-9);
  CHECK_THROWS_WITH(model.mean({Values{2}}), mentions("not the place of a category"));
}

}  // namespace gpscope::test
