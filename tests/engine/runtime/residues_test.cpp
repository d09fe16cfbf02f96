#include "runtime/residues.hpp"

#include <numeric>

#include "core/random.hpp"
#include "support/catch.hpp"

namespace gpscope::test {
namespace {

ResidueSums sumsOf(std::span<const double> a, std::span<const double> b, double scaleOfA, double scaleOfB) {
  ResidueSums sums{};
  for (std::size_t k = 0; k < a.size(); ++k) {
    for (int i = 0; i < kMostModuli; ++i) {
      sums[i] += ScaledInteger(a[k], scaleOfA).residue(modulus(i)) *
                 ScaledInteger(b[k], scaleOfB).residue(modulus(i));
    }
  }
  return sums;
}

long double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0L, std::plus(),
                            [](long double x, long double y) { return x * y; });
}

}  // namespace

TEST_CASE("The moduli are coprime, and a residue is congruent to its integer") {
  Random random(1);
  for (int i = 0; i < kMostModuli; ++i) {
    for (int j = 0; j < i; ++j) CHECK(std::gcd(modulus(i), modulus(j)) == 1);
    for (int trial = 0; trial < 2000; ++trial) {
      const auto integer =
          static_cast<std::int64_t>(random.logUniform(1, 0x1p51) * (trial % 2 == 0 ? 1 : -1));
      REQUIRE((integer - ScaledInteger(static_cast<double>(integer), 1).residue(modulus(i))) % modulus(i) ==
              0);
    }
  }
}

TEST_CASE("A product far past the moduli's range is recovered when the difference is within it") {
  const std::vector<double> a{3e6, -7e6, 1e6};
  const std::vector<double> b{2e6, -1e6, 5e6};
  const Reconstruction fourModuli(4);  // whose product is about 4e9
  CHECK_THAT(fourModuli.subtract(18e12 - 123'456, sumsOf(a, b, 1, 1), 1), WithinAbs(-123'456, 0.01));
}

TEST_CASE("With the moduli chosen from the bounds, products are as accurate as in double precision") {
  constexpr Index kRows = 24;
  constexpr Index kDepth = 600;
  const auto [restSize, expectedModuli] =
      GENERATE(table<double, int>({{1, 13}, {0.03, 12}, {0.002, 11}, {1e-7, 10}}));
  Random random(2);
  // Each row is a column here. Its first 16 entries are finished, and its scale is anything.
  Matrix rows = random.normalMatrix(kDepth, kRows);
  std::vector<double> norms;
  std::vector<double> finished;
  for (Index row = 0; row < kRows; ++row) {
    const double scale = random.logUniform(1e-30, 1e30);
    for (Index k = 0; k < kDepth; ++k) rows(k, row) *= scale * (k < 16 ? 1 : restSize);
    norms.push_back(static_cast<double>(dot(rows.column(row), rows.column(row))));
    finished.push_back(static_cast<double>(dot(rows.column(row).first(16), rows.column(row))));
  }
  std::vector<double> scales(kRows);
  const Reconstruction reconstruction(chooseScales({norms, finished.data()}, scales.data()));
  REQUIRE(reconstruction.moduli() == expectedModuli);

  double squares = 0;
  for (Index i = 0; i < kRows; ++i) {
    for (Index j = 0; j < kRows; ++j) {
      const auto a = rows.column(i).first(100);
      const auto b = rows.column(j).first(100);
      const auto c = static_cast<double>(dot(rows.column(i), rows.column(j)));
      const double result =
          reconstruction.subtract(c, sumsOf(a, b, scales[i], scales[j]), scales[i] * scales[j]);
      squares += std::pow(static_cast<double>(result - (c - dot(a, b))), 2) / norms[i] / norms[j];
    }
  }
  CHECK(std::sqrt(squares) / kRows < 8e-16);
}

TEST_CASE("Loose or undefined bounds give no moduli") {
  const std::vector<double> norms{1e8, 1e8};
  const std::vector<double> pivots{1, 1};
  const std::vector<double> undefined{std::nan(""), 0};
  std::vector<double> scales(2);
  CHECK(chooseScales({norms, nullptr, pivots.data()}, scales.data()) == 0);
  CHECK(chooseScales({norms, undefined.data()}, scales.data()) == 0);
}

}  // namespace gpscope::test
