#pragma once

#include <array>
#include <cmath>

// Vectors and square matrices of a size that is known when compiling, so that every loop unrolls.

namespace gpscope::small {

template <std::size_t kSize>
using Vector = std::array<double, kSize>;

/// Row after row.
template <std::size_t kSize>
using Square = std::array<Vector<kSize>, kSize>;

/// These also serve a Square, which is an array of Vectors.
template <class Entry, std::size_t kSize>
std::array<Entry, kSize> operator*(double factor, std::array<Entry, kSize> a) {
  for (Entry& entry : a) entry = factor * entry;
  return a;
}

template <class Entry, std::size_t kSize>
std::array<Entry, kSize> operator+(std::array<Entry, kSize> a, const std::array<Entry, kSize>& b) {
  for (std::size_t i = 0; i < kSize; ++i) a[i] = a[i] + b[i];
  return a;
}

template <class Entry, std::size_t kSize>
std::array<Entry, kSize> operator-(std::array<Entry, kSize> a, const std::array<Entry, kSize>& b) {
  for (std::size_t i = 0; i < kSize; ++i) a[i] = a[i] - b[i];
  return a;
}

/// aᵀ b, for a Vector or a Square b.
template <class Entry, std::size_t kSize>
Entry dot(const Vector<kSize>& a, const std::array<Entry, kSize>& b) {
  Entry sum = a[0] * b[0];
  for (std::size_t i = 1; i < kSize; ++i) sum = sum + a[i] * b[i];
  return sum;
}

template <std::size_t kSize>
Square<kSize> outer(const Vector<kSize>& a, const Vector<kSize>& b) {
  Square<kSize> product;
  for (std::size_t i = 0; i < kSize; ++i) product[i] = a[i] * b;
  return product;
}

template <std::size_t kSize>
Square<kSize> transposed(const Square<kSize>& a) {
  Square<kSize> mirror;
  for (std::size_t i = 0; i < kSize; ++i) {
    for (std::size_t j = 0; j < kSize; ++j) mirror[i][j] = a[j][i];
  }
  return mirror;
}

template <std::size_t kSize>
Square<kSize> product(Square<kSize> a, const Square<kSize>& b) {
  for (Vector<kSize>& row : a) row = dot(row, b);
  return a;
}

/// Keeps the lower triangle, and lets the compiler drop the work on the other.
template <std::size_t kSize>
Square<kSize> symmetrised(Square<kSize> a) {
  for (std::size_t i = 0; i < kSize; ++i) {
    for (std::size_t j = 0; j < i; ++j) a[j][i] = a[i][j];
  }
  return a;
}

template <std::size_t kSize>
Square<kSize> identity() {
  Square<kSize> ones{};
  for (std::size_t i = 0; i < kSize; ++i) ones[i][i] = 1;
  return ones;
}

/// A symmetric matrix as L D Lᵀ. If it is not positive definite, every solution is NaN.
template <std::size_t kSize>
class Factored {
 public:
  explicit Factored(const Square<kSize>& matrix) : factor_(matrix) {
    for (std::size_t j = 0; j < kSize; ++j) {
      reciprocals_[j] = factor_[j][j] > 0 ? 1 / factor_[j][j] : NAN;
      for (std::size_t i = kSize - 1; i > j; --i) {
        const double multiple = factor_[i][j] * reciprocals_[j];
        for (std::size_t k = j + 1; k <= i; ++k) factor_[i][k] -= multiple * factor_[k][j];
        factor_[i][j] = multiple;
      }
    }
  }

  /// The matrix's inverse times a Vector or a Square.
  template <class Entry>
  std::array<Entry, kSize> solve(std::array<Entry, kSize> x) const {
    for (std::size_t i = 0; i < kSize; ++i) {
      for (std::size_t j = 0; j < i; ++j) x[i] = x[i] - factor_[i][j] * x[j];
    }
    for (std::size_t i = kSize; i-- > 0;) {
      x[i] = reciprocals_[i] * x[i];
      for (std::size_t j = i + 1; j < kSize; ++j) x[i] = x[i] - factor_[j][i] * x[j];
    }
    return x;
  }

  Square<kSize> inverse() const { return solve(identity<kSize>()); }

 private:
  Square<kSize> factor_;
  Vector<kSize> reciprocals_{};
};

}  // namespace gpscope::small
