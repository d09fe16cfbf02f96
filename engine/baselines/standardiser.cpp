#include "baselines/standardiser.hpp"

#include "backends/cpu/operations.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "structured/host_algebra.hpp"

namespace gpscope {
namespace {

constexpr Index kRowsAtOnce = 128;

float narrowed(double value) {
  constexpr double kFurthest = 1e15;  // whose square is still a float
  return static_cast<float>(std::clamp(value, -kFurthest, kFurthest));
}

}  // namespace

Standardiser::Standardiser(const Observations& training, double totalVariance)
    : variance_(std::min(1.0, totalVariance / static_cast<double>(training.inputs.columns()))),
      inputs_(training.inputs.columns()),
      targets_(training.targetCount()) {
  const auto scaleOf = [](std::span<const double> values, double deviation) {
    const Summary summary = summarise(values);
    return Scale{summary.mean, summary.deviation > 0 ? deviation / summary.deviation : 1};
  };
  shareOut(std::ssize(inputs_), training.count(), [&](Range some) {
    for (Index i = some.begin; i < some.end; ++i)
      inputs_[i] = scaleOf(training.inputs.column(i), std::sqrt(variance_));
  });
  for (Index i = 0; i < training.targetCount() && !training.areClasses; ++i)
    targets_[i] = scaleOf(training.target(i), 1);
}

void Standardiser::decorrelate(const Observations& training) {
  constexpr Index kMostDecorrelated = 256;
  // A few labels can often be told apart by chance, along directions in which the inputs barely vary.
  const Index fewestRowsForEach = training.areClasses ? 50 : 4;
  // The indicators of a category add up to one, and would not factor without it.
  constexpr double kRidge = 1e-9;
  const Index count = std::ssize(inputs_);
  if (count > kMostDecorrelated || training.count() < fewestRowsForEach * count) return;
  Matrix correlations(count, count);
  const std::vector<Index> all = sequence(training.count());
  for (const Range some : split({0, training.count()}, kRowsAtOnce)) {
    const Matrix examples =
        transposed(scaledInputs(training, std::span(all).subspan(some.begin, some.size())));
    cpu::runOnThisCore(Update{correlations.view(), examples.view(), examples.view()});
  }
  for (double& value : correlations.values()) value /= -variance_ * static_cast<double>(training.count());
  for (Index i = 0; i < count; ++i) correlations(i, i) = 1 + kRidge;
  std::vector<double> pivots(count);
  cpu::runOnThisCore(Factor{correlations.view(), pivots.data()});
  if (std::ranges::all_of(pivots, [](double pivot) { return pivot > 0; }))
    correlationFactor_ = std::move(correlations);
}

Matrix Standardiser::scaledInputs(const Observations& rows, std::span<const Index> places) const {
  Matrix inputs = selectRows(rows.inputs, places);
  for (Index i = 0; i < inputs.columns(); ++i)
    std::ranges::transform(inputs.column(i), inputs.column(i).begin(), inputs_[i]);
  if (correlationFactor_.rows() > 0) cpu::runOnThisCore(Solve{inputs.view(), correlationFactor_.view()});
  return inputs;
}

Examples Standardiser::examplesOf(const Observations& rows, std::span<const Index> places) const {
  Examples examples(std::ssize(places), std::ssize(inputs_), std::ssize(targets_));
  shareOut(examples.count(), examples.inputs(), [&](Range share) {
    for (const Range some : split(share, kRowsAtOnce)) {
      const Matrix inputs = scaledInputs(rows, places.subspan(some.begin, some.size()));
      for (Index each = some.begin; each < some.end; ++each) {
        for (Index i = 0; i < examples.inputs(); ++i)
          examples.input(each, i) = narrowed(inputs(each - some.begin, i));
        for (Index i = 0; i < examples.targets(); ++i)
          examples.target(each, i) = narrowed(targets_[i](rows.targets(places[each], i)));
      }
    }
  });
  return examples;
}

Matrix Standardiser::inTargetUnits(Matrix outputs) const {
  for (Index i = 0; const auto& [centre, factor] : targets_) {
    for (double& value : outputs.column(i)) value = centre + value / factor;
    ++i;
  }
  return outputs;
}

}  // namespace gpscope
