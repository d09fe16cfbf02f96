// Measures the rounding errors of INT8 products beside those of FP64, on the benchmark's model.
//
//   accuracy ROWS auto|int8
//
// Every error is an RMS, against extended precision. Up to 4,096 rows the gradient is checked whole. Beyond,
// its reference is out of reach, and sampled entries of the diagonal of K⁻¹ stand for it.

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <future>
#include <numeric>

#include "support/device.hpp"
#include "support/problems.hpp"
#include "tiles/tiled_solver.hpp"

namespace gpscope::test {
namespace {

using Real = long double;
using Vector = std::vector<Real>;

constexpr Index kInputs = 8;
constexpr Index kSamples = 12;
constexpr Index kMostRowsForGradient = 4096;
constexpr std::array kNoises{1.0, 1e-2, 1e-4, 1e-6, 1e-8};

template <class Left, class Right>
Real dot(const Left& a, const Right& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), Real{0}, std::plus(), std::multiplies<Real>());
}

/// The problem without its noise, and its covariances in extended precision.
struct Exact {
  explicit Exact(Index rows)
      : problem(OwnedProblem::random("rbf(variance=1, length=2)", rows, kInputs, random)),
        points(random.normalMatrix(rows / 4, kInputs)),
        covariance(rows) {
    tbb::parallel_for(Index{0}, rows, [&](Index row) { covariance[row] = against(problem.inputs, row); });
  }

  Index rows() const { return problem.inputs.rows(); }
  Index sampledRow(Index sample) const { return (2 * sample + 1) * rows() / (2 * kSamples); }

  Vector against(const Matrix& others, Index other) const {
    Vector values(rows());
    for (Index row = 0; row < rows(); ++row) {
      Real squares = 0;
      for (Index input = 0; input < kInputs; ++input) {
        const Real difference = Real{problem.inputs(row, input)} - others(other, input);
        squares += difference * difference;
      }
      values[row] = std::exp(-squares / 8);
    }
    return values;
  }

  OwnedProblem withNoise(double noise) const {
    OwnedProblem noisy = problem;
    std::ranges::fill(noisy.noise, noise);
    return noisy;
  }

  Random random{kDefaultSeed};
  OwnedProblem problem;
  Matrix points;
  std::vector<Vector> covariance;
};

struct Results {
  std::vector<double> mean;
  std::vector<double> variance;
  std::vector<double> inverse;  ///< the gradient, or entries of K⁻¹
};

struct Run {
  Run(const OwnedProblem& problem, Arithmetic arithmetic, const TileChoice& tiles = {})
      : backend(openBackend({.arithmetic = arithmetic})) {
    solver.load(problem.view(), tiles);
  }

  Solution solve(const Request& request) {
    Solution solution = solver.solve(request, monitor);
    if (solution.outcome != Outcome::done) throw std::runtime_error("The covariance does not factor.");
    return solution;
  }

  std::unique_ptr<Backend> backend;
  TiledSolver solver{*backend};
  Monitor monitor;
};

/// aᵀ K⁻¹ b = aᵀ v + uᵀ (b - K v) for approximate solutions u and v, up to the product of their errors.
Results refinedResults(const Exact& exact, double noise) {
  std::vector<Vector> sides{{exact.problem.targets.values().begin(), exact.problem.targets.values().end()}};
  for (Index i = 0; i < kSamples; ++i) sides.push_back(exact.against(exact.points, i));
  for (Index i = 0; i < kSamples; ++i) sides.emplace_back(exact.rows())[exact.sampledRow(i)] = 1;
  OwnedProblem problem = exact.withNoise(noise);
  problem.targets = Matrix(exact.rows(), std::ssize(sides));
  for (Index i = 0; i < std::ssize(sides); ++i)
    std::ranges::copy(sides[i], problem.targets.column(i).begin());
  const Matrix solved = Run(problem, Arithmetic::fp64).solve({Inverse::weights}).weights;

  std::vector<Vector> residuals = sides;
  tbb::parallel_for(Index{0}, exact.rows(), [&](Index row) {
    for (Index i = 0; i < solved.columns(); ++i)
      residuals[i][row] -= dot(exact.covariance[row], solved.column(i)) + Real{noise} * solved(row, i);
  });
  const auto form = [&](Index a, Index b) {
    return dot(sides[a], solved.column(b)) + dot(solved.column(a), residuals[b]);
  };
  Results results;
  for (Index i = 1; i <= kSamples; ++i) {
    results.mean.push_back(static_cast<double>(form(i, 0)));
    results.variance.push_back(static_cast<double>(1 - form(i, i)));
    results.inverse.push_back(static_cast<double>(form(kSamples + i, kSamples + i)));
  }
  return results;
}

