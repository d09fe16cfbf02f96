#include "gp/scales.hpp"

#include <algorithm>
#include <cmath>

#include "core/sorting.hpp"
#include "core/statistics.hpp"

namespace gpscope {
namespace {

/// Values that differ only by rounding count as one.
std::vector<double> gapsBetween(std::span<const double> values, double range) {
  std::vector<double> sorted(values.begin(), values.end());
  sortAscending(sorted);
  std::vector<double> gaps;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i] - sorted[i - 1] > 1e-11 * range) gaps.push_back(sorted[i] - sorted[i - 1]);
  }
  return gaps;
}

double positiveOr(double value, double fallback) { return value > 0 ? value : fallback; }

}  // namespace

double Interval::at(double position) const { return low * std::pow(high / low, position); }

DataScales::DataScales(const Observations& observations, PriorMean mean)
    : rows_(static_cast<double>(observations.count())), areClasses_(observations.areClasses) {
  for (Index input = 0; input < observations.inputs.columns(); ++input) {
    const std::span<const double> values = observations.inputs.column(input);
    const Summary summary = summarise(values);
    const std::vector<double> gaps = gapsBetween(values, summary.range());
    inputs_.push_back(summary.deviation > 0 && !gaps.empty()
                          ? InputScale{median(gaps), quantile(gaps, 0.1), summary.deviation, summary.range()}
                          : InputScale{1, 1, 1, 1});
  }
  const auto count = static_cast<double>(observations.targetCount());
  double variance = 0;
  double squaredMean = 0;
  for (Index target = 0; target < observations.targetCount(); ++target) {
    const Summary summary = summarise(observations.target(target));
    const double unit = observations.unitOf(target);
    variance += std::pow(summary.deviation / unit, 2) / count;
    squaredMean += std::pow(summary.mean / unit, 2) / count;
  }
  signal_ = positiveOr(variance + (mean == PriorMean::zero ? squaredMean : 0), 1);
  scatter_ = positiveOr(variance, signal_);
}

Interval DataScales::plausible(const Kernel& kernel, ParameterId id) const {
  const Term& term = kernel.terms[id.term];
  if (id.role == Role::variance) return {1e-2 * scatter_, signal_};
  if (term.kind == TermKind::periodic && id.role == Role::length) return {0.3, 3};
  if (term.kind == TermKind::rq && id.role == Role::shape) return {0.2, 5};
  const InputScale scale = scaleOf(term, id);
  if (id.role == Role::shape) return {std::min(4 * scale.spacing, scale.range), scale.range};

  const auto dimensions = static_cast<double>(term.inputs.size());
  const double spread = std::sqrt(12.0) * scale.deviation;  // the range of evenly spread values
  const double amongAllInputs = spread * std::pow(rows_, -1 / dimensions);
  const double gap = dimensions == 1 ? scale.spacing : std::max(scale.spacing, amongAllInputs);
  const double longest = spread * std::sqrt(dimensions);
  return {std::min(gap, longest / 4), longest};
}

Interval DataScales::bounds(const Kernel& kernel, ParameterId id) const {
  const Term& term = kernel.terms[id.term];
  if (id.role == Role::variance) return {1e-10 * scatter_, 1e8 * signal_};
  if (term.kind == TermKind::periodic && id.role == Role::length) return {1e-2, 1e4};
  if (term.kind == TermKind::rq && id.role == Role::shape) return {1e-4, 1e6};
  const InputScale scale = scaleOf(term, id);
  if (id.role == Role::shape) return {scale.finest, 100 * scale.range};
  return {scale.spacing / 10, 1e6 * scale.range};
}

// Within a class its indicator is exactly constant, which the likelihood would take for an absence of noise.
// The model would then bend round every stray label.
Interval DataScales::noiseBounds() const { return {(areClasses_ ? 0.1 : 1e-10) * scatter_, 10 * signal_}; }

DataScales::InputScale DataScales::scaleOf(const Term& term, ParameterId id) const {
  if (id.role == Role::length && !term.sharedLength) return inputs_[term.inputs[id.length]];
  InputScale shared = inputs_[term.inputs.front()];
  double squares = 0;
  for (const Index input : term.inputs) {
    shared.spacing = std::min(shared.spacing, inputs_[input].spacing);
    shared.finest = std::min(shared.finest, inputs_[input].finest);
    shared.range = std::max(shared.range, inputs_[input].range);
    squares += inputs_[input].deviation * inputs_[input].deviation;
  }
  shared.deviation = std::sqrt(squares / static_cast<double>(term.inputs.size()));
  return shared;
}

}  // namespace gpscope
