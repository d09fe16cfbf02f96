#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/index.hpp"

namespace gpscope {

/// The standard normal's 97.5th percentile: a 95% band is this many deviations to either side.
constexpr double kBand95 = 1.959963984540054;

struct Summary {
  double minimum = 0;
  double maximum = 0;
  double mean = 0;
  double deviation = 0;  ///< of the population

  double range() const { return maximum - minimum; }
};

/// The least and the greatest. There must be at least one.
std::pair<double, double> boundsOf(std::span<const double> values);

/// All zero for no values.
Summary summarise(std::span<const double> values);

/// The value that `share` of the others lie below. There must be at least one.
double quantile(std::vector<double> values, double share);
double median(std::span<const double> values);

/// `count` evenly spaced values, from `first` to `last`.
std::vector<double> evenlySpaced(double first, double last, Index count);

}  // namespace gpscope
