#pragma once

#include <functional>

#include "choice/ranking.hpp"

namespace gpscope {

/// Ranks the variants for one request after another. It spends on that, and on starting a GPU, only what the
/// work so far justifies.
class Chooser {
 public:
  /// What is known of the variants' state.
  struct Readiness {
    std::function<bool(const Variant&)> isOpen;
    std::optional<Variant> holdingFactor;
  };

  /// The best comes first. Fills in the situation's hardware. Throws InputError for options that cannot be
  /// met.
  std::vector<Contender> rank(Situation& situation, const Readiness& readiness);

  /// The device for this many problems like that one, and the time for each.
  Contender chooseForBatch(Situation& situation, Index count, const Readiness& readiness);

  /// The time that has gone into looking for a GPU, which loads CUDA.
  double secondsLooking() const { return secondsLooking_; }

  void noteWork(double expectedSeconds) { secondsSoFar_ += expectedSeconds; }
  /// Unless it is named, the GPU is passed over from now on.
  void noteUnusableGpu();

 private:
  struct Memory {
    Situation situation;
    std::vector<Contender> ranked;
    double secondsSoFar;
  };

  std::vector<Contender> rankAfresh(Situation& situation, const Readiness& readiness);
  void findHardware(Situation& situation, const std::function<double()>& cpuSeconds);
  std::optional<GpuInfo> gpuWorthConsidering(const RunOptions& options,
                                             const std::function<double()>& cpuSeconds) const;
  double secondsToStart(const Variant& variant, const Readiness& readiness) const;

  std::optional<Memory> last_;  // of the last request that started from nothing
  double secondsSoFar_ = 0;
  double secondsLooking_ = 0;
  double lastTunedAt_ = 0;
  bool isGpuUnusable_ = false;
};

}  // namespace gpscope
