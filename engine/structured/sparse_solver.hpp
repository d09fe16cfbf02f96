#pragma once

#include "structured/sorted_rows.hpp"
#include "tiles/tiled_solver.hpp"

namespace gpscope {

/// Sorts the rows along an input, so that the tiled solver can leave out the tiles far from the diagonal.
class SparseSolver : public Solver {
 public:
  /// It takes turns with any other user of `tiled`.
  explicit SparseSolver(TiledSolver& tiled) : tiled_(tiled) {}

  /// The options have a reach.
  void load(const Problem& problem, const TileOptions& options) {
    rows_.load(problem, options.reach.value().input);
    tiled_.loadWith(rows_.problem(), options);
  }

  Solution solve(const Request& request, Monitor& monitor) override {
    Solution solution = tiled_.solve(request, monitor);
    rows_.restoreOrder(solution);
    return solution;
  }

  Matrix covariance(Monitor& monitor) override { return tiled_.covariance(monitor); }

 private:
  TiledSolver& tiled_;
  SortedRows rows_;
};

}  // namespace gpscope