Results naiveResults(const Exact& exact, double noise) {
  const Reference reference = exact.withNoise(noise).reference();
  const Matrix points(exact.points.view().rowBlock({0, 200}));
  return {reference.mean(points), reference.variance(points), reference.gradient()};
}

/// Of L Lᵀ - K, among 40 of the last rows.
double factorError(Run& run, const Exact& exact, double noise) {
  run.solve({});
  const Matrix block = run.solver.factorRows(run.solver.tiling().count() - 1, run.monitor);
  const Index count = std::min<Index>(40, block.rows());
  Matrix last(exact.rows(), count);
  copyTransposed(block.view().rowBlock({block.rows() - count, block.rows()}), last.view());
  Real squares = 0;
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j <= i; ++j) {
      const Real entry =
          exact.covariance[exact.rows() - count + i][exact.rows() - count + j] + (i == j ? noise : 0);
      squares += std::pow(dot(last.column(i), last.column(j)) - entry, 2);
    }
  }
  return static_cast<double>(std::sqrt(2 * squares / (count * (count + 1))));
}

double rootMeanSquare(std::span<const double> actual, std::span<const double> expected) {
  double squares = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) squares += std::pow(actual[i] - expected[i], 2);
  return std::sqrt(squares / static_cast<double>(expected.size()));
}

std::array<double, 4> errorsOf(Arithmetic arithmetic, const Exact& exact, double noise,
                               const Results& expected) {
  Run run(exact.withNoise(noise), arithmetic);
  const double ofFactor = factorError(run, exact, noise);
  const Solution solution = run.solve({Inverse::gradient, exact.points.view()});
  std::vector<double> inverse = exact.problem.gradientIn(solution);
  if (exact.rows() > kMostRowsForGradient) {
    inverse.resize(kSamples);
    for (Index i = 0; i < kSamples; ++i) inverse[i] = solution.inverseDiagonal[exact.sampledRow(i)];
  }
  // Relative, or the noise's own gradient would drown the others.
  for (std::size_t i = 0; i < inverse.size(); ++i) inverse[i] /= expected.inverse[i];
  return {ofFactor, rootMeanSquare(solution.mean.values(), expected.mean),
          rootMeanSquare(solution.variance, expected.variance),
          rootMeanSquare(inverse, std::vector(inverse.size(), 1.0))};
}

void report(Index rows, Arithmetic arithmetic) {
  const Exact exact(rows);
  std::vector<std::future<Results>> references;
  references.reserve(kNoises.size());
  for (const double noise : kNoises) {
    references.push_back(rows > kMostRowsForGradient
                             ? std::async(std::launch::deferred, refinedResults, std::cref(exact), noise)
                             : std::async(std::launch::async, naiveResults, std::cref(exact), noise));
  }
  fmt::print("| Noise | L Lᵀ - K: one tile | FP64, INT8 | Mean | Variance | Gradient |\n");
  for (std::size_t i = 0; i < kNoises.size(); ++i) {
    const Results expected = references[i].get();
    const auto plain = errorsOf(Arithmetic::fp64, exact, kNoises[i], expected);
    const auto fast = errorsOf(arithmetic, exact, kNoises[i], expected);
    Run library(exact.withNoise(kNoises[i]), Arithmetic::fp64, {.count = 1});
    fmt::print("| {:g} | {:.1e} |", kNoises[i], factorError(library, exact, kNoises[i]));
    for (std::size_t k = 0; k < plain.size(); ++k) fmt::print(" {:.1e}, {:.1e} |", plain[k], fast[k]);
    fmt::print("\n");
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace gpscope::test

int main(int argc, char** argv) try {
  using gpscope::Arithmetic;
  if (argc != 3 || std::stol(argv[1]) < 1024)
    throw std::invalid_argument("Usage: accuracy ROWS auto|int8, with at least 1024 rows");
  gpscope::test::report(std::stol(argv[1]),
                        argv[2] == std::string_view("int8") ? Arithmetic::int8 : Arithmetic::automatic);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
