#include "choice/solver_pool.hpp"

#include "backends/cpu/cpu_helper.hpp"
#include "core/stopwatch.hpp"
#include "tiles/work_share.hpp"

namespace gpscope {

void SolverPool::configure(const RunOptions& options) {
  forgetProblem();
  if (options.cpu != options_.cpu) devices_.erase(Variant());
  if (options.cpu != options_.cpu || options.gpu != options_.gpu ||
      options.device.gpus != options_.device.gpus)
    closeGpus();
  options_ = options;
}

void SolverPool::closeGpus() {
  const auto isOnGpu = [](const auto& entry) { return entry.first.onGpu; };
  std::erase_if(loaded_, isOnGpu);
  std::erase_if(devices_, isOnGpu);
}

void SolverPool::releaseBatches() {
  for (auto& [key, device] : devices_) device.batches.reset();
}

Solver* SolverPool::solverHolding(const Variant& variant) const {
  const auto found = loaded_.find(variant);
  return found != loaded_.end() ? found->second : nullptr;
}

Solver& SolverPool::load(const Variant& variant, const Problem& problem, const TileOptions& tiles,
                         Index mostRank) {
  if (isTiled(variant.solver)) {
    Solver& solver = loadTiled(variant, problem, tiles);
    return *(loaded_[variant] = &solver);
  }
  Device& device = open(variant);
  if (!device.untiled) device.untiled = std::make_unique<Untiled>(device.team.lead());
  if (variant.solver == SolverKind::stateSpace) {
    device.untiled->stateSpace.load(problem);
    return *(loaded_[variant] = &device.untiled->stateSpace);
  }
  device.untiled->lowRank.load(problem, mostRank);
  return *(loaded_[variant] = &device.untiled->lowRank);
}

BatchSolver& SolverPool::batchSolverOn(const Variant& variant) {
  Device& device = open(variant);
  if (!device.batches) device.batches = std::make_unique<BatchSolver>(device.team.lead());
  return *device.batches;
}

Solver& SolverPool::loadTiled(const Variant& variant, const Problem& problem, const TileOptions& tiles) {
  // A card's memory goes to one back end at a time.
  std::erase_if(loaded_, [&](const auto& entry) {
    return entry.first.onGpu == variant.onGpu && isTiled(entry.first.solver);
  });
  for (auto& [key, other] : devices_) {
    if (key.onGpu && variant.onGpu && key != keyOf(variant)) other.tiled.reset();
  }
  Device& device = open(variant);
  if (!device.tiled) device.tiled = std::make_unique<Tiled>(device.team);
  if (tiles.reach) {
    device.tiled->sparse.load(problem, tiles);
    return device.tiled->sparse;
  }
  device.tiled->dense.loadWith(problem, tiles);
  return device.tiled->dense;
}

SolverPool::Device& SolverPool::open(const Variant& variant) {
  if (isOpen(variant)) return devices_.at(keyOf(variant));
  const Stopwatch stopwatch;
  BackendOptions options = variant.onGpu ? options_.gpu : options_.cpu;
  if (variant.streams > 0) options.lanes = variant.streams;
  if (variant.arithmetic != Arithmetic::automatic) options.arithmetic = variant.arithmetic;
  std::vector<std::unique_ptr<Backend>> backends;
  if (variant.onGpu) {
    backends = openGpus(options_.device.gpus, options);
  } else {
    backends.push_back(std::make_unique<CpuBackend>(options));
  }
  Team team(*backends.front());
  for (const auto& other : std::span(backends).subspan(1)) team.devices.push_back(other.get());
  team.hostMemoryLimit = options_.cpu.memoryLimit;
  if (variant.isHybrid) {
    team.helper = backends.emplace_back(std::make_unique<CpuHelper>(options_.cpu)).get();
    team.helperShare = measureHelperShare(team);
  }
  secondsOpening_ += stopwatch.seconds();
  return devices_.emplace(keyOf(variant), Device{std::move(backends), team}).first->second;
}

}  // namespace gpscope
