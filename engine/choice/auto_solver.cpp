#include "choice/auto_solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/memory_demand.hpp"

namespace gpscope {
namespace {

Structure structureOf(const Problem& problem, const DataShape& shape) {
  return {shape, problem.kernel,
          std::ranges::min(problem.noise) / problem.kernel.largestPriorVariance(problem.inputs)};
}

}  // namespace

void AutoSolver::configure(const RunOptions& options) {
  pool_.configure(options);
  situation_.options = options;
}

void AutoSolver::load(const Problem& problem, double leastNoise, bool isSample) {
  const Stopwatch stopwatch;
  secondsChoosing_ = 0;
  pool_.forgetProblem();
  inexact_.clear();
  problem_ = problem;
  isSample_ = isSample;
  const double noiseShare = leastNoise / problem.kernel.largestPriorVariance(problem.inputs);
  situation_.structure = {DataShape(problem.inputs), problem.kernel, noiseShare};
  situation_.structure.targets = problem.targets.columns;
  secondsChoosing_ += stopwatch.seconds();
}

void AutoSolver::prepare(const Request& request) {
  withFirstThatWorks(request, [](Solver&) { return true; });
}

Solution AutoSolver::solve(const Request& request, Monitor& monitor) {
  Solution solution;
  withFirstThatWorks(request, [&](Solver& solver) {
    monitor.expect(ranked_.front().seconds.total());
    chooser_.noteWork(ranked_.front().seconds.total());
    solution = solver.solve(request, monitor);
    return solution.outcome != Outcome::inexact || pinned_;
  });
  return solution;
}

std::vector<std::optional<Solution>> AutoSolver::solveTogether(std::span<const BatchMember> members,
                                                               Monitor& monitor) {
  std::vector<std::optional<Solution>> solutions(members.size());
  const RunOptions& options = situation_.options;
  if (members.size() < 2 || members[0].problem.inputs.rows > BatchSolver::kMostRows ||
      options.solver.value_or(SolverKind::dense) != SolverKind::dense)
    return solutions;
  const DataShape shape(members[0].problem.inputs);
  Situation situation{
      structureOf(members[0].problem, shape), Work({.points = members[0].points}), options, {}};
  const auto [variant, seconds, isLearned] =
      chooser_.chooseForBatch(situation, std::ssize(members), readiness());
  // No problem on its own is solved faster than this, so there is no need to look at its structure.
  constexpr double kLeastSecondsAlone = 20e-6;
  std::vector<Index> places = sequence(std::ssize(members));
  std::erase_if(places, [&](Index place) {
    if (seconds.total() < kLeastSecondsAlone) return false;
    situation.structure = structureOf(members[place].problem, shape);
    const std::vector<Contender> alone = contendersIn(situation, nullptr);
    return fastestOf(alone).variant.solver != SolverKind::dense &&
           fastestOf(alone).seconds.total() < seconds.total();
  });
  std::vector<BatchMember> some;
  if (places.size() < members.size())
    members = some = select(std::vector(members.begin(), members.end()), places);
  try {
    chooser_.noteWork(static_cast<double>(places.size()) * seconds.total());
    for (std::size_t i = 0; Solution& solution : pool_.batchSolverOn(variant).solve(members, monitor))
      solutions[places[i++]] = std::move(solution);
  } catch (const MemoryShortage&) {
    return solutions;  // one at a time, they can be streamed
  } catch (const DeviceError&) {
    const bool wasAtWork = pool_.isOpen(variant);
    pool_.closeGpus();
    if (wasAtWork) throw;
  }
  return solutions;
}

void AutoSolver::withFirstThatWorks(const Request& request, const std::function<bool(Solver&)>& use) {
  pool_.releaseBatches();
  rankFor(request);
  std::string refusal;
  std::optional<SolverKind> refused;
  while (!ranked_.empty()) {
    const Variant variant = chosen();
    try {
      if (!inexact_.contains(variant.solver) && use(solverFor(variant))) return;
      inexact_.insert(variant.solver);
    } catch (const MemoryShortage& shortage) {
      // That of the most promising solver, on the last device that it tried.
      refused = refused.value_or(variant.solver);
      if (refused == variant.solver) refusal = shortage.what();
    } catch (const DeviceError&) {
      const bool wasAtWork = pool_.isOpen(variant);
      pool_.closeGpus();
      if (wasAtWork || std::ranges::all_of(ranked_, [](const Contender& each) { return each.variant.onGpu; }))
        throw;
      chooser_.noteUnusableGpu();  // this build cannot drive it, or it has been lost
    }
    std::erase_if(ranked_, [&](const Contender& each) { return each.variant.usual() == variant.usual(); });
  }
  throw MemoryShortage(refusal + remarkOnRefusal());
}

void AutoSolver::rankFor(const Request& request) {
  const Stopwatch stopwatch;
  const double openingBefore = secondsOpening();
  situation_.work = Work(request);
  const bool holdsFactor = !ranked_.empty() && pool_.solverHolding(chosen()) != nullptr;
  ranked_ = pinned_
                ? std::vector{Contender{*pinned_, {}}}
                : chooser_.rank(situation_, readiness(holdsFactor ? std::optional(chosen()) : std::nullopt));
  secondsChoosing_ += stopwatch.seconds() - (secondsOpening() - openingBefore);
}

Chooser::Readiness AutoSolver::readiness(std::optional<Variant> holdingFactor) const {
  return {[this](const Variant& variant) { return pool_.isOpen(variant); }, holdingFactor};
}

Solver& AutoSolver::solverFor(const Variant& variant) {
  if (Solver* solver = pool_.solverHolding(variant)) return *solver;
  const auto& [structure, work, options, hardware] = situation_;
  const TileOptions tiles{isSample_ ? TileChoice() : options.tiles,
                          variant.solver == SolverKind::sparseTiles ? structure.reach : std::nullopt,
                          work.inverse >= Inverse::diagonal,
                          tileSizeOf(variant, structure, work, pool_.teamOf(variant).lead())};
  // If the rank turns out far higher than expected, it is better to give up early, provided that another can
  // go on.
  constexpr double kBearableSeconds = 10;
  const bool hasRival =
      !options.solver && ranked_.size() > 1 && ranked_[1].seconds.total() < kBearableSeconds;
  const double mostRank =
      std::min<double>(hasRival ? 2 * structure.rank + 50 : INFINITY, LowRankSolver::kMostRank);
  return pool_.load(variant, problem_, tiles, static_cast<Index>(mostRank));
}

std::string AutoSolver::remarkOnRefusal() const {
  const auto& [structure, work, options, hardware] = situation_;
  std::string remark;
  for (const SolverKind solver : {SolverKind::stateSpace, SolverKind::lowRank}) {
    const auto veto = vetoOf(solver, structure, work, options.solver == solver);
    const bool hasStructure = solver == SolverKind::stateSpace
                                  ? structure.states > 0 || problem_.inputs.columns == 1
                                  : structure.rank < LowRankSolver::kMostRank;
    if (inexact_.contains(solver)) {
      remark += fmt::format(" The {} solver could not reach full accuracy.", nameOf(solver));
    } else if (veto && (hasStructure || options.solver == solver)) {
      remark += fmt::format(" The {} solver does not apply: {}.", nameOf(solver), *veto);
    } else if (!veto) {
      remark += fmt::format(" The {} solver, on the CPU and without tiles, needs far less.", nameOf(solver));
    }
  }
  return remark;
}

Method AutoSolver::method() {
  const Variant& variant = chosen();
  const bool isStreamed = isTiled(variant.solver) && pool_.tiledSolverOf(variant).isStreamed();
  Method method{variant,    pool_.teamOf(variant).lanes(isStreamed),
                {},         explain(ranked_, situation_),
                {},         secondsChoosing_,
                isStreamed, deviceOf(variant, situation_.options.device)};
  if (isTiled(variant.solver)) method.tiling = pool_.tiledSolverOf(variant).tiling();
  if (isStreamed && !variant.isHybrid) method.reason += " The matrices are streamed from host memory.";
  if (const auto named = situation_.options.solver; named && *named != variant.solver) {
    const std::string_view failure =
        inexact_.contains(*named) ? "it could not reach full accuracy" : "it had too little memory";
    method.handover =
        fmt::format("The dense solver took over from the {} solver: {}.", nameOf(*named),
                    vetoOf(*named, situation_.structure, situation_.work, true).value_or(failure));
  }
  return method;
}

}  // namespace gpscope
