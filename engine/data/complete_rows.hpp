#pragma once

#include <algorithm>

#include "data/inputs.hpp"

namespace gpscope {

/// The points that have every input. Results are computed for these, and are NaN for the others.
class CompleteRows {
 public:
  explicit CompleteRows(const Matrix& all)
      : count_(all.rows()), rows_(completeRows(all)), points_(selectRows(all, rows_)) {}

  const Matrix& points() const { return points_; }
  Index skipped() const { return count_ - points_.rows(); }
  template <class Value>
  std::vector<Value> gather(const std::vector<Value>& all) const {
    return all.empty() ? all : select(all, rows_);
  }

  std::vector<double> scatter(std::span<const double> values) const {
    std::vector<double> all(count_, kMissing);
    for (std::size_t i = 0; i < rows_.size(); ++i) all[rows_[i]] = values[i];
    return all;
  }

  Matrix scatter(Matrix covariance) const {
    if (skipped() == 0) return covariance;
    Matrix all(count_, count_, kMissing);
    for (Index i = 0; i < points_.rows(); ++i)
      std::ranges::copy(scatter(covariance.column(i)), all.column(rows_[i]).begin());
    return all;
  }

 private:
  Index count_;
  std::vector<Index> rows_;
  Matrix points_;
};

}  // namespace gpscope
