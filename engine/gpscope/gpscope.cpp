#include "gpscope/gpscope.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/output_file.hpp"
#include "core/text.hpp"
#include "covariance/parser.hpp"
#include "data/complete_rows.hpp"
#include "data/matching.hpp"
#include "gp/classifier.hpp"
#include "gp/fit.hpp"
#include "gp/prediction.hpp"
#include "gp/project.hpp"
#include "gp/sampling.hpp"
#include "gpscope/arrays.hpp"

namespace gpscope {
namespace {

RunOptions runOptions(const DeviceSettings& settings) {
  if (settings.tiles < 0 || settings.threads < 0) throw InputError("Tiles and threads cannot be negative.");
  RunOptions run{.device = parseDevice(settings.device),
                 .cpu = {.lanes = settings.threads},
                 .solver = parseSolver(settings.solver)};
  if (settings.tiles > 0) run.tiles.count = settings.tiles;
  return run;
}

Model modelOf(const FitSettings& settings) {
  return {parseKernel(settings.kernel), settings.noise.empty() ? Parameter{} : parseNoise(settings.noise),
          parsePriorMean(settings.mean)};
}

OptimiserOptions optimiserOf(const FitSettings& settings) {
  if (settings.steps < 0 || !(settings.rate > 0 && std::isfinite(settings.rate)))
    throw InputError("The steps cannot be negative, and the rate must be positive.");
  return {parseOptimiser(settings.optimizer), settings.steps, settings.rate, settings.seed};
}

Model withValues(Model model, std::span<const double> values) {
  const std::vector<Parameter*> parameters = parametersOf(model);
  if (values.size() != parameters.size())
    throw InputError("The model has " + countOf(std::ssize(parameters), "hyperparameter") + ".");
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool isAllowed = values[i] > 0 || (values[i] == 0 && parameters[i] == &model.noise);
    if (!isAllowed || std::isinf(values[i])) throw InputError("Hyperparameters must be positive and finite.");
    parameters[i]->value = values[i];
  }
  return model;
}

/// A program means every row and column that it passes, so none is dropped as a copy or a row counter.
DataOptions everythingIn(const Table& table, Index inputs, const FitSettings& settings) {
  DataOptions options{.target = settings.targetName,
                      .keepRepeats = true,
                      .moreTargets = settings.moreTargetNames,
                      .classify = !settings.classNames.empty()};
  for (Index i = 0; i < inputs; ++i) options.inputs.push_back(table.columns[i].name);
  if (!settings.noiseSd.empty()) options.noiseSd = table.columns[inputs].name;
  return options;
}

/// Sets one of `count` values of each point, in an array that holds one point after another.
void interleave(std::vector<double>& all, std::span<const double> values, Index place, Index count) {
  all.resize(values.size() * count);
  for (Index point = 0; point < std::ssize(values); ++point) all[point * count + place] = values[point];
}

/// `values` has a row for each of the complete rows, or nothing if there are none.
std::vector<double> byPoint(const Matrix& values, const CompleteRows& rows, Index count) {
  std::vector<double> all;
  for (Index i = 0; i < count; ++i)
    interleave(all, rows.scatter(values.rows() > 0 ? values.column(i) : std::span<const double>()), i, count);
  return all;
}

std::vector<double> valuesOf(const Matrix& matrix) {
  return {matrix.values().begin(), matrix.values().end()};
}

}  // namespace

struct GaussianProcess::State {
  State(Project opened, const DeviceSettings& device)
      : project(std::move(opened)),
        dataset(makeDataset(project.table, project.data)),
        regressor(runOptions(device)) {
    for (const Index input : dataset.columns.inputs) {
      const Column& column = project.table.columns[input];
      headings.push_back({.name = column.name, .type = column.type, .categories = column.categories});
    }
  }

  CompleteRows rowsOf(PointArray points) const {
    const Table table = tableOfPoints(points, headings);
    return CompleteRows(MatchedTable(table, project.table, dataset, project.data).points());
  }

