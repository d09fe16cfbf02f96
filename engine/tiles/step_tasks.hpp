#pragma once

#include "tiles/storage.hpp"

namespace gpscope {

/// What one graph computes. Whatever is left out is either not wanted or still there from before.
struct Steps {
  bool factor = false;
  bool targets = false;       ///< uploads them, and sweeps them
  bool weights = false;       ///< from the swept targets
  bool givenWeights = false;  ///< from the host
  bool products = false;      ///< of the kernel and the weights
  bool keptKernel =
      false;  ///< the factor fills it; the products read it, and leave the targets less them in z
  bool inverse = false;
  bool gradient = false;  ///< overwrites a dense factor
  std::optional<Spread> prediction{};
  Range predictedFactors{};
  bool residues = false;  ///< use those that have been reserved
  bool rough = false;     ///< the factor's products may be in single precision

  auto operator<=>(const Steps&) const = default;
};

/// All that the steps work on.
struct Storage {
  /// Residues only add speed. They are reserved if the back end wants them and they fit, and are given up
  /// when the memory is needed. Null where there are none.
  struct Residues {
    std::unique_ptr<ResidueMatrix> factor;
    std::unique_ptr<ResidueMatrix> inverse;
    std::unique_ptr<ResidueMatrix> cross;
  };

  std::optional<TrainingStorage> training;
  std::optional<InverseStorage> inverse;
  std::optional<TestStorage> test;
  Residues residues;
  std::optional<PointScaling> scaling;   ///< with which the points have been staged
  std::optional<TileMatrix> keptKernel;  ///< while weights are refined, unless it is cheap to compute again
};

void listSteps(TaskList& tasks, const Steps& steps, const Storage& storage, double flopsPerEntry);

}  // namespace gpscope
