#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>

#include "core/host_and_device.hpp"
#include "core/index.hpp"

// Products of doubles from exact products of bytes, by the Chinese remainder theorem.
//
// Each row is scaled and rounded to integers, which are kept modulo several coprime numbers. One integer
// product for each modulus then gives a bᵀ modulo P, the product of the moduli. That is enough to find
// c - a bᵀ as long as this difference, scaled, is under P / 2; a bᵀ itself may be far larger. In a Cholesky
// sweep the difference is the product of the columns still to come, so a row's scale depends only on the norm
// of its unfinished part.

namespace gpscope {

/// With this many, a row's integers are as long as a double can round to exactly.
constexpr int kMostModuli = 13;
/// Sums of this many products of bytes fit 32 bits.
constexpr Index kDeepestResidueProduct = 1 << 16;
/// Integer tensor cores want every extent to be a multiple of this.
constexpr Index kResidueAlignment = 16;

constexpr int modulus(int index) {
  return std::array{256, 255, 253, 251, 247, 241, 239, 233, 229, 227, 223, 217, 211}[index];
}

/// Some rows of a matrix, as one plane of bytes for each modulus. In a plane each row is contiguous.
struct ResidueView {
  std::int8_t* data = nullptr;
  Index depth = 0;  ///< the bytes of a row that the view covers, with the zeros that pad each tile
  Index stride = 0;
  Index planeStride = 0;
  const double* scales = nullptr;  ///< of each row
  const int* moduli = nullptr;  ///< in host memory, and set while the graph runs; 0 if there are no residues
};

/// A scaled value rounded to an integer, of magnitude under 2⁵¹.
class ScaledInteger {
 public:
  ScaledInteger() = default;
  GPSCOPE_HOST_AND_DEVICE ScaledInteger(double value, double scale)
      : shifted_(std::fma(value, scale, kShift)) {}

  GPSCOPE_HOST_AND_DEVICE std::int8_t residue(int modulus) const {
    const double quotient = std::fma(shifted_ - kShift, 1.0 / modulus, kShift);
    return static_cast<std::int8_t>(lowBits(shifted_) - lowBits(quotient) * modulus);
  }

 private:
  /// Adding this rounds to an integer, and leaves that in the low bits.
  static constexpr double kShift = 0x1.8p52;

  GPSCOPE_HOST_AND_DEVICE static std::uint32_t lowBits(double shifted) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &shifted, sizeof bits);
    return static_cast<std::uint32_t>(bits);
  }

  double shifted_ = kShift;
};

using ResidueSums = std::array<std::int32_t, kMostModuli>;

/// Turns the integer products for the first few moduli back into a double.
class Reconstruction {
 public:
  explicit Reconstruction(int moduli);

  constexpr int moduli() const { return moduli_; }

  /// c - a·b, from the sums of the products of their residues, and the product of their scales.
  GPSCOPE_HOST_AND_DEVICE double subtract(double c, const ResidueSums& sums, double scale) const {
    double head = 0;
    double tail = 0;
    for (int i = 0; i < kMostModuli; ++i) {
      const double residue = sums[i] % modulus(i);
      head += residue * heads_[i];
      tail += residue * tails_[i];
    }
    // a·b = (turns + head + tail) × period, for the whole number of turns that comes closest to c.
    const double period = product_ / scale;
    const double turns = std::rint(c / period - head);
    return std::fma(-tail, period, std::fma(-(turns + head), period, c));
  }

 private:
  int moduli_;
  double product_;
  /// Each residue's weight over P, as 40 leading bits, whose sum is exact, and the rest. Zero if it is
  /// unused.
  std::array<double, kMostModuli> heads_{};
  std::array<double, kMostModuli> tails_{};
};

/// The RMS error in an entry of a product in double precision, relative to the norms of its two rows.
constexpr double kFullPrecision = 8e-16;

/// What is known of some rows before they are finished. Everything is in host memory.
struct RowBounds {
  std::span<const double> squaredNorms;  ///< no finished row exceeds its own
  const double* finished = nullptr;  ///< the squared norm of each one's leading columns, if there are any yet
  const double* pivots = nullptr;    ///< for rows of L⁻ᵀ, whose norms may be as low as one over these
  const double* tolerance = &kFullPrecision;
};

/// Fills in each row's scale, and returns the fewest moduli with which rounding to integers costs no more
/// than the tolerance. Returns 0 if the bounds are too loose for that.
int chooseScales(const RowBounds& bounds, double* scales);

}  // namespace gpscope
