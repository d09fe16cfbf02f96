#pragma once

#include <span>
#include <vector>

#include "gp/scales.hpp"

namespace gpscope {

struct Cycle {
  double period = 0;
  double strength = 0;  ///< the share of the detrended variance that a sine of this period explains
};

/// Periods at which `y` may repeat along `x`, the likeliest first. The points need not be evenly spaced.
/// `extent` is their usual gap and their range.
std::vector<Cycle> findCycles(std::span<const double> x, std::span<const double> y, Interval extent);

}  // namespace gpscope
