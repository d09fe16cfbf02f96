#pragma once

#include <limits>

#include "gp/noise_floor.hpp"
#include "gp/optimiser.hpp"

namespace gpscope {

/// A model with its loss on some rows, and the losses on the way to it.
struct Candidate {
  Model model;
  double loss = std::numeric_limits<double>::infinity();
  std::vector<double> losses{};
  Path path{};
  double deficit = std::numeric_limits<double>::infinity();  ///< to the best loss, on fewer rows
};

struct Effort {
  double tolerance;  ///< a step that gains less log likelihood than this ends the descent
  int evaluations;
};

/// Descends the loss on one set of rows.
class Descender {
 public:
  Descender(const Search& search, const Observations& rows, Regressor::Extent extent, NoiseFloor floor)
      : search_(search), rows_(rows), extent_(extent), floor_(floor) {}

  /// Sets their losses, in one batch if that is faster. One that does not factor has an infinite loss.
  void score(std::span<Candidate> candidates);
  /// Bounded L-BFGS. Returns the best point that it saw, also when the observer stops it.
  Candidate descend(Candidate start, Effort effort, Index run);

  bool stopped() const { return stopped_; }
  /// Whether a model had to be passed over for want of memory.
  bool wasConfined() const { return wasConfined_; }

 private:
  class Descent;

  Solution evaluate(Model model, Inverse inverse);

  const Search& search_;
  const Observations& rows_;
  Regressor::Extent extent_;
  NoiseFloor floor_;
  bool stopped_ = false;
  bool wasConfined_ = false;
};

}  // namespace gpscope
