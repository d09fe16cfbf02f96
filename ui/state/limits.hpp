#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace gpscope::ui {

/// A stretch of an axis. It starts empty, and grows to hold what it is given.
struct Limits {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  double width() const { return high - low; }
  bool contains(double value) const { return value >= low && value <= high; }
  /// Whether it is wide enough, and narrow enough, for its pixels to stand for different numbers.
  bool isDrawable() const { return width() > 1e-12 * std::abs(low) && width() > 1e-200 && width() < 1e200; }

  /// 0 is `low` and 1 is `high`.
  double at(double share) const { return low + share * width(); }
  double shareOf(double value) const { return (value - low) / width(); }

  void include(double value) {
    if (std::isfinite(value)) *this = {std::min(low, value), std::max(high, value)};
  }
  void include(std::span<const double> values) {
    for (const double value : values) include(value);
  }

  /// Wider on each side by this share, and drawable even if it held one value or none.
  Limits padded(double share) const {
    if (isDrawable()) return {at(-share), at(1 + share)};
    const double centre = std::isfinite(low) ? low : 0;
    const double reach = std::max(1.0, 1e-3 * std::abs(centre));
    return {centre - reach, centre + reach};
  }
  /// `factor` times as wide, with `pivot` staying in its place.
  Limits scaled(double factor, double pivot) const {
    return {pivot + factor * (low - pivot), pivot + factor * (high - pivot)};
  }

  bool operator==(const Limits&) const = default;
};

}  // namespace gpscope::ui
