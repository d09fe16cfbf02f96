#include "baselines/baseline.hpp"

#include <fmt/core.h>

#include "core/statistics.hpp"
#include "core/stopwatch.hpp"

namespace gpscope {
namespace {

constexpr Index kMostLayers = 16;
constexpr Index kMostUnits = 16'384;
constexpr Index kFewestRowsToSetAside = 30;

/// One shuffled epoch after another, without a break between them.
class Shuffler {
 public:
  Shuffler(Index examples, Random& random) : examples_(examples), random_(random) {}

  std::vector<std::int32_t> next(Index count) {
    std::vector<std::int32_t> order(count);
    for (std::int32_t& example : order) {
      if (left_.empty()) left_ = random_.permutation(examples_);
      example = static_cast<std::int32_t>(left_.back());
      left_.pop_back();
    }
    return order;
  }

 private:
  Index examples_;
  Random& random_;
  std::vector<Index> left_;
};

NetworkShape shapeFor(const Observations& rows, Index trained, const BaselineOptions& options) {
  return {options.hidden.value_or(std::vector<Index>{trained >= 10'000 ? 400 : 96}),
          rows.areClasses ? Loss::crossEntropy : Loss::squaredError,
          std::min(trained, options.batch.value_or(100))};
}

/// For some of `count` steps, at a rate that is constant or falls to zero over the second half.
std::vector<double> ratesOf(Range steps, Index count, double rate, bool isConstant) {
  std::vector<double> rates;
  for (Index step = steps.begin; step < steps.end; ++step) {
    const double left = static_cast<double>(count - step) / static_cast<double>(count);
    rates.push_back(isConstant ? rate : rate * std::min(1.0, 2 * left));
  }
  return rates;
}

}  // namespace

void requireWithinLimits(const BaselineOptions& options) {
  const std::vector<Index> hidden = options.hidden.value_or(std::vector<Index>());
  if (std::ssize(hidden) > kMostLayers ||
      std::ranges::any_of(hidden, [](Index units) { return units < 1 || units > kMostUnits; }))
    throw InputError(
        fmt::format("The limit is {} hidden layers, of 1 to {} units.", kMostLayers, kMostUnits));
}

// Squared error is curved as much as the inputs vary, and cross-entropy at most a quarter as much.
Baseline::Baseline(Backend& backend, const Observations& rows, BaselineOptions options)
    : backend_(backend),
      rows_(rows),
      options_(std::move(options)),
      standardiser_(rows, rows.areClasses ? 100 : 8),
      trained_(sequence(rows.count())) {
  requireWithinLimits(options_);
  const bool isLinear = options_.hidden && options_.hidden->empty();
  if (isLinear) standardiser_.decorrelate(rows);
  if (!isLinear && !options_.epochs && rows.count() >= kFewestRowsToSetAside) {
    trained_ = Random(options_.seed).permutation(rows.count());
    setAside_.assign(trained_.end() - rows.count() / 10, trained_.end());
    trained_.resize(trained_.size() - setAside_.size());
    std::ranges::sort(trained_);
  }
  shape_ = shapeFor(rows, std::ssize(trained_), options_);
}

void Baseline::train(Monitor& monitor, const std::function<void(const LossCurve&)>& onProgress) {
  constexpr int kMostAttempts = 4;
  network_ = std::make_unique<Network>(backend_, standardiser_.examplesOf(rows_, trained_), shape_, monitor);
  double rate = options_.rate.value_or(0.1);
  for (int attempt = 1; !descendAt(rate, monitor, onProgress); ++attempt) {
    if (options_.rate || attempt == kMostAttempts)
      throw Divergence(fmt::format("The training diverged at a rate of {:.3g}. Try a lower one.", rate));
    rate /= 3;
  }
}

/// Returns false if it diverges.
bool Baseline::descendAt(double rate, Monitor& monitor,
                         const std::function<void(const LossCurve&)>& onProgress) {
  const Index examples = std::ssize(trained_);
  const Index steps = stepCount();
  Random random(options_.seed);
  network_->setWeights(startingWeights(random, monitor), monitor);
  Shuffler shuffler(examples, random);
  const Examples setAside = standardiser_.examplesOf(rows_, setAside_);
  std::pair<double, std::vector<Matrix>> best{HUGE_VAL, {}};
  curve_ = {};
  secondsDescending_ = 0;
  for (const Range some : split({0, steps}, Network::kStepsAtOnce)) {
    const Stopwatch stopwatch;
    const std::vector<double> losses =
        network_->descend(shuffler.next(some.size() * shape_.batch),
                          ratesOf(some, steps, rate, options_.rate.has_value()), monitor);
    secondsDescending_ += stopwatch.seconds();
    const bool isLast = some.end == steps;
    if (hasDiverged(losses, isLast, monitor)) return false;
    curve_.epochs.push_back(static_cast<double>(some.end * shape_.batch) / static_cast<double>(examples));
    curve_.losses.push_back(summarise(losses).mean);
    monitor.setProgress(static_cast<double>(some.end) / static_cast<double>(steps));
    if (onProgress) onProgress(curve_);
    const bool endsEpoch = some.begin * shape_.batch / examples < some.end * shape_.batch / examples;
    if (setAside_.empty() || !(endsEpoch || isLast)) continue;
    if (const double unseen = lossOn(setAside, monitor); unseen < best.first)
      best = {unseen, network_->weights(monitor)};
  }
  if (!best.second.empty()) network_->setWeights(best.second, monitor);
  return true;
}

Index Baseline::stepCount() const {
  constexpr Index kUsualEpochs = 20;
  constexpr Index kFewestUsualSteps = 10'000;
  const Index steps =
      divideRoundingUp(options_.epochs.value_or(kUsualEpochs) * std::ssize(trained_), shape_.batch);
  return options_.epochs ? steps : std::max(steps, kFewestUsualSteps);
}

// A few batches may have a high loss for holding an outlier, so all the rows decide. So they do after a short
// run, whose losses say little of its last step.
bool Baseline::hasDiverged(std::span<const double> latestLosses, bool isFinished, Monitor& monitor) const {
  // A model that knows nothing has a loss of a half for each target, or the logarithm of the number of
  // classes.
  const auto outputs = static_cast<double>(rows_.targetCount());
  const double ignorant = rows_.areClasses ? std::log(outputs) : outputs / 2;
  const double highest = (isFinished ? 2 : 1000) * ignorant;
  const bool isShort = curve_.losses.empty() && isFinished;
  if (!isShort && summarise(latestLosses).mean < highest && latestLosses.back() < highest) return false;
  return !(lossOn(standardiser_.examplesOf(rows_, trained_), monitor) < highest);
}

// Uniform within one over the root of a unit's inputs, as is usual. A linear model has no symmetry to break,
// and from zero it gives no weight to what never varied.
std::vector<Matrix> Baseline::startingWeights(Random& random, Monitor& monitor) const {
  std::vector<Matrix> weights = network_->weights(monitor);
  for (Matrix& layer : weights) {
    const double reach = shape_.hidden.empty() ? 0 : 1 / std::sqrt(layer.columns() - 1);
    for (double& weight : layer.values()) weight = random.uniform(-reach, reach);
  }
  return weights;
}

double Baseline::lossOn(const Examples& examples, Monitor& monitor) const {
  const Matrix outputs = network_->outputs(examples, monitor);
  const ConstFloatView targets =
      examples.view().rowBlock({examples.inputs() + 1, examples.inputs() + 1 + examples.targets()});
  std::vector<float> values(outputs.columns());
  constexpr float kNoStep = 0;
  double sum = 0;
  for (Index example = 0; example < examples.count(); ++example) {
    for (Index i = 0; i < outputs.columns(); ++i) values[i] = static_cast<float>(outputs(example, i));
    float loss = 0;
    Score{{values.data(), outputs.columns(), 1},
          targets.columnBlock(only(example)),
          shape_.loss,
          &kNoStep,
          &loss}
        .scoreExample(0);
    sum += loss;
  }
  return sum / static_cast<double>(examples.count());
}

Matrix Baseline::predict(const Observations& rows, Monitor& monitor) {
  return standardiser_.inTargetUnits(
      network_->outputs(standardiser_.examplesOf(rows, sequence(rows.count())), monitor));
}

double Baseline::noiseVariance(Monitor& monitor) {
  const Observations rows = rows_.subset(setAside_.empty() ? trained_ : setAside_);
  const Matrix means = predict(rows, monitor);
  double sum = 0;
  for (Index row = 0; row < rows.count(); ++row) sum += std::pow(means(row, 0) - rows.targets(row, 0), 2);
  return sum / static_cast<double>(rows.count());
}

}  // namespace gpscope
