#include "choice/costs.hpp"

#include <algorithm>

namespace gpscope {
namespace {

constexpr double kCoreFlopsPerSecond = 60e9;
/// Covariances cost more for each flop than products do.
constexpr double kKernelSlowdown = 2;

/// The sizes of a request, and which parts it has.
struct Sizes {
  Sizes(const Structure& structure, const Work& work)
      : n(static_cast<double>(structure.rows)),
        m(static_cast<double>(work.points)),
        entry(kKernelSlowdown * structure.flopsPerEntry),
        inverse(work.inverse >= Inverse::diagonal ? 1 : 0),
        gradient(work.inverse == Inverse::gradient ? 1 : 0),
        variances(work.spread != Spread::none ? m : 0),
        covariances(work.spread == Spread::covariance ? m * m : 0) {}

  double n;
  double m;
  double entry;
  double inverse;
  double gradient;
  double variances;
  double covariances;
};

/// A device as the tiled solvers see it.
struct Pace {
  double flopsPerSecond;
  double secondsPerRow;  ///< along the critical path
  double secondsPerRun;
};

Pace paceOf(const Variant& variant, const Hardware& hardware, double usefulThreads) {
  const double threads = std::min<double>(hardware.threads, usefulThreads);
  const double onCards = variant.onGpu ? hardware.cards * hardware.gpu.value().flopsPerSecond : 0;
  if (variant.isHybrid) return {onCards + threads * kCoreFlopsPerSecond / 2, 2e-6, 500e-6};
  if (variant.onGpu) return {onCards, 0.35e-6, 100e-6};
  return {threads * kCoreFlopsPerSecond, 0.1e-6 + 0.25e-6 * std::log2(threads), 10e-6};
}

Seconds dense(const Sizes& s, const Pace& pace) {
  const double cube = s.n * s.n * s.n / 3;
  const double rest = cube * (s.inverse + s.gradient) + s.entry * s.n * (s.n * s.gradient + s.m) +
                      s.n * (s.n * s.variances + s.covariances);
  return {(cube + s.entry * s.n * s.n / 2) / pace.flopsPerSecond + s.n * pace.secondsPerRow,
          rest / pace.flopsPerSecond + pace.secondsPerRun};
}

Seconds sparseTiles(const Sizes& s, double bandwidth, const Pace& pace) {
  constexpr double kSecondsToSort = 40e-9;
  const double rest =
      s.n * bandwidth * (3.5 * bandwidth * s.inverse + 2 * s.entry * s.gradient + 2 * s.variances) +
      s.n * (s.entry * s.m + s.covariances);
  const double path = s.n * pace.secondsPerRow;
  return {s.n * bandwidth * (bandwidth + s.entry) / pace.flopsPerSecond + path + s.n * kSecondsToSort,
          rest / pace.flopsPerSecond + 2 * path * s.inverse + pace.secondsPerRun};
}

Seconds stateSpace(const Sizes& s, double states) {
  const double step = (25 + 3 * states * states + states * states * states / 3) * 1e-9;
  const double predicting = s.m > 0 ? s.n + std::min(2 * s.n, 64 * s.m) + 6 * s.m + s.covariances / 20 : 0;
  return {s.n * (step + 15e-9), step * (s.n * (1.5 * s.inverse + s.gradient) + predicting / 2) + 5e-6};
}

Seconds lowRank(const Sizes& s, double rank, int threads) {
  constexpr double kPivotingFlopsPerSecond = 8e9;
  const double r = std::min(rank, s.n);
  const double rate = 0.7 * kCoreFlopsPerSecond * std::clamp<double>(s.n / 1000, 1, threads);
  const double candidates = std::min(s.n, 128 + 4 * r);
  const double pivoting = (s.n > candidates ? 2 : 1) * candidates * r * (r + 40) / kPivotingFlopsPerSecond;
  const double pass = s.entry + 2 * r + 100;
  const double rest = s.n * r * (pass * s.inverse + 2 * (r + s.entry) * s.gradient) + 1.5 * s.m * r * pass +
                      s.covariances * 4 * r + 4 * r * r * r * s.gradient;
  return {pivoting + 1.3 * s.n * r * pass / rate + 40e-6, rest / rate + 10e-6};
}

}  // namespace

Seconds builtInSeconds(const Variant& variant, const Structure& structure, const Work& work,
                       const Hardware& hardware) {
  const Sizes sizes(structure, work);
  // Whole tiles are kept, which widens the band.
  const double bandwidth = structure.bandwidth + (variant.onGpu ? 512 : 128);
  switch (variant.solver) {
    case SolverKind::dense: return dense(sizes, paceOf(variant, hardware, 1 + sizes.n / 96));
    case SolverKind::sparseTiles:
      return sparseTiles(sizes, bandwidth, paceOf(variant, hardware, (bandwidth + sizes.m) / 96));
    case SolverKind::stateSpace: return stateSpace(sizes, structure.states);
    case SolverKind::lowRank: break;
  }
  return lowRank(sizes, structure.rank, hardware.threads);
}

double secondsInBatch(bool onGpu, const Structure& structure, const Work& work, const Hardware& hardware) {
  constexpr double kShareOfGpu = 0.2;
  const double rate =
      onGpu ? kShareOfGpu * hardware.gpu.value().flopsPerSecond : hardware.threads * kCoreFlopsPerSecond;
  return dense({structure, work}, {rate, 0, 2e-6}).total();
}

Index tileSizeOf(const Variant& variant, const Structure& structure, const Work& work,
                 const Backend& backend) {
  const bool isSparse = variant.solver == SolverKind::sparseTiles;
  const auto bandwidth = static_cast<Index>(structure.bandwidth);
  constexpr Index kNarrowBand = 200;
  Index usual = !isSparse                 ? backend.preferredTileSize(structure.rows)
                : variant.onGpu           ? std::clamp<Index>(roundUp(bandwidth / 2, 256), 512, 1536)
                : bandwidth < kNarrowBand ? 64
                                          : backend.preferredTileSize(2 * bandwidth);
  // The CPU's factorisations of the diagonal tiles must keep ahead of the card.
  if (variant.isHybrid && structure.rows < 24'000) usual = std::min<Index>(usual, 512);
  // Vectors hold twice as many floats.
  if (!isSparse && work.isMeanOnly && backend.wantsSinglePrecision(structure.rows))
    usual = roundUp(usual, 192);
  const double scaled = static_cast<double>(usual) * std::exp2(variant.tileStep / 2.0);
  const Index size = variant.tileStep == 0 ? usual : 32 * std::lround(scaled / 32);
  return std::max(size, divideRoundingUp(structure.rows, isSparse ? kMostSparseTiles : kMostTiles));
}

}  // namespace gpscope
