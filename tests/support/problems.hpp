#pragma once

#include <string>

#include "core/random.hpp"
#include "support/reference.hpp"
#include "tiles/solver.hpp"

namespace gpscope::test {

/// The largest difference, over the largest expected value or 1, whichever is more. Infinite if the sizes
/// differ or a value is NaN.
double error(std::span<const double> actual, std::span<const double> expected);
double error(double actual, double expected);

/// The inputs are called x1, x2, ...
Kernel boundKernel(std::string_view expression, Index inputs);
/// Sums and products of every kind of term, with shared and separate lengths, on some inputs or all.
std::string randomKernel(Index inputs, Random& random);

/// A solver's problem that owns its data.
struct OwnedProblem {
  /// Standard normal inputs, noisy targets that are smooth in them, and a noise that varies by row.
  static OwnedProblem random(std::string_view kernel, Index rows, Index inputs, Random& random);

  Problem view() const { return {inputs.view(), targets.view(), noise, {kernel, inputs.view()}}; }
  Reference reference(Index target = 0) const { return {kernel, inputs, targets.column(target), noise}; }
  /// By each of the kernel's parameters itself, then by the noise.
  std::vector<double> gradientIn(const Solution& solution) const;

  Kernel kernel;
  Matrix inputs;
  Matrix targets;
  std::vector<double> noise;
};

/// One entry of tests/fixtures/cases.json, which scikit-learn computed.
struct KnownCase {
  std::string expression;
  OwnedProblem problem;
  Matrix points;
  double logLikelihood = 0;
  std::vector<double> gradient;  ///< by the parameters that are not fixed, then by the noise
  std::vector<double> mean;
  Matrix covariance;
  std::vector<double> looMean;
  std::vector<double> looVariance;
};
std::vector<KnownCase> knownCases();

}  // namespace gpscope::test
