#include "tiles/storage.hpp"

#include <cstring>

#include "tiles/algorithms.hpp"

namespace gpscope {
namespace {

template <class Record>
constexpr Index doublesIn(Index count) {
  static_assert(sizeof(Record) % sizeof(double) == 0);
  return count * Index{sizeof(Record) / sizeof(double)};
}

template <class Record>
void stageRecords(const std::vector<Record>& records, double* to) {
  if (!records.empty()) std::memcpy(to, records.data(), records.size() * sizeof(Record));
}

/// A squared norm and a product with each target for every row, in one band.
TileLayout sumsLayout(const TileLayout& rows, Index targets) {
  return {rows.rows, Tiling::whole(1 + targets), Shape::full, rows.rows.count(), rows.firstRow};
}

TileLayout sharesLayout(const TrainingPlan& plan) {
  return {Tiling::whole(plan.kernel.slots), {gradientShareCount(plan.triangle(Shape::lower)), 1}};
}

}  // namespace

Index KernelShape::values() const { return doublesIn<KernelFactor>(factors) + doublesIn<KernelAxis>(axes); }

void KernelShape::stage(const CompiledKernel& kernel, double* to) const {
  stageRecords(kernel.factors(), to);
  stageRecords(kernel.axes(), to + doublesIn<KernelFactor>(factors));
}

KernelProgram KernelShape::programAt(const double* data, Range someFactors) const {
  return {reinterpret_cast<const KernelFactor*>(data) + someFactors.begin,
          reinterpret_cast<const KernelAxis*>(data + doublesIn<KernelFactor>(factors)),
          static_cast<std::int32_t>(someFactors.size()), static_cast<std::int32_t>(slots)};
}

Upload::Upload(Backend& backend, Index count)
    : staging_(backend, TileLayout::untiled(count, 1), Memory::shared),
      copy_(backend, TileLayout::untiled(count, 1)) {}

TileLayout TrainingPlan::triangle(Shape shape) const {
  return {tiling, tiling, shape, bandHeight, shape == Shape::upper ? tiling.count() + 1 : 0, firstColumns};
}

TileLayout TrainingPlan::targetRows() const {
  return {Tiling::whole(targets), tiling, Shape::full, 1, tiling.count()};
}

double TrainingPlan::bytes() const {
  return triangle(Shape::lower).bytes() + 2 * targetRows().bytes() +
         TileLayout::untiled(uploadSize(), 1).bytes();
}

TrainingStorage::TrainingStorage(const Team& team, const TrainingPlan& plan)
    : plan(plan),
      upload(team.lead(), plan.uploadSize()),
      factor(team, plan.triangle(Shape::lower), plan.residence),
      z(team.lead(), plan.targetRows()),
      weights(team.lead(), plan.targetRows()),
      hostTargets(team.lead(), plan.targetRows(), Memory::shared),
      hostZ(team.lead(), plan.targetRows(), Memory::shared),
      hostWeights(team.lead(), plan.targetRows(), Memory::shared),
      hostPivots(team.lead(), TileLayout::untiled(plan.tiling.length, 1), Memory::shared),
      hostProducts(team.lead(), sumsLayout(factor.layout(), 1), Memory::shared) {}

std::optional<PointScaling> TrainingStorage::stage(const Problem& problem) const {
  const Index rows = plan.tiling.length;
  const View points{upload.host() + plan.inputsOffset(), rows, plan.pointColumns(), rows};
  std::optional<PointScaling> scaling = PointScaling::tryOn(problem.kernel, problem.inputs, points);
  if (!scaling) copy(problem.inputs, points.columnBlock({0, plan.inputs}));
  plan.kernel.stage(scaling ? problem.kernel.withUnitLengths() : problem.kernel, upload.host());
  std::ranges::copy(problem.noise, upload.host() + plan.noiseOffset());
  copyTransposed(problem.targets, hostTargets.whole().view);
  return scaling;
}

KernelSource TrainingStorage::kernel(Range factors, double flopsPerEntry) const {
  const Index rows = plan.tiling.length;
  const double* data = upload.device();
  const Points points{{data + plan.inputsOffset(), rows, plan.pointColumns(), rows}, upload.region()};
  return {plan.kernel.programAt(data, factors),
          flopsPerEntry,
          upload.region(),
          points,
          points,
          data + plan.noiseOffset()};
}

InverseStorage::InverseStorage(const Team& team, const InversePlan& plan)
    : plan(plan),
      w(team, plan.layout(), plan.training.residence),
      rowSums(team.lead(), sumsLayout(w.layout(), plan.training.targets)),
      hostRowSums(team.lead(), rowSums.layout(), Memory::shared),
      hostGradientShares(team.lead(), sharesLayout(plan.training), Memory::shared) {}

TileLayout TestPlan::crossRows() const {
  return {tiling, training.tiling, Shape::full, training.bandHeight, training.tiling.count() + 1};
}

TileLayout TestPlan::covariance() const {
  return {tiling, tiling, Shape::lower, training.bandHeight, training.tiling.count() + 1};
}

double TestPlan::bytes() const {
  return (storesCross() ? crossRows().bytes() : 0) +
         TileLayout::untiled(tiling.length, training.inputs).bytes() +
         (spread == Spread::covariance ? covariance().bytes() : 0);
}

TestStorage::TestStorage(const Team& team, const TestPlan& plan)
    : plan(plan),
      upload(team.lead(), plan.tiling.length * plan.training.pointColumns()),
      hostSums(team.lead(), sumsLayout(plan.crossRows(), plan.training.targets), Memory::shared) {
  if (plan.storesCross()) cross.emplace(team, plan.crossRows(), plan.training.residence);
  if (plan.spread == Spread::covariance) covariance.emplace(team, plan.covariance(), plan.training.residence);
}

void TestStorage::stage(ConstView testPoints, const std::optional<PointScaling>& scaling) const {
  const View points{upload.host(), testPoints.rows, plan.training.pointColumns(), testPoints.rows};
  scaling ? scaling->apply(testPoints, points)
          : copy(testPoints, points.columnBlock({0, testPoints.columns}));
}

Points TestStorage::points() const {
  const Index rows = plan.tiling.length;
  return {{upload.device(), rows, plan.training.pointColumns(), rows}, upload.region()};
}

}  // namespace gpscope
