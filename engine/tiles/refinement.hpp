#pragma once

#include "tiles/workspace.hpp"

// Mixed precision. A factor in low precision gives weights with a few digits, and the residual of those, from
// the kernel itself in double precision, tells how to correct them.

namespace gpscope {

struct Refined {
  Outcome outcome = Outcome::inexact;  ///< as it is if the factor would gain nothing, or is too poor
  int steps = 0;
};

/// For the problem that has been staged, whose K has no diagonal entry over `largestVariance`. Once it is
/// done, the host's weights are those of double precision. The factor is of no other use, whatever the
/// outcome.
Refined refineWeights(Workspace& workspace, const Problem& problem, double largestVariance, Monitor& monitor);

}  // namespace gpscope
