#include "gp/periodogram.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <valarray>

#include "core/matrix.hpp"

namespace gpscope {
namespace {

using Series = std::valarray<double>;

constexpr double kOversampling = 8;
constexpr double kFewestCycles = 1.5;
constexpr Index kMostPoints = 3000;
constexpr double kMostCycles = 3000;

/// Removes the best cubic, by projecting out orthogonal polynomials one after another.
void detrend(const Series& t, Series& y) {
  std::vector<Series> basis;
  Series power(1.0, t.size());
  for (int degree = 0; degree <= 3; ++degree, power *= t) {
    Series next = power;
    for (const Series& earlier : basis) next -= (next * earlier).sum() * earlier;
    const double norm = std::sqrt((next * next).sum());
    if (norm < 1e-9) return;
    next /= norm;
    y -= (y * next).sum() * next;
    basis.push_back(next);
  }
}

/// Entry k is for k / kOversampling cycles over t in [0, 1]. Each step turns the phases by a fixed angle.
std::vector<double> spectrum(const Series& t, const Series& y, Index count) {
  const Series turnCosine = std::cos(2 * std::numbers::pi / kOversampling * t);
  const Series turnSine = std::sin(2 * std::numbers::pi / kOversampling * t);
  Series real = y;
  Series imaginary(0.0, y.size());
  const double total = (y * y).sum() * static_cast<double>(y.size()) / 2;
  std::vector<double> power(count);
  for (double& share : power) {
    double realSum = 0;
    double imaginarySum = 0;
    for (std::size_t i = 0; i < y.size(); ++i) {
      realSum += real[i];
      imaginarySum += imaginary[i];
      const double turned = real[i] * turnCosine[i] - imaginary[i] * turnSine[i];
      imaginary[i] = real[i] * turnSine[i] + imaginary[i] * turnCosine[i];
      real[i] = turned;
    }
    share = total > 0 ? (realSum * realSum + imaginarySum * imaginarySum) / total : 0;
  }
  return power;
}

std::vector<Cycle> peaksOf(std::span<const double> power, double range) {
  std::vector<Cycle> peaks;
  for (auto k = static_cast<Index>(kFewestCycles * kOversampling); k + 1 < std::ssize(power); ++k) {
    if (power[k] <= power[k - 1] || power[k] < power[k + 1]) continue;
    const double vertex = (power[k + 1] - power[k - 1]) / (2 * (2 * power[k] - power[k - 1] - power[k + 1]));
    peaks.push_back({range * kOversampling / (static_cast<double>(k) + vertex), power[k]});
  }
  return peaks;
}

/// The strongest peaks, and those that stand out most against a wandering background, whose power grows
/// with the period. Aliases of a regular grid are equally strong, and the longest of them comes first.
std::vector<Cycle> likeliest(std::vector<Cycle> peaks) {
  constexpr std::size_t kOfEachKind = 3;
  std::vector<Cycle> chosen;
  const auto takeBest = [&](auto score) {
    for (std::size_t taken = 0; taken < kOfEachKind && !peaks.empty(); ++taken) {
      const double best = score(*std::ranges::max_element(peaks, {}, score));
      const auto first =
          std::ranges::find_if(peaks, [&](const Cycle& cycle) { return score(cycle) >= 0.98 * best; });
      chosen.push_back(*first);
      peaks.erase(first);
    }
  };
  takeBest([](const Cycle& cycle) { return cycle.strength; });
  takeBest([](const Cycle& cycle) { return cycle.strength / cycle.period; });
  return chosen;
}

}  // namespace

std::vector<Cycle> findCycles(std::span<const double> x, std::span<const double> y, Interval extent) {
  std::vector<Index> rows = Random(kDefaultSeed).permutation(std::ssize(x));
  rows.resize(std::min(std::ssize(rows), kMostPoints));
  const double origin = *std::ranges::min_element(x);
  Series t(rows.size());
  Series detrended(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    t[i] = (x[rows[i]] - origin) / extent.high;
    detrended[i] = y[rows[i]];
  }
  detrend(t, detrended);
  const double mostCycles = std::min(extent.high / extent.low / 2, kMostCycles);
  return likeliest(peaksOf(spectrum(t, detrended, std::lround(mostCycles * kOversampling)), extent.high));
}

}  // namespace gpscope
