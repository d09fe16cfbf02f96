#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"
#include "data/table.hpp"

namespace gpscope {

/// Equal masses in a row, the first tied to a wall. Each link is a spring with force k d + k₃ d³ at stretch
/// d, beside a damper. A force drives the last mass, whose position is the output. Units are SI.
struct SpringChain {
  Index masses = 3;
  double mass = 1;
  double stiffness = 20;
  double cubicStiffness = 40;
  double damping = 10;
  double sampleSeconds = 0.5;
};

/// Sines of equal amplitude and random phase, up to a quarter of the sampling rate, with this RMS in all.
std::vector<double> multisine(Index samples, double rms, Random& random);

/// Levels uniform within ±√3 rms, each held for 1 to 10 samples.
std::vector<double> randomSteps(Index samples, double rms, Random& random);

/// Columns `force` and `position`, from rest. Each force is held for one sample, and the position beside it
/// is that at the sample's end. Throws InputError if the integration is unstable.
Table simulate(const SpringChain& chain, std::span<const double> forces);

}  // namespace gpscope
