#pragma once

#include "ui/plot/figure.hpp"

// Lines and bands in the unit square of a plot's area, cut off at its edges: Qt's SVG output does not clip.

namespace gpscope::ui {

struct Point {
  double x;
  double y;

  bool operator==(const Point&) const = default;
};
using Polyline = std::vector<Point>;

/// The part of a segment that lies within the square.
std::optional<std::pair<Point, Point>> clipped(Point from, Point to);

/// The stretches of a line that lie within it.
std::vector<Polyline> clippedLine(const Figure& figure, std::span<const double> x, std::span<const double> y);

/// One edge of a band, which follows the top or the bottom of the square while it is beyond them.
Polyline clippedEdge(const Figure& figure, std::span<const double> x, std::span<const double> y);

}  // namespace gpscope::ui
