#include "ui/plot/geometry.hpp"

namespace gpscope::ui {
namespace {

constexpr Limits kUnit{0, 1};
/// Far enough out to keep any slope, and near enough to stay finite.
constexpr double kReach = 1e9;

/// With about a point to a pixel at most, since Qt Charts is slow with more.
Polyline toUnitSquare(const Figure& figure, std::span<const double> x, std::span<const double> y) {
  constexpr Index kMostPoints = 2500;
  const Index first = std::max<Index>(0, std::ranges::lower_bound(x, figure.x.limits.low) - x.begin() - 1);
  const Index end =
      std::min(std::ssize(x), std::ranges::upper_bound(x, figure.x.limits.high) - x.begin() + 1);
  Polyline points;
  for (Index i = first; i < end; i += divideRoundingUp(end - first, kMostPoints)) {
    if (std::isnan(y[i])) continue;
    points.push_back({std::clamp(figure.x.limits.shareOf(x[i]), -kReach, kReach),
                      std::clamp(figure.y.limits.shareOf(y[i]), -kReach, kReach)});
  }
  return points;
}

/// The shares of the way between two values for which it stays within the unit interval.
Limits sharesInside(double from, double to) {
  if (from == to) return kUnit.contains(from) ? kUnit : Limits();
  const Limits way{from, to};
  return {std::max(0.0, std::min(way.shareOf(0), way.shareOf(1))),
          std::min(1.0, std::max(way.shareOf(0), way.shareOf(1)))};
}

Point along(Point from, Point to, double share) {
  return {std::clamp(std::lerp(from.x, to.x, share), 0.0, 1.0),
          std::clamp(std::lerp(from.y, to.y, share), 0.0, 1.0)};
}

}  // namespace

std::optional<std::pair<Point, Point>> clipped(Point from, Point to) {
  const Limits across = sharesInside(from.x, to.x);
  const Limits up = sharesInside(from.y, to.y);
  const Limits both{std::max(across.low, up.low), std::min(across.high, up.high)};
  if (both.low > both.high) return std::nullopt;
  return std::pair(along(from, to, both.low), along(from, to, both.high));
}

std::vector<Polyline> clippedLine(const Figure& figure, std::span<const double> x,
                                  std::span<const double> y) {
  const Polyline points = toUnitSquare(figure, x, y);
  std::vector<Polyline> stretches;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const auto inside = clipped(points[i - 1], points[i]);
    if (!inside) continue;
    if (stretches.empty() || stretches.back().back() != inside->first) stretches.push_back({inside->first});
    stretches.back().push_back(inside->second);
  }
  return stretches;
}

Polyline clippedEdge(const Figure& figure, std::span<const double> x, std::span<const double> y) {
  const Polyline points = toUnitSquare(figure, x, y);
  Polyline edge;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Limits across = sharesInside(points[i - 1].x, points[i].x);
    const Limits up = sharesInside(points[i - 1].y, points[i].y);
    for (const double share : {across.low, up.low, up.high, across.high}) {
      if (!across.contains(share)) continue;
      if (const Point point = along(points[i - 1], points[i], share); edge.empty() || edge.back() != point)
        edge.push_back(point);
    }
  }
  return edge;
}

}  // namespace gpscope::ui
