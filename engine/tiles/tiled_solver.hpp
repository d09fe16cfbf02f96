#pragma once

#include <memory>

#include "tiles/scaled_points.hpp"
#include "tiles/solver.hpp"
#include "tiles/tiling.hpp"

namespace gpscope {

class Workspace;
struct Needs;
struct Steps;

/// The rows are sorted by an input, and those further apart along it than `distance` do not covary.
struct Reach {
  Index input = 0;
  double distance = 0;
};

struct TileOptions {
  TileChoice choice{};
  std::optional<Reach> reach{};  ///< with it, tiles that are zero are left out
  bool needsInverse = false;     ///< then too little memory for that is refused from the start
  Index preferredSize = 0;       ///< if there is no choice; 0 for the back end's
};

/// Exact Gaussian-process regression by tiled Cholesky.
///
/// Whatever a request needs, from assembly to prediction, runs as one task graph. The factor is kept for
/// later requests, and buffers and graphs for later problems of the same size. What has no room on a GPU is
/// streamed from host memory. Too little memory throws MemoryShortage before any work is done.
class TiledSolver : public Solver {
 public:
  explicit TiledSolver(Team team);
  TiledSolver(const TiledSolver&) = delete;
  TiledSolver& operator=(const TiledSolver&) = delete;
  ~TiledSolver() override;

  /// Copies the problem, which has at least one row. Nothing is computed yet.
  void load(const Problem& problem, const TileChoice& tiles = {});
  /// Its inputs and targets stay in place until the next is loaded.
  void loadWith(const Problem& problem, const TileOptions& options);
  Solution solve(const Request& request, Monitor& monitor) override;
  Matrix covariance(Monitor& monitor) override;

  /// Fetches one block row of a dense Cholesky factor, after any request but a gradient. Throws Cancelled.
  Matrix factorRows(Index blockRow, Monitor& monitor);

  /// Of the loaded problem.
  Tiling tiling() const;
  bool isStreamed() const;

 private:
  enum class Weights { none, exact, refined };

  Problem problem() const { return {inputs_, targets_, noise_, kernel_}; }
  void stage(Needs needs);
  void reserveFor(const Request& request);
  Outcome tryMixedPrecision(Monitor& monitor);
  Steps stepsFor(const Request& request) const;
  void boundResidues(const Steps& steps) const;
  Outcome run(const Steps& steps, Monitor& monitor);
  Outcome runBatches(Steps steps, const Request& request, Solution& solution, Monitor& monitor);
  Index firstFailedRow() const;
  void readLikelihood(Solution& solution) const;
  void readInverse(Inverse inverse, Solution& solution) const;

  std::unique_ptr<Workspace> workspace_;
  TileOptions options_;
  std::pair<Matrix, Matrix> copies_;
  ConstView inputs_;
  ConstView targets_;
  CompiledKernel kernel_;
  std::vector<double> diagonal_;  // of K
  std::vector<double> noise_;
  bool allowsResidues_ = false;
  bool isStaged_ = false;
  bool hasFactor_ = false;
  Weights weights_ = Weights::none;
  int refinements_ = 0;
};

}  // namespace gpscope
