#include "choice/features.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/even_sample.hpp"
#include "core/statistics.hpp"
#include "structured/markov_model.hpp"

namespace gpscope {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// The features that one input alone would need, by a fit to measured ranks: a few for each length in its
/// range, and the terms of a Taylor series.
double rankAlong(const KernelFactor& factor, const KernelAxis& axis, double range) {
  if (factor.kind == TermKind::periodic) return 16 * axis.scale + 13 * std::pow(axis.scale, 0.2);
  const double lengths = range * axis.scale;
  const double perLength = 2.62 + (factor.kind == TermKind::rq ? 5.3 * std::pow(factor.shape, -0.68) : 0);
  return std::max(1.0, perLength * lengths + 6.5 * std::pow(lengths, 0.1));
}

double rankOf(const KernelFactor& factor, std::span<const KernelAxis> axes, std::span<const double> ranges) {
  if (factor.kind == TermKind::constant || factor.kind == TermKind::linear)
    return std::max(1, factor.axisCount);
  if (factor.kind != TermKind::rbf && factor.kind != TermKind::rq && factor.kind != TermKind::periodic)
    return kInfinity;
  std::vector<double> ranks;
  for (const KernelAxis& axis : axes) ranks.push_back(rankAlong(factor, axis, ranges[axis.input]));
  std::ranges::sort(ranks, std::greater());
  // Of all products of those features, only the low orders count: something between a simplex and a ball.
  double rank = 1;
  for (double place = 1; const double along : ranks) {
    rank *= std::max(along * std::pow(place, -0.45), 1 + (along - 1) / place);
    ++place;
  }
  return rank;
}

double rankOf(const CompiledKernel& kernel, std::span<const double> ranges) {
  double sum = 0;
  double product = 1;
  for (const KernelFactor& factor : kernel.factors()) {
    product *= rankOf(factor, std::span(kernel.axes()).subspan(factor.firstAxis, factor.axisCount), ranges);
    if (factor.productEnd == 1) sum += std::exchange(product, 1);
  }
  return sum;
}

/// The input whose range holds the most of its longest length.
Index mostStretchedInput(const CompiledKernel& kernel, std::span<const double> ranges) {
  std::vector<double> lengths(ranges.size());
  for (const KernelAxis& axis : kernel.axes()) {
    const double held = ranges[axis.input] * axis.scale;
    lengths[axis.input] = lengths[axis.input] > 0 ? std::min(lengths[axis.input], held) : held;
  }
  return std::ranges::max_element(lengths) - lengths.begin();
}

/// The sample shows clusters, but not distances much under its own spacing.
double shareWithin(const Reach& reach, const DataShape& shape) {
  const std::span<const double> positions = shape.sample.column(reach.input);
  Index near = 0;
  for (std::size_t i = 0; i < positions.size(); ++i)
    near += std::ranges::count_if(positions.first(i),
                                  [&](double x) { return std::abs(x - positions[i]) <= reach.distance; });
  const double even = reach.distance / shape.ranges[reach.input];
  constexpr Index kFewestPairs = 8;
  return near < kFewestPairs ? even : static_cast<double>(near) / std::pow(positions.size(), 2);
}

}  // namespace

DataShape::DataShape(ConstView inputs)
    : rows(inputs.rows), sample(selectRows(inputs, evenSample(rows, rows < 4000 ? 24 : 64))) {
  for (Index input = 0; input < inputs.columns; ++input) {
    const auto [low, high] = boundsOf(sample.column(input));
    ranges.push_back(high - low);
  }
}

Structure::Structure(const DataShape& shape, const CompiledKernel& kernel, double noiseShare)
    : rows(shape.rows),
      flopsPerEntry(kernel.flopsPerEntry()),
      noiseShare(noiseShare),
      rank(rankOf(kernel, shape.ranges)) {
  if (const auto model = MarkovModel::of(kernel)) states = model->states;
  const Index input = mostStretchedInput(kernel, shape.ranges);
  if (const double distance = kernel.reach(input, shape.ranges[input]); distance < kInfinity) {
    reach = {input, distance};
    bandwidth = static_cast<double>(rows) * shareWithin(*reach, shape);
  }
}

}  // namespace gpscope
