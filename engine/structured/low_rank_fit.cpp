#include "structured/low_rank_fit.hpp"

#include <algorithm>
#include <numeric>

#include "structured/host_algebra.hpp"

namespace gpscope {

// The targets border the features, so one product gives Fᵀ F, Fᵀ y and yᵀ y.
std::vector<Index> LowRankFit::tryToFit(HostRun& host) {
  const FeaturePass pass = passOver(problem_->inputs.view(), std::nullopt, host);
  const Index size = rank() + 1;
  host.monitor().plan(pass.flops(1));
  std::vector<Matrix> products(pass.chunkCount(), Matrix(size, size));
  std::vector<Matrix> sums(pass.chunkCount(), Matrix(2, 1));
  std::vector<Index> stragglers = pass.run([&](const FeaturePass::Block& block) {
    const auto& [chunk, rows, features, leftOver, shares, scratch] = block;
    const View bordered{scratch.values().data(), size, rows.size(), size};
    std::vector<double> factors(rows.size());
    for (Index i = 0; i < rows.size(); ++i) {
      const double noise = problem_->noise[rows.begin + i];
      factors[i] = 1 / std::sqrt(noise);
      bordered(rank(), i) = problem_->targets[rows.begin + i] * factors[i];
      sums[chunk](0, 0) += std::log(noise);
      sums[chunk](1, 0) += std::abs(leftOver[i]) / noise;
    }
    const Update product{products[chunk].view(), bordered, bordered};
    host.task(costOf(product), block.traceRow(), [&] {
      scaleRows(block.features, factors);
      copyTransposed(block.features, bordered.rowBlock({0, rank()}));
      host.execute(product);
    });
  });
  if (!stragglers.empty()) return stragglers;
  Matrix product = negated(sumOf(std::move(products)));
  mirrorLowerTriangle(product.view());
  const Matrix sum = sumOf(std::move(sums));
  solveFrom(product, sum(0, 0), sum(1, 0), host);
  return {};
}

void LowRankFit::solveFrom(const Matrix& bordered, double logNoise, double leftOver, HostRun& host) {
  const Range features{0, rank()};
  gram_ = Matrix(bordered.view().block(features, features));
  root_ = sumOf({gram_, identityMatrix(rank())});
  std::vector<double> pivots(rank());
  const Factor factor{root_.view(), pivots.data()};
  host.forEach(1, [&](Index) {
    host.task({TaskKind::pivot, costOf(factor).flops}, 0, [&] { host.execute(factor); });
  });
  const Matrix z =
      solved(Matrix(bordered.view().block(only(rank()), features)), root_, Transposed::yes, host);
  coefficients_ = solved(z, root_, Transposed::no, host);

  constexpr double kTolerance = 1e-8;
  const auto rows = static_cast<double>(problem_->inputs.rows());
  const double squares = bordered(rank(), rank());
  const bool wouldCancel = 1e-15 * squares > kTolerance / 100 * rows;
  const double quadraticForm =
      wouldCancel ? quadraticFormByResiduals(host) : squares - rowSums(z.view(), {}, host)(0, 0);
  double logDeterminant = logNoise;
  for (const double pivot : pivots) logDeterminant += 2 * std::log(pivot);
  const double likelihood = logDensity(problem_->inputs.rows(), quadraticForm, logDeterminant);

  // What is left over weighs on both sums. A likelihood that the units happen to bring near 0 is no reason to
  // fail.
  const double error = leftOver * std::max(1.0, quadraticForm / rows);
  const bool isAccurate = !brokeDown(factor) && error <= kTolerance * std::max(std::abs(likelihood), rows);
  likelihood_ = {isAccurate ? Outcome::done : Outcome::inexact, -1, likelihood, quadraticForm};
}

double LowRankFit::quadraticFormByResiduals(HostRun& host) const {
  const FeaturePass pass = passOver(problem_->inputs.view(), std::nullopt, host);
  std::vector<double> sums(pass.chunkCount());
  pass.forEachBlock([&](const FeaturePass::Block& block) {
    const Matrix means = rowSums(block.features, coefficients_, host);
    double sum = 0;
    for (Index i = 0, row = block.rows.begin; row < block.rows.end; ++i, ++row)
      sum += std::pow(problem_->targets[row] - means(i, 1), 2) / problem_->noise[row];
    sums[block.chunk] += sum;
  });
  return std::accumulate(sums.begin(), sums.end(), rowSums(coefficients_.view(), {}, host)(0, 0));
}

// With P the pivots' factor, the kernel is U Kₚₚ Uᵀ for U = features P⁻¹, and to rounding so is its
// derivative:
//   dK = dKₙₚ Uᵀ + U dKₚₙ - U dKₚₚ Uᵀ.
// So for G = α αᵀ - K⁻¹, the gradient contracts G U with dKₙₚ, less half of Uᵀ G U with dKₚₚ.
void LowRankFit::invert(Inverse inverse, Solution& solution, HostRun& host) const {
  const bool withGradient = inverse == Inverse::gradient;
  const auto overPivots = [&](Matrix x) {
    return solved(std::move(x), basis_.factor(), Transposed::no, host);
  };
  const Matrix pivotWeights = transposed(overPivots(coefficients_));
  const Matrix whitenedToPivots =  // (R⁻¹ P⁻¹)ᵀ, where B = R Rᵀ
      withGradient ? transposed(overPivots(solved(identityMatrix(rank()), root_, Transposed::no, host)))
                   : Matrix();

  const FeaturePass pass = passOver(problem_->inputs.view(), std::nullopt, host);
  host.monitor().plan(pass.flops(withGradient ? 3 : 1));
  std::vector<Matrix> gradients(pass.chunkCount(), Matrix(problem_->kernel.slotCount(), 1));
  solution.weights = Matrix(problem_->inputs.rows(), 1);
  solution.inverseDiagonal.resize(problem_->inputs.rows());
  pass.forEachBlock([&](const FeaturePass::Block& block) {
    const auto& [chunk, rows, features, leftOver, shares, scratch] = block;
    const Matrix means = rowSums(features, coefficients_, host);
    host.task(Solve{features, root_.view()}, block.traceRow());
    const Matrix norms = rowSums(features, {}, host);
    std::vector<double> precisions(rows.size());
    for (Index i = 0, row = rows.begin; row < rows.end; ++i, ++row) {
      precisions[i] = 1 / problem_->noise[row];
      solution.weights(row, 0) = (problem_->targets[row] - means(i, 1)) * precisions[i];
      solution.inverseDiagonal[row] = (1 - norms(i, 0) * precisions[i]) * precisions[i];
    }
    if (!withGradient) return;
    const View contracted = scratch.view().block({0, rows.size()}, {0, rank()});
    scaleRows(features, precisions);
    std::ranges::fill(scratch.values(), 0);
    host.task(Update{contracted, features, whitenedToPivots.view()}, block.traceRow());
    Matrix share(problem_->kernel.slotCount(), 1);
    host.task(Contract{share.values().data(), contracted,
                       kernelBetween(problem_->kernel, problem_->inputs.view().rowBlock(rows),
                                     basis_.points().view()),
                       solution.weights.view().rowBlock(rows), pivotWeights.view()},
              block.traceRow());
    gradients[chunk] = sumOf({gradients[chunk], share});
  });
  if (!withGradient) return;

  const Matrix sum = sumOf(std::move(gradients));
  std::ranges::transform(sum.values(), gradientAmongPivots(pivotWeights, whitenedToPivots, host),
                         std::back_inserter(solution.kernelGradient), std::minus());
  solution.noiseGradient = noiseGradientOf(solution);
}

// Uᵀ K⁻¹ U = P⁻ᵀ Fᵀ F B⁻¹ P⁻¹. Writing the middle as I - B⁻¹ would lose its small entries.
std::vector<double> LowRankFit::gradientAmongPivots(const Matrix& pivotWeights,
                                                    const Matrix& whitenedToPivots, HostRun& host) const {
  const Matrix whitenedGram = transposed(solved(gram_, root_, Transposed::yes, host));
  const Matrix left = transposed(solved(whitenedGram, basis_.factor(), Transposed::no, host));
  const Matrix contracted = lessProduct(Matrix(rank(), rank()), left, whitenedToPivots, host);
  KernelBlock kernel = kernelBetween(problem_->kernel, basis_.points().view(), basis_.points().view());
  kernel.onDiagonal = true;
  std::vector<double> gradient(problem_->kernel.slotCount());
  host.execute(
      Contract{gradient.data(), contracted.view(), kernel, pivotWeights.view(), pivotWeights.view()});
  return gradient;
}

}  // namespace gpscope
