#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "covariance/compiled_kernel.hpp"

// A Matérn process of smoothness p - 1/2 is white noise through a chain of p equal first-order filters:
//   z[i]' = rate (z[i + 1] - z[i]),   with the noise in place of z[p], and the function in z[0].
// A constant or a linear term is one state that never changes.

namespace gpscope {

constexpr int kMostStates = 18;

struct MarkovTerm {
  Index factor = 0;  ///< where its product starts among the kernel's factors
  int first = 0;     ///< of its states
  int order = 1;
  double rate = 0;
  double variance = 1;
  std::vector<int> varianceSlots{};   ///< its own, and those of any constants that multiply it
  int lengthSlot = 0;                 ///< if it has a rate
  std::optional<KernelAxis> slope{};  ///< of a linear term

  /// The noise's spectral density, for a rate of 1.
  double drive() const {
    constexpr std::array<double, 3> kDensities{2, 4, 16.0 / 3};
    return variance * kDensities[order - 1];
  }
  /// How much of the first state the function has at a position.
  double loading(double position) const { return slope ? (position - slope->centre) * slope->scale : 1; }
};

/// A kernel as a linear system along one input. It has a term for each of the kernel's products.
struct MarkovModel {
  /// Unless the kernel is anything but a sum of such terms on one input, with kMostStates or fewer.
  static std::optional<MarkovModel> of(const CompiledKernel& kernel);

  std::span<const MarkovTerm> termsOf(Range factors) const;

  Index input = 0;
  int states = 0;
  std::vector<MarkovTerm> terms;
};

/// What a chain with a rate of 1 does over a distance x.
struct ChainStep {
  /// After this far, a chain has forgotten its past.
  static constexpr double kForgotten = 100;

  explicit ChainStep(double x) {
    const double decay = x < kForgotten ? std::exp(-x) : 0;
    const double u = 2 * std::min(x, kForgotten);
    carried = {decay, decay * u / 2, decay * u * u / 8};

    // For a short step, 1 minus the head of the series would cancel to nothing, so its tail is summed.
    const std::array<double, 5> head{1, u, u * u / 2, u * u * u / 6, u * u * (u * u) / 24};
    const double weight = decay * decay;
    double gamma = u < 2 ? weight * head[4] * u * (u < 0.03 ? series<7>(u) : series<kTerms>(u))
                         : 1 - weight * (head[0] + head[1] + head[2] + head[3] + head[4]);
    for (int k = 4; k >= 0; gamma += weight * head[k--]) gathered_[k] = gamma;
  }

  /// The covariance that noise of unit density leaves between the states a and b places from the chain's end:
  /// the integral of carried[a] carried[b].
  double covariance(int a, int b) const {
    constexpr std::array<std::array<double, 3>, 3> kWhole{
        {{1.0 / 2, 1.0 / 4, 1.0 / 8}, {1.0 / 4, 1.0 / 4, 3.0 / 16}, {1.0 / 8, 3.0 / 16, 3.0 / 16}}};
    return kWhole[a][b] * gathered_[a + b];
  }

  /// How much of z[i + k] reaches z[i]: exp(-x) x^k / k!.
  std::array<double, 3> carried{};

 private:
  static constexpr int kTerms = 22;
  static constexpr auto kCoefficients = [] {
    std::array<double, kTerms> coefficients{1.0 / 5};
    for (int j = 1; j < kTerms; ++j) coefficients[j] = coefficients[j - 1] / (j + 5);
    return coefficients;
  }();

  /// 1/5 + u/(5·6) + u²/(5·6·7) + ...
  template <int kCount>
  static double series(double u) {
    double sum = 0;
    for (int j = kCount - 1; j >= 0; --j) sum = sum * u + kCoefficients[j];
    return sum;
  }

  std::array<double, 5> gathered_{};  // the regularised incomplete gamma function P(k + 1, 2x)
};

}  // namespace gpscope
