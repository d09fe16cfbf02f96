#pragma once

#include "choice/ranking.hpp"
#include "core/random.hpp"
#include "gp/benchmark.hpp"

namespace gpscope {

/// A made-up problem to time variants on. Its inputs are uniform on the unit cube.
struct Trial {
  /// Of any size, structure and workload that users bring, such that the built-in choice takes up to
  /// `mostSeconds`.
  static Trial random(const Hardware& hardware, double mostSeconds, Random& random);

  Situation situation;
  Kernel kernel;
  Index inputs = 0;
  Workload workload = Workload::fit;

  BenchmarkCase data(Random& random) const;
};

/// Every thread, and the first GPU if there is one that works.
Hardware thisMachine();

/// The median after a warm-up, or nothing if the variant cannot do the work. Throws Cancelled.
std::optional<double> timeVariant(Regressor& regressor, const Variant& variant, const BenchmarkCase& data,
                                  Workload workload, const Repeats& repeats, Monitor& monitor);

}  // namespace gpscope
