#pragma once

#include "tiles/solver.hpp"

namespace gpscope {

/// A copy of a problem, with its rows in the order of one input.
class SortedRows {
 public:
  /// The order is kept while that input's values stay the same, as they do throughout an optimisation.
  void load(const Problem& problem, Index input);

  /// It lasts until the next load().
  Problem problem() const { return {inputs_.view(), targets_.view(), noise_.values(), kernel_}; }
  /// Puts a solution of that problem in the order of the original.
  void restoreOrder(Solution& solution) const;

 private:
  void gather(ConstView from, Matrix& to) const;

  std::vector<double> keys_;
  std::vector<Index> order_;  // empty if the rows came sorted
  Matrix inputs_;
  Matrix targets_;
  Matrix noise_;
  CompiledKernel kernel_;
};

}  // namespace gpscope
