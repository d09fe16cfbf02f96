#include "tiles/workspace.hpp"

#include "core/errors.hpp"

namespace gpscope {

void Workspace::reserveTraining(const TrainingPlan& wanted, const Needs& needs) {
  const auto holds = [this](const TrainingPlan& plan) {
    return storage_.training && training().plan == plan;
  };
  // Asking a card how much memory it has would take a tenth of a small run.
  const bool isKnownToFit = holds(wanted) && !needs.streaming && (!needs.inverse || storage_.inverse);
  const TrainingPlan plan = isKnownToFit ? wanted : placed(wanted, needs, team());
  if (holds(plan)) {
    if (needs.inverse && !storage_.inverse) makeRoomForInverse();
  } else {
    releaseTest();
    releaseInverse();
    graphs_.clear();
    storage_.residues = {};
    storage_.training.reset();
    slots_.reset();
    require(demandOf(plan, needs.inverse), plan);
    if (plan.residence == Residence::host)
      slotCountFor(plan, largestBandOf(plan), team());  // for its refusal
    storage_.residues.factor = residuesFor(storage_.training.emplace(team(), plan).factor);
  }
  reserveSlots();
}

void Workspace::stage(const Problem& problem) {
  const bool wasScaled = storage_.scaling.has_value();
  storage_.scaling = training().stage(problem);
  if (storage_.scaling.has_value() != wasScaled) graphs_.clear();  // their assembly is of the other kind
}

void Workspace::reserveInverse() {
  if (storage_.inverse) return;
  makeRoomForInverse();
  storage_.inverse.emplace(team(), InversePlan{training().plan});
  if (residues().factor) storage_.residues.inverse = residuesFor(inverse().w);
}

void Workspace::makeRoomForInverse() {
  const TrainingPlan& plan = training().plan;
  if (InversePlan{plan}.bytes() > room()) releaseTest();
  require(demandOf(plan, true), plan, plan.bytes());
}

void Workspace::reserveTest(Index points, Spread spread, bool keepInverse) {
  if (storage_.test && testPoints_ == points && test().plan.spread >= spread) return;
  releaseTest();
  // A batch leaves room for its own residues, and some to spare.
  const auto roomForBatch = [&] { return room() / (residues().factor ? 3.5 : 2); };
  if (!keepInverse && planTest(points, spread, preferredBatchBytes()).bytes() > roomForBatch())
    releaseInverse();
  const TestPlan plan = planTest(points, spread, std::min(preferredBatchBytes(), roomForBatch()));
  require(demandOf(plan), plan.training);
  testPoints_ = points;
  const auto& cross = storage_.test.emplace(team(), plan).cross;
  if (residues().factor && cross) storage_.residues.cross = residuesFor(*cross);
  try {
    reserveSlots();
  } catch (const MemoryShortage&) {
    releaseTest();
    throw;
  }
}

bool Workspace::reserveKeptKernel() {
  constexpr double kShareOfRoom = 0.8;
  const TileLayout& layout = training().factor.layout();
  if (training().plan.residence != Residence::lead || layout.bytes() > kShareOfRoom * room()) return false;
  storage_.keptKernel.emplace(team(), layout, Residence::lead);
  return true;
}

void Workspace::releaseKeptKernel() {
  std::erase_if(graphs_, [](const auto& entry) { return entry.first.keptKernel; });
  storage_.keptKernel.reset();
}

double Workspace::preferredBatchBytes() const {
  // Very long rows would otherwise come so few at a time that the products crawl.
  constexpr double kFewestPoints = 64;
  const TrainingStorage& train = training();
  const double onOneDevice = std::max(team().lead().preferredBatchBytes(),
                                      train.plan.isSparse() ? kFewestPoints * train.z.layout().bytes() : 0);
  if (train.plan.residence != Residence::host || !slots_) return team().deviceCount() * onOneDevice;
  // The factor is streamed once for as many points as the slots hold.
  return team().deviceCount() * slots_->bytes() * (1 - 2.5 / static_cast<double>(slots_->count()));
}

void Workspace::reserveSlots() {
  const TrainingPlan& plan = training().plan;
  if (plan.residence == Residence::lead) return;
  Index values = largestBandOf(plan);
  if (const auto& test = storage_.test; test && test->cross) {
    values = std::max({values, test->cross->layout().largestBand(),
                       test->covariance ? test->covariance->layout().largestBand() : 0});
  }
  if (slots_ && slots_->valuesEach() >= values) return;
  graphs_.clear();
  slots_.reset();
  slots_.emplace(team(), values, slotCountFor(plan, values, team()));
}

void Workspace::releaseTest() {
  std::erase_if(graphs_, [](const auto& entry) { return entry.first.prediction.has_value(); });
  storage_.residues.cross.reset();
  storage_.test.reset();
}

void Workspace::releaseInverse() {
  std::erase_if(graphs_, [](const auto& entry) { return entry.first.inverse; });
  storage_.residues.inverse.reset();
  storage_.inverse.reset();
}

std::unique_ptr<ResidueMatrix> Workspace::residuesFor(const TileMatrix& matrix) const {
  Backend& backend = team().lead();
  const TileLayout& layout = matrix.layout();
  const bool hasProducts = layout.firstColumns.empty() && layout.columns.count() > 1 &&
                           layout.columns.tileSize <= kDeepestResidueProduct / 2;
  // Rows of an upper triangle start late, so their products are shorter.
  const Index depth = layout.shape == Shape::upper ? layout.columns.length * 2 / 3 : layout.columns.length;
  if (!hasProducts || training().plan.residence != Residence::lead ||
      !backend.wantsResidues(layout.rows.length, depth))
    return nullptr;
  if (ResidueMatrix::bytesFor(layout) > backend.availableBytes()) return nullptr;
  return std::make_unique<ResidueMatrix>(backend, layout);
}

TestPlan Workspace::planTest(Index points, Spread spread, double bytes) const {
  const TrainingPlan& training = this->training().plan;
  const double bytesPerPoint = static_cast<double>(training.tiling.length + training.inputs) * sizeof(double);
  const Index fitting = std::max<Index>(1, static_cast<Index>(bytes / bytesPerPoint));
  const Index batches = spread == Spread::covariance ? 1 : divideRoundingUp(points, fitting);
  return testPlanFor(training, divideRoundingUp(points, batches), spread);
}

double Workspace::heldBytes() const {
  const auto bytesOf = [](const auto& part) { return part ? part->plan.bytes() : 0; };
  return bytesOf(storage_.training) + bytesOf(storage_.inverse) + bytesOf(storage_.test);
}

void Workspace::require(const MemoryDemand& demand, const TrainingPlan& plan, double alreadyHeld) {
  const auto room = [&] { return roomFor(plan, team(), heldBytes()) + alreadyHeld; };
  if (demand.bytes() <= room()) return;
  if (residues().factor) {
    graphs_.clear();
    storage_.residues = {};
  }
  if (demand.bytes() > room()) demand.refuse(nameOfHome(plan, team()), room(), heldBytes() - alreadyHeld);
}

Outcome Workspace::run(const Steps& steps, double flopsPerEntry, Monitor& monitor) try {
  reserveSlots();
  return graphs_.try_emplace(steps, *this, steps, flopsPerEntry, monitor).first->second.flow.run(monitor);
} catch (const Cancelled&) {
  return Outcome::cancelled;
}

TaskGraph Workspace::listTasks(const Steps& steps, double flopsPerEntry, std::vector<Buffer>& keptForGraph,
                               const Monitor& monitor) const {
  const TrainingPlan& plan = training().plan;
  std::optional<Placer> placer;
  if (slots_) placer.emplace(team(), plan.residence, *slots_, keptForGraph, monitor);
  TaskList tasks(team().lead().taskShape(plan.tiling.tileSize), placer ? &*placer : nullptr, &monitor);
  listSteps(tasks, steps, storage_, flopsPerEntry);
  return std::move(tasks).finish();
}

Matrix Workspace::download(const TileMatrix& matrix, Range rows, Monitor& monitor) {
  const TileLayout& layout = matrix.layout();
  const Range elements = layout.rows.elements(rows);
  Matrix host(elements.size(), layout.columns.length);
  const TileGrid hostGrid{layout.rows.count(), 1};
  TaskList tasks({});
  for (const Range band : layout.bands(rows)) {
    const Block from = matrix.blockRows(band);
    const Index top = layout.rows.elements(band).begin - elements.begin;
    const View to =
        host.view().block({top, top + from.view.rows}, layout.columns.elements(layout.storedColumns(band)));
    tasks.copy({to, {&hostGrid, band}, from.traceRow}, from);
  }
  if (FlowGraph(std::move(tasks).finish(), workers_).run(monitor) != Outcome::done) throw Cancelled();
  return host;
}

}  // namespace gpscope