  static std::unique_ptr<State> ofFitted(Project project, const std::string& source,
                                         const DeviceSettings& device) {
    auto state = std::make_unique<State>(std::move(project), device);
    state->project.model = fittedModel(state->project, state->dataset, source);
    state->regressor.condition(state->dataset.training, state->project.model);
    state->regressor.prepare({});
    state->method = state->regressor.method();
    if (!state->method.handover.empty()) state->dataset.notes.push_back(state->method.handover);
    return state;
  }

  /// Holding the fitted model, whatever else has been tried since.
  Regressor& fitted() {
    if (std::exchange(holdsTrial, false)) regressor.condition(dataset.training, project.model);
    return regressor;
  }

  Posterior posterior(const CompleteRows& rows, Spread spread, const std::stop_token& stop) {
    Monitor monitor(stop);
    return posteriorAt(fitted(), rows.points(), spread, monitor);
  }

  Index targetCount() const { return dataset.training.targetCount(); }

  void requireOneTarget() const {
    if (targetCount() > 1) throw InputError("Covariances and samples are for one numeric target.");
  }

  Project project;
  Dataset dataset;
  Regressor regressor;
  std::vector<Column> headings;
  Method method;
  std::optional<Link> link;  // once it is needed
  bool holdsTrial = false;
};

GaussianProcess::GaussianProcess(std::unique_ptr<State> state) : state_(std::move(state)) {}
GaussianProcess::GaussianProcess(GaussianProcess&&) noexcept = default;
GaussianProcess& GaussianProcess::operator=(GaussianProcess&&) noexcept = default;
GaussianProcess::~GaussianProcess() = default;

GaussianProcess GaussianProcess::fit(PointArray points, std::span<const double> targets,
                                     const FitSettings& settings, const DeviceSettings& device,
                                     const std::stop_token& stop) {
  Project project{trainingTable(points, targets, settings)};
  project.data = everythingIn(project.table, static_cast<Index>(points.inputs), settings);
  auto state = std::make_unique<State>(std::move(project), device);

  Monitor monitor(stop);
  const Fit result =
      gpscope::fit(state->regressor, state->dataset, modelOf(settings), optimiserOf(settings), monitor);
  state->project.model = result.model;
  state->method = result.method;
  state->dataset.notes.append_range(result.notes);
  return GaussianProcess(std::move(state));
}

GaussianProcess GaussianProcess::load(const std::string& path, const DeviceSettings& device) {
  return GaussianProcess(State::ofFitted(loadProject(path), path, device));
}

GaussianProcess GaussianProcess::parse(std::string_view text, const DeviceSettings& device) {
  const std::string source = "the text";
  return GaussianProcess(State::ofFitted(parseProject(text, source), source, device));
}

void GaussianProcess::save(const std::string& path) const { writeFile(path, text()); }
std::string GaussianProcess::text() const { return serialise(state_->project); }

std::vector<double> GaussianProcess::mean(PointArray points, const std::stop_token& stop) {
  // The mean of a log-normal value depends on the variance of its logarithm.
  if (state_->dataset.logTarget) return predict(points, stop).mean;
  const CompleteRows rows = state_->rowsOf(points);
  return byPoint(state_->posterior(rows, Spread::none, stop).means, rows, state_->targetCount());
}

Estimate GaussianProcess::predict(PointArray points, const std::stop_token& stop) {
  const CompleteRows rows = state_->rowsOf(points);
  const Posterior posterior = state_->posterior(rows, Spread::variance, stop);
  const Index count = state_->targetCount();
  Estimate estimate;
  for (Index target = 0; target < count; ++target) {
    const Prediction prediction = inTargetUnits(ofTarget(posterior, state_->regressor, target),
                                                state_->regressor, state_->dataset.logTarget, {}, target);
    interleave(estimate.mean, rows.scatter(prediction.mean), target, count);
    interleave(estimate.functionSd, rows.scatter(prediction.function.deviation), target, count);
    interleave(estimate.observationSd, rows.scatter(prediction.observation.deviation), target, count);
  }
  return estimate;
}

