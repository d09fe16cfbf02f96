#pragma once

#include <vector>

#include "gp/model.hpp"

namespace gpscope {

struct Interval {
  double low = 0;
  double high = 0;

  /// Geometric: 0 gives `low` and 1 gives `high`.
  double at(double position) const;
};

/// The sizes that the data suggest for parameters. Starts and bounds come from these alone, so that a change
/// of units changes a fit by those units and nothing else.
class DataScales {
 public:
  DataScales(const Observations& observations, PriorMean mean);

  /// The mean square of the targets about the prior mean.
  double signal() const { return signal_; }
  /// The variance of the targets. Of several, both are averages, in the units of the first.
  double scatter() const { return scatter_; }
  /// The finest detail that one input's values can show, and the whole extent of them.
  Interval extent(Index input) const { return {inputs_[input].finest, inputs_[input].range}; }

  /// Where a parameter is likely to be: for a length, from the gap between points to their whole spread.
  Interval plausible(const Kernel& kernel, ParameterId id) const;
  /// Beyond this, changing the parameter changes nothing that the data could show.
  Interval bounds(const Kernel& kernel, ParameterId id) const;
  Interval noiseBounds() const;
  /// Otherwise a start that lies outside those bounds widens them.
  bool areNoiseBoundsFirm() const { return areClasses_; }

 private:
  struct InputScale {
    double spacing;  ///< the usual gap between neighbouring values
    double finest;   ///< one of the smallest: uneven points show cycles shorter than their usual gap
    double deviation;
    double range;
  };

  /// Of the one input that the parameter belongs to, or of all that share it.
  InputScale scaleOf(const Term& term, ParameterId id) const;

  std::vector<InputScale> inputs_;
  double rows_;
  bool areClasses_;
  double signal_;
  double scatter_;
};

}  // namespace gpscope
