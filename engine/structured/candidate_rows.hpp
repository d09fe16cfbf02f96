#pragma once

#include "core/matrix.hpp"

namespace gpscope {

/// Samples of the rows that are densest near the edges of the data, where pivots crowd as Chebyshev nodes do.
class CandidateRows {
 public:
  CandidateRows() = default;
  explicit CandidateRows(const Matrix& inputs);

  /// About `count` of them, or all.
  std::vector<Index> sample(Index count) const;

 private:
  std::vector<double> cumulativeWeights_;
};

}  // namespace gpscope
