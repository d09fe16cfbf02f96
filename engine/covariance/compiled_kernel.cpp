#include "covariance/compiled_kernel.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/statistics.hpp"
#include "covariance/kernel.hpp"

namespace gpscope {
namespace {
namespace scalar {

#define GPSCOPE_FORMULA inline
using Native = double;
constexpr int kParts = 1;
double splat(double value) { return value; }
double exponential(double value) { return std::exp(value); }
double squareRoot(double value) { return std::sqrt(value); }
double logOnePlus(double value) { return std::log1p(value); }
double sinPi(double value) { return std::sin(std::numbers::pi * std::remainder(value, 2)); }
double fractionOfProduct(double a, double b) { return std::fma(a, b, -std::nearbyint(a * b)); }
double minimum(double a, double b) { return std::min(a, b); }
double maximum(double a, double b) { return std::max(a, b); }
#include "covariance/formulas-inl.hpp"

struct OnePair {
  ConstView points;
  Index first = 0;
  Index second = 0;

  Pack row(int input) const { return points(first, input); }
  Pack column(int input) const { return points(second, input); }
};

double evaluate(const KernelProgram& program, const OnePair& pair) {
  return covariance(program, pair).part[0];
}

/// The most that points can covary if they lie `distance` or more apart along an input. No factor is linear.
double bound(const KernelProgram& program, Index input, double distance) {
  double sum = 0;
  double product = 1;
  for (const KernelFactor& factor : std::span(program.factors, program.factorCount)) {
    product *= factor.variance;
    for (const KernelAxis& axis : std::span(program.axes + factor.firstAxis, factor.axisCount)) {
      if (axis.input == input && factor.kind != TermKind::periodic)
        product *= profile(factor, std::min(std::pow(distance * axis.scale, 2), 1e300)).value.part[0];
    }
    if (factor.productEnd == 1) sum += std::exchange(product, 1);
  }
  return sum;
}

}  // namespace scalar

std::int32_t narrow(Index value) { return static_cast<std::int32_t>(value); }

KernelAxis standardisingAxis(Index input, ConstView points) {
  const Summary summary = summarise({&points(0, input), static_cast<std::size_t>(points.rows)});
  return {narrow(input), 0, summary.deviation > 0 ? 1 / summary.deviation : 0, summary.mean};
}

/// Appends the term's axes, and takes its slots in the order of parameterIds().
KernelFactor compileTerm(const Term& term, ConstView points, std::vector<KernelAxis>& axes, Index& nextSlot) {
  KernelFactor factor{.kind = term.kind,
                      .productEnd = 1,
                      .firstAxis = narrow(std::ssize(axes)),
                      .axisCount = narrow(std::ssize(term.inputs)),
                      .varianceSlot = narrow(nextSlot++),
                      .shapeSlot = 0,
                      .variance = term.variance.value.value(),
                      .shape = term.shape.value.value_or(1)};
  for (Index i = 0; i < factor.axisCount; ++i) {
    const Index input = term.inputs[i];
    const Index length = term.sharedLength ? 0 : i;
    axes.push_back(term.kind == TermKind::linear ? standardisingAxis(input, points)
                                                 : KernelAxis{narrow(input), narrow(nextSlot + length),
                                                              1 / term.lengths[length].value.value(), 0});
  }
  nextSlot += std::ssize(term.lengths);
  if (!traitsOf(term.kind).shapeName.empty()) factor.shapeSlot = narrow(nextSlot++);
  if (term.kind == TermKind::periodic) factor.shape = 1 / factor.shape;
  return factor;
}

}  // namespace

CompiledKernel::CompiledKernel(const Kernel& kernel, ConstView trainingInputs) {
  std::vector<KernelFactor> terms;
  terms.reserve(kernel.terms.size());
  for (const Term& term : kernel.terms) terms.push_back(compileTerm(term, trainingInputs, axes_, slotCount_));
  for (const Expression& component : components(kernel)) {
    const Index begin = std::ssize(factors_);
    for (const std::vector<Index>& product : expand(component)) {
      for (Index place = 0; place < std::ssize(product); ++place) {
        factors_.emplace_back(terms[product[place]]).productEnd = narrow(std::ssize(product) - place);
      }
    }
    components_.push_back({begin, std::ssize(factors_)});
  }
}

Range CompiledKernel::factorsOf(std::optional<Index> component) const {
  return component ? components_.at(*component) : Range{0, std::ssize(factors_)};
}

CompiledKernel CompiledKernel::withUnitLengths() const {
  CompiledKernel unit = *this;
  for (KernelAxis& axis : unit.axes_) axis.scale = 1;
  return unit;
}

double CompiledKernel::flopsPerEntry() const {
  constexpr double kTranscendental = 30;
  double flops = 0;
  for (const KernelFactor& factor : factors_) {
    flops += kTranscendental + factor.axisCount * (factor.kind == TermKind::periodic ? kTranscendental : 4);
  }
  return flops;
}

double CompiledKernel::reach(Index input, double extent) const {
  constexpr double kNegligibleShare = 1e-18;
  const KernelProgram program = programOf(factorsOf(std::nullopt));
  const double negligible = kNegligibleShare * scalar::bound(program, input, 0);
  const auto isBeyond = [&](double distance) {
    return scalar::bound(program, input, distance) <= negligible;
  };
  if (!isStationary() || !(extent > 0 && isBeyond(extent))) return std::numeric_limits<double>::infinity();
  // A bisection of the logarithm, to within 2%.
  double beyond = extent;
  double share = 0x1p-32;
  for (int step = 0; step < 12; ++step, share = std::sqrt(share)) {
    if (const double nearer = beyond * share; nearer > 0 && isBeyond(nearer)) beyond = nearer;
  }
  return beyond;
}

std::vector<double> CompiledKernel::priorVariances(ConstView points, std::optional<Index> component) const {
  const KernelProgram program = programOf(factorsOf(component));
  const bool stationary = isStationary();
  std::vector<double> variances(points.rows);
  for (Index i = 0; i < points.rows; ++i) {
    variances[i] = stationary && i > 0 ? variances[0] : scalar::evaluate(program, {points, i, i});
  }
  return variances;
}

double CompiledKernel::largestPriorVariance(ConstView points) const {
  return std::ranges::max(priorVariances(isStationary() ? points.rowBlock(only(0)) : points));
}

bool CompiledKernel::isStationary() const {
  return !std::ranges::contains(factors_, TermKind::linear, &KernelFactor::kind);
}

Matrix CompiledKernel::priorCovariance(ConstView points) const {
  const KernelProgram program = programOf(factorsOf(std::nullopt));
  Matrix covariance(points.rows, points.rows);
  for (Index j = 0; j < points.rows; ++j) {
    for (Index i = j; i < points.rows; ++i) covariance(i, j) = scalar::evaluate(program, {points, i, j});
  }
  mirrorLowerTriangle(covariance.view());
  return covariance;
}

KernelProgram CompiledKernel::programOf(Range factors) const {
  return {&factors_[factors.begin], axes_.data(), narrow(factors.size()), narrow(slotCount_)};
}

}  // namespace gpscope
