#include "tiles/tiled_solver.hpp"

#include <cmath>

#include "core/host_memory.hpp"
#include "core/text.hpp"
#include "tiles/pivots.hpp"
#include "tiles/refinement.hpp"

namespace gpscope {
namespace {

/// Products of residues rely on K staying positive definite through rounding, which this much noise ensures.
constexpr double kSmallestNoiseShareForResidues = 1e-9;

double plannedFlops(const Steps& steps, const TrainingPlan& plan, Index points, double flopsPerEntry) {
  const auto n = static_cast<double>(plan.tiling.length);
  const auto m = static_cast<double>(points);
  const double entries = plan.isSparse() ? plan.triangle(Shape::lower).bytes() / sizeof(double) : n * n / 2;
  const double factor = plan.isSparse() ? entries * entries / n : n * n * n / 3;
  double flops = factor * (int{steps.factor} + (plan.isSparse() ? 2 * int{steps.inverse}
                                                                : int{steps.inverse} + int{steps.gradient}));
  flops += flopsPerEntry * (n * m + entries * (int{steps.factor} + 2 * int{steps.gradient}));
  if (steps.prediction >= Spread::variance) flops += m * (plan.isSparse() ? 2 * entries : n * n);
  if (steps.prediction == Spread::covariance) flops += m * m * (n + flopsPerEntry / 2);
  return flops;
}

/// For each block row, the first tile that holds a row within reach of it.
std::vector<Index> envelopeOf(ConstView inputs, const Reach& reach, const Tiling& tiling) {
  const std::span positions(&inputs(0, reach.input), inputs.rows);
  std::vector<Index> firstColumns(tiling.count());
  for (Index row = 0; row < tiling.count(); ++row) {
    const double top = positions[row * tiling.tileSize];
    const auto nearest =
        std::ranges::partition_point(positions, [&](double x) { return top - x > reach.distance; });
    firstColumns[row] = (nearest - positions.begin()) / tiling.tileSize;
  }
  return firstColumns;
}

}  // namespace

TiledSolver::TiledSolver(Team team) : workspace_(std::make_unique<Workspace>(std::move(team))) {}

TiledSolver::~TiledSolver() = default;

void TiledSolver::load(const Problem& problem, const TileChoice& tiles) {
  copies_ = {Matrix(problem.inputs), Matrix(problem.targets)};
  loadWith({copies_.first.view(), copies_.second.view(), problem.noise, problem.kernel}, {tiles});
}

void TiledSolver::loadWith(const Problem& problem, const TileOptions& options) {
  options_ = options;
  inputs_ = problem.inputs;
  targets_ = problem.targets;
  kernel_ = problem.kernel;
  noise_.assign(problem.noise.begin(), problem.noise.end());
  diagonal_ = kernel_.priorVariances(problem.inputs);
  allowsResidues_ = std::ranges::min(noise_) > kSmallestNoiseShareForResidues * std::ranges::max(diagonal_);
  std::ranges::transform(diagonal_, noise_, diagonal_.begin(), std::plus());
  stage({options.needsInverse});
}

void TiledSolver::stage(Needs needs) {
  const auto& [choice, reach, needsInverse, preferredSize] = options_;
  const Backend& lead = workspace_->team().lead();
  isStaged_ = hasFactor_ = false;
  weights_ = Weights::none;
  const Index rows = inputs_.rows;
  const Tiling tiling =
      chooseTiling(rows, choice, preferredSize > 0 ? preferredSize : lead.preferredTileSize(rows),
                   reach ? kMostSparseTiles : kMostTiles);
  const TrainingPlan plan{.tiling = tiling,
                          .bandHeight = reach ? 1 : lead.taskShape(tiling.tileSize).height,
                          .inputs = inputs_.columns,
                          .targets = targets_.columns,
                          .kernel = KernelShape(kernel_),
                          .firstColumns = reach ? envelopeOf(inputs_, *reach, tiling) : std::vector<Index>()};
  needs.mayShrinkTiles = choice == TileChoice();
  workspace_->reserveTraining(plan, needs);
  workspace_->stage(problem());
  isStaged_ = true;
}

void TiledSolver::reserveFor(const Request& request) {
  const bool inverts = request.inverse >= Inverse::diagonal;
  const auto reserve = [&] {
    if (inverts) workspace_->reserveInverse();
    if (request.points.rows > 0) workspace_->reserveTest(request.points.rows, request.spread, inverts);
  };
  if (!isStaged_) stage({inverts});
  try {
    reserve();
  } catch (const MemoryShortage&) {
    if (!canStream(workspace_->training().plan, workspace_->team())) throw;
    stage({inverts, request.spread == Spread::covariance ? request.points.rows : 0, /*streaming=*/true});
    reserve();
  }
}

Solution TiledSolver::solve(const Request& request, Monitor& monitor) {
  reserveFor(request);
  Steps steps = stepsFor(request);
  boundResidues(steps);
  monitor.plan(
      plannedFlops(steps, workspace_->training().plan, request.points.rows, kernel_.flopsPerEntry()));
  if (steps.factor && request.isMeanOnly()) {
    if (tryMixedPrecision(monitor) == Outcome::cancelled) return {Outcome::cancelled};
    steps = stepsFor(request);
  }

  Solution solution;
  const Outcome outcome =
      steps.prediction ? runBatches(steps, request, solution, monitor) : run(steps, monitor);
  if (outcome != Outcome::done) return {outcome, outcome == Outcome::cancelled ? -1 : firstFailedRow()};
  readLikelihood(solution);
  readInverse(request.inverse, solution);
  return solution;
}

Outcome TiledSolver::tryMixedPrecision(Monitor& monitor) {
  const Refined refined = refineWeights(*workspace_, problem(), std::ranges::max(diagonal_), monitor);
  weights_ = refined.outcome == Outcome::done ? Weights::refined : Weights::none;
  refinements_ = refined.steps;
  return refined.outcome;
}

Steps TiledSolver::stepsFor(const Request& request) const {
  const bool predicts = request.points.rows > 0;
  const bool needsWeights = request.inverse == Inverse::weights ||
                            (workspace_->training().plan.isSparse() && request.inverse > Inverse::weights) ||
                            (predicts && request.spread == Spread::none);
  const bool takesRefined = weights_ == Weights::refined && request.isMeanOnly();
  const bool factors = !hasFactor_ && (weights_ == Weights::none || !request.isMeanOnly());
  return {.factor = factors,
          .targets = factors,
          .weights = needsWeights && weights_ != Weights::exact && !takesRefined,
          .givenWeights = takesRefined,
          .inverse = request.inverse >= Inverse::diagonal,
          .gradient = request.inverse == Inverse::gradient,
          .prediction = predicts ? std::optional(request.spread) : std::nullopt,
          .predictedFactors = predicts ? kernel_.factorsOf(request.component) : Range(),
          .residues = allowsResidues_};
}

Matrix TiledSolver::covariance(Monitor& monitor) {
  const TileMatrix& lower = workspace_->test().covariance.value();
  const Tiling& points = lower.layout().rows;
  requireHostMemory(TileLayout::untiled(points.length, points.length).bytes(),
                    "The covariance of " + countOf(points.length, "point"));
  Matrix full = workspace_->download(lower, points.tiles(), monitor);
  mirrorLowerTriangle(full.view());
  return full;
}

Matrix TiledSolver::factorRows(Index blockRow, Monitor& monitor) {
  Matrix rows = workspace_->download(workspace_->training().factor, only(blockRow), monitor);
  const Index first = tiling().elements(only(blockRow)).begin;
  for (Index row = 0; row < rows.rows(); ++row) std::fill_n(&rows(0, first + row), row, 0.0);
  return rows;
}

Tiling TiledSolver::tiling() const { return workspace_->training().plan.tiling; }
bool TiledSolver::isStreamed() const { return workspace_->training().plan.residence == Residence::host; }

// Row i of L has the squared norm Kᵢᵢ, and that of L⁻ᵀ has (K⁻¹)ᵢᵢ, which the noise alone would make largest.
void TiledSolver::boundResidues(const Steps& steps) const {
  if (const auto& factor = workspace_->residues().factor; factor && steps.factor) {
    std::ranges::copy(diagonal_, factor->squaredNorms().begin());
  }
  if (const auto& inverse = workspace_->residues().inverse; inverse && steps.inverse) {
    std::ranges::transform(noise_, inverse->squaredNorms().begin(), [](double noise) { return 1 / noise; });
  }
}

Outcome TiledSolver::run(const Steps& steps, Monitor& monitor) {
  // Even a run that stops early may have begun to overwrite the factor.
  if (steps.gradient) hasFactor_ = false;
  if (steps.factor && weights_ == Weights::refined) weights_ = Weights::none;
  const Outcome outcome = workspace_->run(steps, kernel_.flopsPerEntry(), monitor);
  if (outcome != Outcome::done) return outcome;
  if (steps.factor && firstFailedRow() >= 0) return Outcome::notPositiveDefinite;
  hasFactor_ = (hasFactor_ || steps.factor) && !steps.gradient;
  if (steps.weights) weights_ = Weights::exact;
  return Outcome::done;
}

Outcome TiledSolver::runBatches(Steps steps, const Request& request, Solution& solution, Monitor& monitor) {
  const TestStorage& test = workspace_->test();
  const ConstView sums = test.hostSums.whole().view;
  const Index points = request.points.rows;
  solution.mean = Matrix(points, sums.columns - 1);
  const std::vector<double> prior = kernel_.priorVariances(request.points, request.component);
  if (request.spread != Spread::none) solution.variance = prior;
  for (const Range fresh : split({0, points}, sums.rows)) {
    // The last batch reaches back to be as long as the others, so that one graph serves them all.
    const Range batch{fresh.end - sums.rows, fresh.end};
    const bool isLast = fresh.end == points;
    Steps batchSteps = steps;
    batchSteps.inverse = steps.inverse && isLast;
    batchSteps.gradient = steps.gradient && isLast;
    workspace_->stageTest(request.points.rowBlock(batch));
    // The data cannot explain more than the prior variance.
    if (const auto& cross = workspace_->residues().cross)
      std::copy_n(&prior[batch.begin], batch.size(), cross->squaredNorms().begin());
    if (const Outcome outcome = run(batchSteps, monitor); outcome != Outcome::done) return outcome;
    steps.factor = steps.targets = steps.weights = false;

    copy(sums.columnBlock({1, sums.columns}), solution.mean.view().rowBlock(batch));
    if (request.spread == Spread::none) continue;
    for (Index point = fresh.begin; point < fresh.end; ++point) {
      solution.variance[point] -= sums(point - batch.begin, 0);
    }
  }
  return Outcome::done;
}

Index TiledSolver::firstFailedRow() const {
  return gpscope::firstFailedRow(workspace_->training().hostPivots.whole().view.data, diagonal_);
}

void TiledSolver::readLikelihood(Solution& solution) const {
  if (weights_ == Weights::refined) {
    solution.refinements = refinements_;
    solution.logLikelihood = solution.quadraticForm = std::numeric_limits<double>::quiet_NaN();
    return;
  }
  const ConstView z = workspace_->training().hostZ.whole().view;
  for (Index row = 0; row < z.columns; ++row) {
    for (Index target = 0; target < z.rows; ++target)
      solution.quadraticForm += z(target, row) * z(target, row);
  }
  const double logDeterminant =
      logDeterminantOf(workspace_->training().hostPivots.whole().view.data, z.columns);
  solution.logLikelihood =
      logDensity(z.size(), solution.quadraticForm, static_cast<double>(z.rows) * logDeterminant);
}

void TiledSolver::readInverse(Inverse inverse, Solution& solution) const {
  if (inverse == Inverse::none) return;
  if (inverse == Inverse::weights) {
    const ConstView weights = workspace_->training().hostWeights.whole().view;
    solution.weights = Matrix(weights.columns, weights.rows);
    copyTransposed(weights, solution.weights.view());
    return;
  }
  const ConstView sums = workspace_->inverse().hostRowSums.whole().view;
  solution.inverseDiagonal.assign(sums.data, sums.data + sums.rows);
  // Where tiles are left out, it is read from -K⁻¹.
  for (double& entry : solution.inverseDiagonal) entry = std::abs(entry);
  solution.weights = Matrix(sums.columnBlock({1, sums.columns}));
  if (inverse != Inverse::gradient) return;

  solution.noiseGradient = noiseGradientOf(solution);
  // Summed here in a fixed order, the gradient does not depend on which task finished first.
  const ConstView shares = workspace_->inverse().hostGradientShares.whole().view;
  solution.kernelGradient.assign(shares.rows, 0);
  for (Index share = 0; share < shares.columns; ++share) {
    for (Index slot = 0; slot < shares.rows; ++slot) solution.kernelGradient[slot] += shares(slot, share);
  }
}

}  // namespace gpscope
