#pragma once

#include "tiles/tiled_solver.hpp"

// What the choice of a variant depends on. All of it is cheap beside the least of runs.

namespace gpscope {

/// How the training inputs lie.
struct DataShape {
  DataShape() = default;
  explicit DataShape(ConstView inputs);

  Index rows = 0;
  Matrix sample;
  std::vector<double> ranges;  ///< of the sample
};

/// What a kernel makes of those inputs.
struct Structure {
  Structure() = default;
  Structure(const DataShape& shape, const CompiledKernel& kernel, double noiseShare);

  Index rows = 0;
  Index targets = 1;
  double flopsPerEntry = 0;
  double noiseShare = 0;  ///< the least noise over the largest prior variance
  int states = 0;         ///< of its MarkovModel, if it has one
  double rank = 0;        ///< estimated, to rounding; infinite for a rough kernel
  std::optional<Reach> reach;
  double bandwidth = 0;  ///< the rows within reach, on one side of a typical row
};

struct Work {
  Work() = default;
  explicit Work(const Request& request)
      : inverse(request.inverse),
        points(request.points.rows),
        spread(request.spread),
        isMeanOnly(request.isMeanOnly()) {}

  Inverse inverse = Inverse::none;
  Index points = 0;
  Spread spread = Spread::variance;
  bool isMeanOnly = false;

  bool operator==(const Work&) const = default;
};

}  // namespace gpscope
