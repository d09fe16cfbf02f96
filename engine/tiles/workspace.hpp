#pragma once

#include <map>
#include <optional>

#include "runtime/flow_graph.hpp"
#include "tiles/memory_plan.hpp"
#include "tiles/step_tasks.hpp"

namespace gpscope {

/// The tiled solver's buffers on one team, and the graphs over them. Both are kept between runs.
class Workspace {
 public:
  explicit Workspace(Team team) : workers_(std::move(team)) {}

  const Team& team() const { return workers_.team(); }

  // Each throws MemoryShortage, with the size needed and what would fit, if the memory is not there.
  /// The storage's own plan says where it has been placed, which can take lower bands or smaller tiles.
  void reserveTraining(const TrainingPlan& wanted, const Needs& needs);
  void reserveInverse();
  /// Unless the covariance is wanted, the storage may be for a batch smaller than `points`.
  void reserveTest(Index points, Spread spread, bool keepInverse);
  /// Returns whether there is room for it beside the factor.
  bool reserveKeptKernel();
  void releaseKeptKernel();

  const TrainingStorage& training() const { return storage_.training.value(); }
  const InverseStorage& inverse() const { return storage_.inverse.value(); }
  const TestStorage& test() const { return storage_.test.value(); }
  const Storage::Residues& residues() const { return storage_.residues; }

  /// These fill the host's side of the uploads.
  void stage(const Problem& problem);
  void stageTest(ConstView points) const { test().stage(points, storage_.scaling); }
  /// The storage that the steps use has been reserved.
  Outcome run(const Steps& steps, double flopsPerEntry, Monitor& monitor);
  /// The stored tiles of some block rows, with zeros for the others. Throws Cancelled.
  Matrix download(const TileMatrix& matrix, Range rows, Monitor& monitor);

 private:
  struct Graph {
    Graph(Workspace& workspace, const Steps& steps, double flopsPerEntry, const Monitor& monitor)
        : flow(workspace.listTasks(steps, flopsPerEntry, buffers, monitor), workspace.workers_) {}

    std::vector<Buffer> buffers;
    FlowGraph flow;
  };

  TestPlan planTest(Index points, Spread spread, double bytes) const;
  double preferredBatchBytes() const;
  void makeRoomForInverse();
  void reserveSlots();
  void releaseTest();
  void releaseInverse();
  std::unique_ptr<ResidueMatrix> residuesFor(const TileMatrix& matrix) const;
  double heldBytes() const;
  double room() const { return roomFor(training().plan, team(), heldBytes()); }
  /// `alreadyHeld` is the part of the demand that has been allocated.
  void require(const MemoryDemand& demand, const TrainingPlan& plan, double alreadyHeld = 0);
  TaskGraph listTasks(const Steps& steps, double flopsPerEntry, std::vector<Buffer>& keptForGraph,
                      const Monitor& monitor) const;

  Workers workers_;
  Storage storage_;
  std::optional<Slots> slots_;  // unless everything is on the lead
  Index testPoints_ = 0;
  std::map<Steps, Graph> graphs_;
};

}  // namespace gpscope
