#pragma once

#include "choice/tuning.hpp"
#include "core/random.hpp"

namespace gpscope {

constexpr double kUsualTuningSeconds = 100;

/// Learns this machine's speed for about that long. A Gaussian process for each solver and device models the
/// logarithm of the time, and the next measurement is made where it is least sure which variant wins. The
/// monitor's progress is the share of the time that has passed. Throws Cancelled, and ComputeError if a GPU
/// fails.
Tuning tune(double seconds, Monitor& monitor, std::uint64_t seed = kDefaultSeed);

}  // namespace gpscope
