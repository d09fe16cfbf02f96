#pragma once

#include <map>

#include "choice/costs.hpp"
#include "structured/low_rank_solver.hpp"
#include "structured/sparse_solver.hpp"
#include "structured/state_space_solver.hpp"
#include "tiles/batch_solver.hpp"

namespace gpscope {

/// The devices that have been opened, and the solvers on them with their buffers.
class SolverPool {
 public:
  /// Closes the devices whose options have changed.
  void configure(const RunOptions& options);
  /// The solvers no longer hold the problem at hand.
  void forgetProblem() { loaded_.clear(); }
  void closeGpus();
  /// Their memory may be needed for one larger problem.
  void releaseBatches();

  bool isOpen(const Variant& variant) const { return devices_.contains(keyOf(variant)); }
  /// Opens the device if need be. Throws InputError if it is absent.
  const Team& teamOf(const Variant& variant) { return open(variant).team; }
  /// Likewise. It runs on the team's lead.
  BatchSolver& batchSolverOn(const Variant& variant);
  /// The time that opening devices has taken.
  double secondsOpening() const { return secondsOpening_; }

  /// Null unless the problem at hand has been loaded for that variant, and is still there.
  Solver* solverHolding(const Variant& variant) const;
  /// Too little memory throws MemoryShortage. `mostRank` is the low-rank solver's.
  Solver& load(const Variant& variant, const Problem& problem, const TileOptions& tiles, Index mostRank);
  /// Of a tiled variant that has been loaded.
  const TiledSolver& tiledSolverOf(const Variant& variant) const {
    return devices_.at(keyOf(variant)).tiled->dense;
  }

 private:
  struct Tiled {
    explicit Tiled(const Team& team) : dense(team) {}

    TiledSolver dense;
    SparseSolver sparse{dense};
  };

  struct Untiled {
    explicit Untiled(Backend& backend) : workers(backend) {}

    Workers workers;
    StateSpaceSolver stateSpace{workers};
    LowRankSolver lowRank{workers};
  };

  struct Device {
    std::vector<std::unique_ptr<Backend>> backends;
    Team team;
    std::unique_ptr<Tiled> tiled{};
    std::unique_ptr<Untiled> untiled{};
    std::unique_ptr<BatchSolver> batches{};
  };

  /// A back end has one number of streams, and one arithmetic.
  static Variant keyOf(const Variant& variant) {
    return {{}, variant.onGpu, 0, variant.streams, variant.arithmetic, variant.isHybrid};
  }
  Device& open(const Variant& variant);
  Solver& loadTiled(const Variant& variant, const Problem& problem, const TileOptions& tiles);

  RunOptions options_;
  std::map<Variant, Device> devices_;
  std::map<Variant, Solver*> loaded_;
  double secondsOpening_ = 0;
};

}  // namespace gpscope
