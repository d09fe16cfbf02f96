#pragma once

#include <cmath>
#include <numbers>

#include "core/statistics.hpp"
#include "core/text.hpp"
#include "data/csv_writer.hpp"
#include "import/reader.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"
#include "support/problems.hpp"
#include "tests/ui/driver.hpp"

namespace gpscope::test {

constexpr auto kKernel = "rbf(variance=1, length=0.1)";
constexpr auto kNoise = "0.01";

inline double wave(double x) { return std::sin(4 * std::numbers::pi * x); }

/// x1 on [0, 1], and y = wave(x1) + `offset` with noise of deviation 0.1.
inline Table waveTable(Index rows = 60, double offset = 0) {
  const Values x = evenlySpaced(0, 1, rows);
  return tableOf({x, noisy(mapped(x, [&](double u) { return wave(u) + offset; }), 0.1, 1)});
}

/// The same, with the wave along x2, and an x1 that has no effect.
inline Table twoInputTable(Index rows = 60) {
  const Table base = waveTable(rows);
  Random random(2);
  return tableOf({uniformValues(base.rowCount(), 5, random), base.columns[0].values, base.columns[1].values});
}

inline Matrix pointsAt(const Values& x) { return Matrix(asColumn(x)); }

/// The textbook's process on a table of one input, about the targets' average.
struct Expected {
  explicit Expected(const Table& table, const std::string& kernel = kKernel, double noise = 0.01)
      : average(summarise(table.columns[1].values).mean),
        reference(boundKernel(kernel, 1), pointsAt(table.columns[0].values),
                  mapped(table.columns[1].values, [&](double y) { return y - average; }),
                  Values(table.lines.size(), noise)) {}

  /// The mean plus `deviations`, where `noise` adds to the function's variance.
  Values curve(const Values& x, double deviations = 0, double noise = 0) const {
    Values values = reference.mean(pointsAt(x));
    const Values variances = reference.variance(pointsAt(x));
    for (std::size_t i = 0; i < x.size(); ++i)
      values[i] += average + deviations * std::sqrt(variances[i] + noise);
    return values;
  }
  /// How far a line of the plot is from the mean.
  double errorOf(const ui::Layer& line) const { return error(line.y, curve(line.x)); }

  double average;
  Reference reference;
};

inline double numberIn(const std::string& text) {
  return parseNumber(text.substr(text.rfind(' ') + 1)).value();
}

/// Of the plotted mean, against the wave that the data came from.
inline double waveError(const Driver& window) {
  const ui::Layer& mean = window.layer("Mean");
  const Values x(mean.x.begin() + 40, mean.x.end() - 40);  // without the margins
  return rootMeanSquareError({mean.y.begin() + 40, mean.y.end() - 40}, mapped(x, wave));
}

}  // namespace gpscope::test
