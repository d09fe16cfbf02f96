#pragma once

#include "baselines/network.hpp"
#include "data/observations.hpp"

namespace gpscope {

/// Brings inputs and numeric targets to the scale on which gradient descent works, whatever their units.
class Standardiser {
 public:
  /// Each input gets the same variance, of at most 1. Together they have at most `totalVariance`, which
  /// bounds the curvature of the loss, and so keeps one rate stable for any number of inputs.
  Standardiser(const Observations& training, double totalVariance);

  /// Makes the inputs uncorrelated too, if there are rows enough to tell how. A linear model can then express
  /// just what it could before, but its descent no longer crawls along the differences of like inputs.
  void decorrelate(const Observations& training);

  Examples examplesOf(const Observations& rows, std::span<const Index> places) const;
  Matrix inTargetUnits(Matrix outputs) const;

 private:
  struct Scale {
    double centre = 0;
    double factor = 1;

    double operator()(double value) const { return (value - centre) * factor; }
  };

  Matrix scaledInputs(const Observations& rows, std::span<const Index> places) const;

  double variance_;  // of each input
  std::vector<Scale> inputs_;
  std::vector<Scale> targets_;
  Matrix correlationFactor_;  // lower, or empty
};

}  // namespace gpscope
