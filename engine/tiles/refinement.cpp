#include "tiles/refinement.hpp"

#include <numeric>
#include <utility>

namespace gpscope {
namespace {

/// The error that may be left in a typical mean, as a share of the targets' size. The worst are five times
/// that.
constexpr double kTolerance = 1e-10;
/// The share of the error that a step should leave, where the factor's precision can be chosen.
constexpr double kAimedRate = 4e-5;
/// With slower steps, or more, double precision is quicker.
constexpr double kSlowestRate = 0.1;
constexpr int kMostSteps = 8;

double dot(const Matrix& a, const Matrix& b) {
  return std::transform_reduce(a.values().begin(), a.values().end(), b.values().begin(), 0.0);
}

/// Its matrices have a row for each target.
class Refiner {
 public:
  Refiner(Workspace& workspace, const Problem& problem, double largestVariance, Monitor& monitor)
      : workspace_(workspace),
        storage_(workspace.training()),
        problem_(problem),
        monitor_(monitor),
        leastNoise_(std::ranges::min(problem.noise)),
        largestVariance_(largestVariance),
        keepsKernel_(problem.targets.columns > 1 || problem.inputs.columns >= kFewestInputsForProducts),
        targets_(storage_.hostTargets.whole().view) {}
  Refiner(const Refiner&) = delete;
  Refiner& operator=(const Refiner&) = delete;

  ~Refiner() {
    send(targets_, storage_.hostTargets);
    if (const auto& residues = workspace_.residues().factor) residues->setTolerance(kFullPrecision);
    workspace_.releaseKeptKernel();
  }

  Refined run() {
    if (!factorRoughly()) return failure();
    Matrix weights(storage_.hostWeights.whole().view);
    // Changes e are measured as √(eᵀ K e). Spread over n directions, that moves a mean by √(variance / n) as
    // much.
    const double allowed = kTolerance * std::sqrt(dot(targets_, targets_) / largestVariance_);
    double lastChange = std::sqrt(dot(targets_, weights));
    for (int step = 1; step <= kMostSteps; ++step) {
      const std::optional<Matrix> residual = residualOf(weights);
      const std::optional<Matrix> correction = residual ? solve(*residual) : std::nullopt;
      if (!residual || !correction) break;
      const double change = std::sqrt(dot(*residual, *correction));
      // The factor's error, as it acts on a typical vector. If the targets are smooth, the first change is
      // smaller than that would suggest, and says too little of the next.
      const double perturbation = std::sqrt(dot(*residual, *residual) / dot(weights, weights));
      const double rate = std::max(change / lastChange, step == 1 ? perturbation / leastNoise_ : 0);
      std::ranges::transform(weights.values(), correction->values(), weights.values().begin(), std::plus());
      if (change * rate <= allowed || perturbation <= perturbationOf(kFullPrecision)) {
        send(weights, storage_.hostWeights);
        return {Outcome::done, step};
      }
      if (!(change < kSlowestRate * std::exchange(lastChange, change))) break;
    }
    return failure();
  }

 private:
  static void send(const Matrix& values, const TileMatrix& to) { copy(values.view(), to.whole().view); }

  Refined failure() const { return {monitor_.cancelled() ? Outcome::cancelled : Outcome::inexact}; }

  /// The norm of a matrix of random errors, each this share of the variance.
  double perturbationOf(double share) const {
    return 2 * std::sqrt(targets_.columns()) * share * largestVariance_;
  }

  bool factorRoughly() {
    constexpr double kLeastGain = 4096;  // three moduli
    constexpr double kTypicalErrorOfFloats = 3e-9;
    Steps steps{.factor = true, .targets = true, .weights = true, .keptKernel = keepsKernel_};
    if (const auto& residues = workspace_.residues().factor) {
      const double tolerance = kAimedRate * leastNoise_ / perturbationOf(1);
      steps.residues = tolerance > kLeastGain * kFullPrecision;
      residues->setTolerance(tolerance);
    } else {
      steps.rough = workspace_.team().lead().wantsSinglePrecision(targets_.columns()) &&
                    perturbationOf(kTypicalErrorOfFloats) < kSlowestRate / 4 * leastNoise_;
    }
    return (steps.residues || steps.rough) && (!keepsKernel_ || workspace_.reserveKeptKernel()) &&
           succeeds(steps);
  }

  std::optional<Matrix> residualOf(const Matrix& weights) {
    send(weights, storage_.hostWeights);
    send(targets_, storage_.hostTargets);
    if (!succeeds({.givenWeights = true, .products = true, .keptKernel = keepsKernel_})) return std::nullopt;
    Matrix residual = keepsKernel_ ? Matrix(storage_.hostZ.whole().view) : targets_;
    const ConstView products = storage_.hostProducts.whole().view;
    for (Index row = 0; row < residual.columns(); ++row) {
      if (!keepsKernel_) residual(0, row) -= products(row, 1);
      for (Index target = 0; target < residual.rows(); ++target)
        residual(target, row) -= problem_.noise[row] * weights(target, row);
    }
    return residual;
  }

  std::optional<Matrix> solve(const Matrix& rightSide) {
    send(rightSide, storage_.hostTargets);
    if (!succeeds({.targets = true, .weights = true})) return std::nullopt;
    return Matrix(storage_.hostWeights.whole().view);
  }

  bool succeeds(const Steps& steps) {
    return workspace_.run(steps, problem_.kernel.flopsPerEntry(), monitor_) == Outcome::done;
  }

  Workspace& workspace_;
  const TrainingStorage& storage_;
  const Problem& problem_;
  Monitor& monitor_;
  double leastNoise_;
  double largestVariance_;
  bool keepsKernel_;  // for each residual would otherwise take much of what the factor saves
  Matrix targets_;
};

}  // namespace

Refined refineWeights(Workspace& workspace, const Problem& problem, double largestVariance,
                      Monitor& monitor) {
  if (workspace.training().plan.isSparse()) return {};
  return Refiner(workspace, problem, largestVariance, monitor).run();
}

}  // namespace gpscope