std::vector<double> GaussianProcess::probabilities(PointArray points, const std::stop_token& stop) {
  if (!state_->dataset.hasClasses()) throw InputError("The model has no classes.");
  const CompleteRows rows = state_->rowsOf(points);
  Monitor monitor(stop);
  const Link link =
      state_->link ? *state_->link : state_->link.emplace(calibrate(state_->fitted(), monitor).link);
  return byPoint(link.probabilitiesOf(state_->posterior(rows, Spread::none, stop).means), rows,
                 state_->targetCount());
}

std::vector<double> GaussianProcess::covariance(PointArray points, const std::stop_token& stop) {
  state_->requireOneTarget();
  const CompleteRows rows = state_->rowsOf(points);
  Posterior posterior = state_->posterior(rows, Spread::covariance, stop);
  if (state_->dataset.logTarget) exponentiateCovariance(posterior);
  return valuesOf(rows.scatter(std::move(posterior.covariance)));
}

std::vector<double> GaussianProcess::sample(PointArray points, int count, std::uint64_t seed,
                                            const std::stop_token& stop) {
  state_->requireOneTarget();
  if (count < 1) throw InputError("The number of samples must be positive.");
  const CompleteRows rows = state_->rowsOf(points);
  Monitor monitor(stop);
  const Matrix draws =
      inTargetUnits(drawSamples(state_->fitted(), rows.points(), Belief::posterior, count, seed, monitor),
                    state_->dataset.logTarget);
  std::vector<double> values;
  for (Index i = 0; i < count; ++i) values.append_range(rows.scatter(draws.column(i)));
  return values;
}

double GaussianProcess::logLikelihood(const std::stop_token& stop) {
  Monitor monitor(stop);
  return state_->fitted().solve({}, monitor).logLikelihood;
}

Likelihood GaussianProcess::likelihoodAt(std::span<const double> values, bool withGradient,
                                         const std::stop_token& stop) {
  const Model trial = withValues(state_->project.model, values);
  state_->holdsTrial = true;
  state_->regressor.condition(state_->dataset.training, trial);
  Monitor monitor(stop);
  const Solution solution =
      state_->regressor.attempt({withGradient ? Inverse::gradient : Inverse::none}, monitor);
  if (solution.outcome != Outcome::done)
    return {-std::numeric_limits<double>::infinity(), std::vector<double>(withGradient ? values.size() : 0)};
  return {solution.logLikelihood, withGradient ? likelihoodGradient(trial, solution) : std::vector<double>()};
}

std::string GaussianProcess::kernel() const { return toString(state_->project.model.kernel); }
double GaussianProcess::noiseVariance() const { return state_->project.model.noise.value.value_or(0); }
const std::vector<std::string>& GaussianProcess::notes() const { return state_->dataset.notes; }

std::string GaussianProcess::device() const { return state_->method.lanes.device; }
std::string GaussianProcess::solver() const { return std::string(nameOf(state_->method.solver())); }

std::vector<Hyperparameter> GaussianProcess::hyperparameters() const {
  const Model& model = state_->project.model;
  const std::vector<std::string> names = parameterNames(model);
  std::vector<Hyperparameter> all;
  for (const Parameter& each : parametersOf(model))
    all.push_back({names[all.size()], each.value.value(), each.fixed});
  return all;
}

FitSettings GaussianProcess::settings() const {
  const Model& model = state_->project.model;
  const Dataset& dataset = state_->dataset;
  const std::vector<std::string> none;
  return {.kernel = kernel(),
          .noise = toString(model.noise),
          .mean = std::string(nameOf(model.mean)),
          .inputNames = inputNames(),
          .targetName = dataset.targetName,
          .moreTargetNames = dataset.hasClasses()
                                 ? none
                                 : std::vector(dataset.targetNames.begin() + 1, dataset.targetNames.end()),
          .classNames = dataset.hasClasses() ? dataset.targetNames : none};
}

std::vector<std::string> GaussianProcess::inputNames() const {
  std::vector<std::string> names(state_->headings.size());
  std::ranges::transform(state_->headings, names.begin(), &Column::name);
  return names;
}

std::vector<std::string> GaussianProcess::categories(std::size_t input) const {
  if (input >= state_->headings.size())
    throw InputError("The model has no input " + std::to_string(input) + ".");
  return state_->headings[input].categories;
}

}  // namespace gpscope
