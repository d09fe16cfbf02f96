#include "tiles/memory_plan.hpp"

#include <fmt/core.h>

#include "core/host_memory.hpp"
#include "core/text.hpp"
#include "tiles/slots.hpp"

namespace gpscope {
namespace {

/// The rest of a card is for the small matrices.
constexpr double kShareForSlots = 0.95;
/// Memory that a card can reach cannot be paged out, so some is left to the system.
constexpr double kShareOfHost = 0.95;

std::string rowsOf(const TrainingPlan& plan) { return countOf(plan.tiling.length, "row"); }

double bytesIn(Index values) { return static_cast<double>(values) * sizeof(double); }

/// Of the device that has least.
double deviceBytes(const Team& team, bool withAllocated) {
  double least = std::numeric_limits<double>::infinity();
  for (const Backend* device : team.devices)
    least = std::min(least, device->availableBytes() + (withAllocated ? device->allocatedBytes() : 0));
  return least;
}

/// Each device has its slots, and may get a band more than the others of each matrix.
double cyclicRoom(const TrainingPlan& plan, const Team& team, bool withAllocated) {
  const double apart = bytesIn((Slots::kFewest + 2) * largestBandOf(plan));
  return team.deviceCount() * std::max(0.0, deviceBytes(team, withAllocated) - apart);
}

/// Lower bands, and then smaller tiles, until there are enough slots for the transfers to keep up.
TrainingPlan streamed(TrainingPlan plan, const Needs& needs, const Team& team) {
  constexpr Index kEnoughSlots = 7;
  constexpr Index kSmallestTile = 32;
  plan.residence = Residence::host;
  const double room = kShareForSlots * deviceBytes(team, true) - bytesIn(plan.uploadSize());
  const auto isTooLarge = [&] {
    const Index points = std::max<Index>(needs.covariancePoints, 1);
    const Index band = testPlanFor(plan, points, Spread::covariance).covariance().largestBand();
    return bytesIn(kEnoughSlots * std::max(largestBandOf(plan), band)) > room;
  };
  while (plan.bandHeight > 1 && isTooLarge()) plan.bandHeight /= 2;
  const Index smallest = std::max(kSmallestTile, divideRoundingUp(plan.tiling.length, kMostTiles));
  while (needs.mayShrinkTiles && !plan.isSparse() && plan.tiling.tileSize > smallest && isTooLarge())
    plan.tiling.tileSize = std::max(smallest, roundUp(plan.tiling.tileSize / 2, kSmallestTile));
  return plan;
}

}  // namespace

MemoryDemand demandOf(const TrainingPlan& plan, bool withInverse) {
  const auto bytesFor = [=](Index rows) {
    TrainingPlan smaller = plan;
    smaller.tiling = {rows, std::min(rows, plan.tiling.tileSize)};
    if (plan.isSparse()) smaller.firstColumns.resize(smaller.tiling.count());
    return smaller.bytes() + (withInverse ? InversePlan{smaller}.bytes() : 0);
  };
  return {(withInverse ? "Optimising or cross-validating " : "A fit of ") + rowsOf(plan), plan.tiling.length,
          "row", bytesFor};
}

MemoryDemand demandOf(const TestPlan& plan) {
  const auto bytesFor = [=](Index points) {
    return TestPlan{plan.training, {points, std::min(points, plan.tiling.tileSize)}, plan.spread}.bytes();
  };
  return {fmt::format("{} {} from {}", plan.spread == Spread::covariance ? "The covariance of" : "Predicting",
                      countOf(plan.tiling.length, "point"), rowsOf(plan.training)),
          plan.tiling.length, "point", bytesFor};
}

// A sparse matrix has too little arithmetic for each value to hide a transfer.
bool canStream(const TrainingPlan& plan, const Team& team) {
  return team.lead().device().isGpu() && !plan.isSparse();
}

TrainingPlan placed(TrainingPlan plan, const Needs& needs, const Team& team) {
  // Lower bands share the work more evenly.
  constexpr Index kFewestBandsEach = 8;
  const Index lower =
      std::min(plan.bandHeight / 2, plan.tiling.count() / (kFewestBandsEach * team.deviceCount()));
  if (team.size() > 1) plan.bandHeight = std::max<Index>(1, lower);
  if (team.helper != nullptr || needs.streaming) return streamed(plan, needs, team);
  plan.residence = team.size() > 1 ? Residence::cyclic : Residence::lead;
  if (!canStream(plan, team)) return plan;
  const double room = team.size() > 1 ? cyclicRoom(plan, team, true) : deviceBytes(team, true);
  return demandOf(plan, needs.inverse).bytes() <= room ? plan : streamed(plan, needs, team);
}

double roomFor(const TrainingPlan& plan, const Team& team, double heldBytes) {
  if (plan.residence == Residence::lead) return team.lead().availableBytes();
  if (plan.residence == Residence::cyclic) return std::max(0.0, cyclicRoom(plan, team, true) - heldBytes);
  return std::clamp(static_cast<double>(team.hostMemoryLimit) - heldBytes, 0.0,
                    kShareOfHost * static_cast<double>(availableHostMemory()));
}

std::string nameOfHome(const TrainingPlan& plan, const Team& team) {
  return plan.residence == Residence::host ? "the host" : team.name();
}

Index largestBandOf(const TrainingPlan& plan) {
  return std::max(plan.triangle(Shape::lower).largestBand(), InversePlan{plan}.layout().largestBand());
}

TestPlan testPlanFor(const TrainingPlan& training, Index points, Spread spread) {
  // However small the user's tiles, a batch has no more block rows than this.
  constexpr Index kMostTestTiles = 128;
  const Index tileSize = std::max(training.tiling.tileSize, divideRoundingUp(points, kMostTestTiles));
  return {training, {points, std::min(tileSize, points)}, spread};
}

Index slotCountFor(const TrainingPlan& plan, Index valuesEach, const Team& team) {
  const double room = kShareForSlots * deviceBytes(team, false);
  const Index rows = plan.tiling.length;
  const auto bytesFor = [=](Index fewer) { return bytesIn(Slots::kFewest * valuesEach * fewer / rows); };
  if (bytesFor(rows) > room) {
    if (valuesEach > largestBandOf(plan))
      MemoryDemand{"Streaming so many points at once", 0, "point", [&](Index) { return bytesFor(rows); }}
          .refuse(team.lead().name(), room);
    const std::string job = fmt::format("Streaming {} in tiles of {}", rowsOf(plan), plan.tiling.tileSize);
    MemoryDemand{job, rows, "row", bytesFor}.refuse(team.lead().name(), room);
  }
  if (plan.residence == Residence::cyclic) return Slots::kFewest;
  const Index forTwoMatrices = Slots::kFewest + 2 * divideRoundingUp(plan.tiling.count(), plan.bandHeight);
  return std::min(forTwoMatrices, static_cast<Index>(room / bytesIn(valuesEach)));
}

}  // namespace gpscope
