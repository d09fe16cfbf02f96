#include "structured/candidate_rows.hpp"

#include <algorithm>
#include <numeric>

#include "core/even_sample.hpp"
#include "core/statistics.hpp"

namespace gpscope {

CandidateRows::CandidateRows(const Matrix& inputs) : cumulativeWeights_(inputs.rows(), 1) {
  const double margin = std::pow(inputs.rows(), -1.0 / static_cast<double>(inputs.columns())) / 8;
  const double largest =
      static_cast<double>(inputs.rows()) / 100;  // an outlier is not to take the whole sample
  for (Index input = 0; input < inputs.columns(); ++input) {
    const auto [low, high] = boundsOf(inputs.column(input));
    for (Index row = 0; row < inputs.rows() && high > low; ++row) {
      const double share = (inputs(row, input) - low) / (high - low);
      double& weight = cumulativeWeights_[row];
      weight = std::min(largest, weight / (std::numbers::pi * std::sqrt(share * (1 - share) + margin)));
    }
  }
  std::partial_sum(cumulativeWeights_.begin(), cumulativeWeights_.end(), cumulativeWeights_.begin());
}

std::vector<Index> CandidateRows::sample(Index count) const {
  constexpr Index kResolution = Index{1} << 40;
  if (count >= std::ssize(cumulativeWeights_)) return sequence(std::ssize(cumulativeWeights_));
  std::vector<Index> rows = evenSample(kResolution, count);
  for (Index& row : rows) {
    const double weight = cumulativeWeights_.back() * static_cast<double>(row) / kResolution;
    row = std::ranges::lower_bound(cumulativeWeights_, weight) - cumulativeWeights_.begin();
  }
  return rows;
}

}  // namespace gpscope
