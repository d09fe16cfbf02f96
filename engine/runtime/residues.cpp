#include "runtime/residues.hpp"

#include <algorithm>

namespace gpscope {
namespace {

constexpr double kLargestInteger = 0x1.fcp50;

double productOfModuli(int count) {
  long double product = 1;
  for (int i = 0; i < count; ++i) product *= modulus(i);
  return static_cast<double>(product);
}

/// The largest norm of two integer rows whose product is still determined.
double largestNorm(int moduli) { return std::sqrt(productOfModuli(moduli) / 2); }

/// The multiple of the other moduli that is 1 modulo this one, over their product.
std::int64_t inverseOfOthers(int index, int count) {
  std::int64_t others = 1;
  for (int i = 0; i < count; ++i) others = i == index ? others : others * modulus(i) % modulus(index);
  std::int64_t inverse = 1;
  while (inverse * others % modulus(index) != 1) ++inverse;
  return inverse;
}

/// The norm of a row's unfinished part is below this, with room for the rounding of everything before it.
double remainingNorm(const RowBounds& bounds, std::size_t row) {
  const double whole = bounds.squaredNorms[row];
  const double rest = whole - (bounds.finished != nullptr ? bounds.finished[row] : 0);
  return std::sqrt(1.01 * std::max(rest, 0.0) + 1e-8 * whole);
}

/// The RMS of the remaining norms, each over the norm that its row's errors are measured against.
double looseness(const RowBounds& bounds) {
  double sum = 0;
  for (std::size_t row = 0; row < bounds.squaredNorms.size(); ++row) {
    const double norm =
        bounds.pivots != nullptr ? 1 / bounds.pivots[row] : std::sqrt(bounds.squaredNorms[row]);
    if (norm != 0) sum += std::pow(remainingNorm(bounds, row) / norm, 2);
  }
  return std::sqrt(sum / static_cast<double>(bounds.squaredNorms.size()));
}

}  // namespace

Reconstruction::Reconstruction(int moduli) : moduli_(moduli), product_(productOfModuli(moduli)) {
  for (int i = 0; i < moduli; ++i) {
    const auto [head, rest] = std::div(inverseOfOthers(i, moduli) << 40, std::int64_t{modulus(i)});
    heads_[i] = static_cast<double>(head) * 0x1p-40;
    tails_[i] = static_cast<double>(rest) / modulus(i) * 0x1p-40;
  }
}

int chooseScales(const RowBounds& bounds, double* scales) {
  // Rounding has a variance of 1/12, in each of the two rows.
  const double neededNorm = looseness(bounds) / std::sqrt(6.0) / *bounds.tolerance;
  if (!(neededNorm <= largestNorm(kMostModuli))) return 0;
  int moduli = 1;
  while (largestNorm(moduli) < neededNorm) ++moduli;
  const double norm = largestNorm(moduli);
  for (std::size_t row = 0; row < bounds.squaredNorms.size(); ++row) {
    const double whole = std::sqrt(bounds.squaredNorms[row]);
    scales[row] = whole > 0 ? std::min(norm / remainingNorm(bounds, row), kLargestInteger / whole) : 1;
  }
  return moduli;
}

}  // namespace gpscope
