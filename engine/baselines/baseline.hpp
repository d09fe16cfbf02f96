#pragma once

#include <functional>

#include "baselines/standardiser.hpp"
#include "core/random.hpp"

namespace gpscope {

/// What is left out is chosen from the data.
struct BaselineOptions {
  std::optional<std::vector<Index>> hidden{};
  std::optional<Index> batch{};
  /// Left out, a network with hidden layers sets a tenth of the rows aside, and keeps the weights that did
  /// best on them.
  std::optional<Index> epochs{};
  /// Given, it is constant. Left out, it falls to zero over the second half of the steps.
  std::optional<double> rate{};
  std::uint64_t seed = kDefaultSeed;
};

/// Throws InputError for options past the limits.
void requireWithinLimits(const BaselineOptions& options);

/// The training loss, averaged over some steps, against the epochs that had passed.
struct LossCurve {
  std::vector<double> epochs;
  std::vector<double> losses;
};

/// The training went wrong, and there is no result.
struct Divergence : ComputeError {
  using ComputeError::ComputeError;
};

/// Linear or softmax regression, or a multilayer perceptron, trained by minibatch gradient descent.
class Baseline {
 public:
  /// The rows outlive it. Throws InputError for options past the limits.
  Baseline(Backend& backend, const Observations& rows, BaselineOptions options);

  /// Throws Divergence, MemoryShortage and Cancelled.
  void train(Monitor& monitor, const std::function<void(const LossCurve&)>& onProgress = {});

  // These are for after that.
  /// A row for each of the rows: the means of the targets, or the logits of the classes.
  Matrix predict(const Observations& rows, Monitor& monitor);
  /// The first target's mean squared error, on the rows that were set aside or else on those it was trained
  /// on.
  double noiseVariance(Monitor& monitor);
  const LossCurve& curve() const { return curve_; }
  double secondsPerEpoch() const { return secondsDescending_ / curve_.epochs.back(); }

 private:
  bool descendAt(double rate, Monitor& monitor, const std::function<void(const LossCurve&)>& onProgress);
  Index stepCount() const;
  bool hasDiverged(std::span<const double> latestLosses, bool isFinished, Monitor& monitor) const;
  std::vector<Matrix> startingWeights(Random& random, Monitor& monitor) const;
  /// The mean.
  double lossOn(const Examples& examples, Monitor& monitor) const;

  Backend& backend_;
  const Observations& rows_;
  BaselineOptions options_;
  Standardiser standardiser_;
  std::vector<Index> trained_;
  std::vector<Index> setAside_;
  NetworkShape shape_;
  std::unique_ptr<Network> network_;
  LossCurve curve_;
  double secondsDescending_ = 0;
};

}  // namespace gpscope
