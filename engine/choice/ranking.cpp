#include "choice/ranking.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "structured/low_rank_solver.hpp"
#include "structured/state_space_solver.hpp"

namespace gpscope {
namespace {

using Kind = DeviceChoice::Kind;

constexpr std::string_view kTooLittleNoise = "the noise is too small beside the prior variance";

/// The family's usual variant comes first.
std::vector<Variant> variantsOf(const Variant& family, const Situation& situation) {
  constexpr Index kFewestRowsForInt8 = 4000;
  const RunOptions& options = situation.options;
  std::vector<Variant> variants{family};
  const auto vary = [&]<class Value>(Value Variant::* member, std::initializer_list<Value> others) {
    for (Variant variant : std::vector(variants)) {
      for (const Value value : others) {
        variant.*member = value;
        variants.push_back(variant);
      }
    }
  };
  if (isTiled(family.solver) && options.tiles == TileChoice())
    family.onGpu ? vary(&Variant::tileStep, {-2, 2}) : vary(&Variant::tileStep, {-2, -1, 1, 2});
  if (family.isHybrid) return variants;
  if (family.onGpu && options.gpu.lanes == 0) vary(&Variant::streams, {4, 16});
  if (family == Variant{SolverKind::dense, true} && options.gpu.arithmetic == Arithmetic::automatic &&
      situation.structure.rows >= kFewestRowsForInt8)
    vary(&Variant::arithmetic, {Arithmetic::fp64, Arithmetic::int8});
  return variants;
}

bool isAllowed(const Variant& family, const Situation& situation) {
  const auto& [structure, work, options, hardware] = situation;
  const bool needsGpu = options.device.needsGpu() || options.gpu.arithmetic == Arithmetic::int8;
  const bool needsTiles = family.onGpu || options.tiles != TileChoice() || options.needsTiles;
  if (family.onGpu ? !hardware.gpu : needsGpu && hardware.gpu) return false;
  const bool mayBeHybrid =
      options.device.kind == Kind::automatic && family.solver == SolverKind::dense && !needsGpu;
  if (family.isHybrid != (options.device.kind == Kind::hybrid) && !mayBeHybrid) return false;
  if (family.solver == SolverKind::dense) return true;
  if ((needsTiles && !isTiled(family.solver)) || options.solver.value_or(family.solver) != family.solver)
    return false;
  if (options.gpu.arithmetic == Arithmetic::int8 && !options.solver)
    return false;  // only dense products use it
  return !vetoOf(family.solver, structure, work, options.solver.has_value());
}

void correct(std::span<Contender> family, const Correction& correction, const Situation& situation) {
  for (std::size_t i = 0; const double logarithm : correction.at(descriptorsOf(family, situation))) {
    auto& [variant, seconds, isLearned] = family[i++];
    // A small gain is as likely to be noise in the measurements.
    const double ratio = std::exp(logarithm) * (variant == variant.usual() ? 1 : 1.015);
    seconds = {ratio * seconds.factor, ratio * seconds.rest};
    isLearned = true;
  }
}

std::string structureUsedBy(SolverKind solver, const Situation& situation) {
  const Structure& structure = situation.structure;
  switch (solver) {
    case SolverKind::stateSpace:
      return fmt::format("The kernel is a linear system of {}. ", countOf(structure.states, "state"));
    case SolverKind::lowRank: return "The kernel has a low rank here. ";
    case SolverKind::sparseTiles:
      return fmt::format("A row covaries with about {}. ",
                         countOf(1 + 2 * std::lround(structure.bandwidth), "row"));
    case SolverKind::dense: break;
  }
  return {};
}

}  // namespace

std::optional<std::string_view> vetoOf(SolverKind solver, const Structure& structure, const Work& work,
                                       bool isNamed) {
  // The recurrence for the inverse's tiles loses digits faster than the dense inverse does.
  constexpr double kLeastNoiseShareToInvert = 1e-8;
  if (structure.targets > 1 && !isTiled(solver)) return "it takes one target";
  switch (solver) {
    case SolverKind::stateSpace:
      if (structure.states == 0)
        return "it needs a sum of Matérn, linear and constant terms on one input, with up to 18 states";
      if (!(structure.noiseShare >= StateSpaceSolver::kLeastNoiseShare)) return kTooLittleNoise;
      break;
    case SolverKind::lowRank:
      if (!isNamed && !(structure.rank < 1.5 * LowRankSolver::kMostRank))
        return "the kernel is too rough, or its lengths too short";
      if (!(structure.noiseShare >= LowRankSolver::kLeastNoiseShare)) return kTooLittleNoise;
      break;
    case SolverKind::sparseTiles:
      if (!structure.reach) return "no two rows are far enough apart for their covariance to vanish";
      if (work.inverse >= Inverse::diagonal && !(structure.noiseShare >= kLeastNoiseShareToInvert))
        return kTooLittleNoise;
      break;
    case SolverKind::dense: break;
  }
  return std::nullopt;
}

std::vector<Contender> contendersIn(const Situation& situation, const Tuning* tuning, bool listsAll) {
  std::vector<Contender> contenders;
  for (std::size_t place = 0; place < 3 * kSolverNames.size(); ++place) {
    const Variant family{
        .solver = static_cast<SolverKind>(place / 3), .onGpu = place % 3 > 0, .isHybrid = place % 3 == 2};
    if (!isAllowed(family, situation)) continue;
    const Correction* correction =
        tuning != nullptr ? tuning->correctionFor(family, situation.hardware) : nullptr;
    // Whether the CPU helps a card or holds it up depends on the two, so only a measurement can speak for it.
    if (family.isHybrid && situation.options.device.kind != Kind::hybrid && correction == nullptr &&
        !listsAll)
      continue;
    const Seconds seconds = builtInSeconds(family, situation.structure, situation.work, situation.hardware);
    const std::size_t first = contenders.size();
    for (const Variant& variant :
         correction != nullptr || listsAll ? variantsOf(family, situation) : std::vector{family})
      contenders.push_back({variant, seconds});
    if (correction != nullptr) correct(std::span(contenders).subspan(first), *correction, situation);
  }
  return contenders;
}

Matrix descriptorsOf(std::span<const Contender> contenders, const Situation& situation) {
  Matrix descriptors(std::ssize(contenders), kDescriptorSize);
  for (Index i = 0; i < descriptors.rows(); ++i) {
    const auto descriptor = descriptorOf(contenders[i].variant, situation.structure, situation.work);
    copyTransposed(asColumn(descriptor), descriptors.view().rowBlock(only(i)));
  }
  return descriptors;
}

const Contender& fastestOf(std::span<const Contender> contenders) {
  return *std::ranges::min_element(contenders, {},
                                   [](const Contender& each) { return each.seconds.total(); });
}

std::string explain(std::span<const Contender> ranked, const Situation& situation) {
  const Contender& chosen = ranked.front();
  const auto isOther = [&](const Contender& other) {
    return other.variant.usual() != chosen.variant.usual();
  };
  const auto rival = std::ranges::find_if(ranked, isOther);
  std::string against;
  if (rival != ranked.end()) {
    const bool isOnSameDevice = deviceOf(rival->variant, {}) == deviceOf(chosen.variant, {});
    against = fmt::format(
        ", {} {}",
        isOnSameDevice ? std::string(nameOf(rival->variant.solver)) : describe(rival->variant.usual()),
        formatDuration(rival->seconds.total()));
  }
  const bool isForWantOfOthers = rival == ranked.end() && situation.options == RunOptions();
  return fmt::format("{}{} estimates: {} {}{}.",
                     isForWantOfOthers ? "No other solver suits the model. "
                                       : structureUsedBy(chosen.variant.solver, situation),
                     chosen.isLearned ? "Tuned" : "Built-in", describe(chosen.variant),
                     formatDuration(chosen.seconds.total()), against);
}

}  // namespace gpscope
