#include "choice/chooser.hpp"

#include <algorithm>

#include "backends/cpu/cpu_backend.hpp"

namespace gpscope {
namespace {

using Kind = DeviceChoice::Kind;

/// Starting CUDA in a process, and then opening one more back end.
constexpr double kSecondsToStartCuda = 0.45;
constexpr double kSecondsToOpenGpu = 0.02;
/// Applying the tuning takes about a hundredth of the first, and reading it a hundredth of the second.
constexpr double kSecondsWorthTuning = 0.015;
constexpr double kSecondsWorthReading = 0.1;

/// A gradient is seldom wanted only once.
double repeatsOf(const Work& work) { return work.inverse == Inverse::gradient ? 20 : 1; }

/// An optimiser's models come one like another.
bool areAlike(const Situation& a, const Situation& b) {
  const auto isClose = [](double x, double y) { return std::abs(x - y) <= 0.1 * std::min(x, y); };
  const auto rankOf = [](const Structure& structure) {
    return std::min(structure.rank, static_cast<double>(structure.rows));
  };
  const auto hasSameVeto = [&](SolverKind solver) {
    const bool isNamed = a.options.solver == solver;
    return vetoOf(solver, a.structure, a.work, isNamed) == vetoOf(solver, b.structure, b.work, isNamed);
  };
  return a.options == b.options && a.work == b.work && a.structure.rows == b.structure.rows &&
         a.structure.targets == b.structure.targets && a.structure.states == b.structure.states &&
         a.structure.flopsPerEntry == b.structure.flopsPerEntry &&
         isClose(rankOf(a.structure), rankOf(b.structure)) &&
         isClose(a.structure.bandwidth, b.structure.bandwidth) &&
         std::ranges::all_of(std::array{SolverKind::stateSpace, SolverKind::lowRank, SolverKind::sparseTiles},
                             hasSameVeto);
}

}  // namespace

std::vector<Contender> Chooser::rank(Situation& situation, const Readiness& readiness) {
  if (readiness.holdingFactor) return rankAfresh(situation, readiness);
  // As work mounts up, the tuning and the GPU become worth their cost.
  const bool isRecent = last_ && secondsSoFar_ < 1.5 * last_->secondsSoFar + kSecondsWorthTuning;
  if (!isRecent || !areAlike(last_->situation, situation)) {
    std::vector<Contender> ranked = rankAfresh(situation, readiness);
    last_ = {situation, std::move(ranked), secondsSoFar_};
  }
  situation.hardware = last_->situation.hardware;
  return last_->ranked;
}

void Chooser::noteUnusableGpu() {
  isGpuUnusable_ = true;
  last_.reset();
}

std::vector<Contender> Chooser::rankAfresh(Situation& situation, const Readiness& readiness) {
  const auto& [structure, work, options, hardware] = situation;
  findHardware(situation,
               [&] { return fastestOf(contendersIn(situation, nullptr)).seconds.total() * repeatsOf(work); });
  std::vector<Contender> ranked = contendersIn(situation, nullptr);

  const double secondsAfter = secondsSoFar_ + fastestOf(ranked).seconds.total();
  if (secondsAfter > kSecondsWorthReading && secondsAfter - lastTunedAt_ > kSecondsWorthTuning) {
    ranked = contendersIn(situation, storedTuning().get());
    lastTunedAt_ = secondsSoFar_;
  } else if (last_ && last_->situation.options == options &&
             last_->situation.structure.rows == structure.rows) {
    // Other settings would mean new buffers and graphs, for no known gain.
    const Variant previous = readiness.holdingFactor.value_or(last_->ranked.front().variant);
    const auto same = std::ranges::find(ranked, previous.usual(), &Contender::variant);
    if (same != ranked.end()) same->variant = previous;
  }

  for (Contender& each : ranked) {
    if (each.variant == readiness.holdingFactor) each.seconds.factor = 0;
  }
  std::ranges::stable_sort(ranked, {}, [&](const Contender& each) {
    const bool isOnlyFallback = situation.options.solver.value_or(each.variant.solver) != each.variant.solver;
    return std::pair(isOnlyFallback, each.seconds.total() +
                                         secondsToStart(each.variant, readiness) / repeatsOf(situation.work));
  });
  return ranked;
}

Contender Chooser::chooseForBatch(Situation& situation, Index count, const Readiness& readiness) {
  const auto each = [&](bool onGpu) {
    return secondsInBatch(onGpu, situation.structure, situation.work, situation.hardware);
  };
  const auto all = [&](bool onGpu) { return static_cast<double>(count) * each(onGpu); };
  findHardware(situation, [&] { return all(false); });
  constexpr double kSecondsForRoundTrip = 400e-6;
  const Variant card{.onGpu = true};
  const bool onGpu = situation.hardware.gpu &&
                     (situation.options.device.needsGpu() ||
                      all(true) + kSecondsForRoundTrip + secondsToStart(card, readiness) < all(false));
  return {onGpu ? card : Variant(), {0, each(onGpu)}};
}

void Chooser::findHardware(Situation& situation, const std::function<double()>& cpuSeconds) {
  const RunOptions& options = situation.options;
  requireConsistent(options);
  situation.hardware = {.threads = options.cpu.lanes > 0 ? options.cpu.lanes : CpuBackend::defaultThreads(),
                        .cards = static_cast<int>(options.device.gpus.size())};
  const Stopwatch looking;
  situation.hardware.gpu = gpuWorthConsidering(options, cpuSeconds);
  if (situation.hardware.gpu) secondsLooking_ += looking.seconds();
}

// Even looking for a GPU takes time, which a small job would never win back.
std::optional<GpuInfo> Chooser::gpuWorthConsidering(const RunOptions& options,
                                                    const std::function<double()>& cpuSeconds) const {
  if (options.device.kind == Kind::cpu) return std::nullopt;
  if (options.device.needsGpu() || options.gpu.arithmetic == Arithmetic::int8) {
    for (const int card : options.device.gpus) requireGpu(card);
    return requireGpu(options.device.gpus.front());
  }
  const bool isWorthLooking =
      !isGpuUnusable_ && (hasOpenedGpu() || cpuSeconds() + secondsSoFar_ > kSecondsToStartCuda);
  return isWorthLooking && !surveyGpus().gpus.empty() ? std::optional(surveyGpus().gpus.front())
                                                      : std::nullopt;
}

// The longer a session has been at work, the longer it is likely to go on, and the less a start weighs.
double Chooser::secondsToStart(const Variant& variant, const Readiness& readiness) const {
  if (!variant.onGpu || readiness.isOpen(variant)) return 0;
  const double start = hasOpenedGpu() ? kSecondsToOpenGpu : kSecondsToStartCuda;
  return start / (1 + std::pow(secondsSoFar_ / start, 2));
}

}  // namespace gpscope
