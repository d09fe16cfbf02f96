#pragma once

#include <memory>

#include "tiles/solver.hpp"

namespace gpscope {

/// One problem of a batch, with one target, and where to predict from it, if anywhere.
struct BatchMember {
  Problem problem;
  ConstView points{};
};

/// For the host's part of the work: in parallel, if there are many.
void forEachMember(Index count, const std::function<void(Index)>& work);

/// Many small problems in one graph. Each is a single tile, so its sweep is five operations, and one task
/// carries an operation out for as many members as the back end likes.
class BatchSolver {
 public:
  /// With more rows, one problem keeps a device busy, and the tiled solver does as well.
  static constexpr Index kMostRows = 1024;

  explicit BatchSolver(Backend& backend);
  BatchSolver(const BatchSolver&) = delete;
  BatchSolver& operator=(const BatchSolver&) = delete;
  ~BatchSolver();

  /// The members differ in their values alone, not in their sizes or the form of their kernels. Each gets its
  /// likelihood, and the means and variances at its points, or an outcome that says why not. Throws
  /// MemoryShortage and Cancelled.
  std::vector<Solution> solve(std::span<const BatchMember> members, Monitor& monitor);

 private:
  class Graph;

  Workers workers_;
  std::unique_ptr<Graph> graph_;
};

}  // namespace gpscope
