#pragma once

#include "runtime/memory_demand.hpp"
#include "tiles/storage.hpp"

// Where a team keeps a problem's matrices, and how much room they need and have there.

namespace gpscope {

/// What is known of the requests to come.
struct Needs {
  bool inverse = false;
  Index covariancePoints = 0;
  bool streaming = false;  ///< one of them has found no room on the devices
  bool mayShrinkTiles = true;
};

MemoryDemand demandOf(const TrainingPlan& plan, bool withInverse);
MemoryDemand demandOf(const TestPlan& plan);

/// Whether matrices that have no room on the devices can be kept in host memory instead.
bool canStream(const TrainingPlan& plan, const Team& team);

/// `plan` as the team will hold it, once all that it holds now has been freed.
TrainingPlan placed(TrainingPlan plan, const Needs& needs, const Team& team);

/// The memory that is left for large matrices, beside `heldBytes` of them.
double roomFor(const TrainingPlan& plan, const Team& team, double heldBytes);
/// Where that is, for a message.
std::string nameOfHome(const TrainingPlan& plan, const Team& team);

/// The values in the largest band of the factor or its inverse.
Index largestBandOf(const TrainingPlan& plan);
/// For one batch of this many points.
TestPlan testPlanFor(const TrainingPlan& training, Index points, Spread spread);

/// How many slots of that size to allocate. Throws MemoryShortage if too few fit.
Index slotCountFor(const TrainingPlan& plan, Index valuesEach, const Team& team);

}  // namespace gpscope
