#pragma once

#include <vector>

#include "core/random.hpp"
#include "gp/scales.hpp"

namespace gpscope {

/// Completes a bound model with values chosen from the data.
class StartMaker {
 public:
  StartMaker(Model model, const Observations& observations);

  const DataScales& scales() const { return scales_; }

  /// The values given, and middling ones for the rest.
  Model usual() const;
  /// Starts that are all worth following: usual(), then lengths from the gap between points to their spread.
  std::vector<Model> ladder() const;
  /// Many more, of which only the most likely are worth following: other periods, one input varying much
  /// faster than the rest, and random combinations.
  std::vector<Model> longShots(Random& random) const;

 private:
  /// `position` places the lengths within their plausible range.
  Model complete(Model model, double position, double noiseShare) const;
  double startValue(const Kernel& kernel, ParameterId id, double position) const;
  /// Without the values that the optimiser may change, except for periods: the user knows those best.
  Model unstarted() const;
  void addPeriodShots(std::vector<Model>& shots) const;
  void addFastInputShots(std::vector<Model>& shots) const;
  void addRandomShots(std::vector<Model>& shots, Random& random) const;

  Model given_;
  DataScales scales_;
  bool hasKnownNoise_;
  std::vector<std::vector<double>> periods_;  // proposals, for each term
};

}  // namespace gpscope
