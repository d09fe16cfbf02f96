#include "gp/subset.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"

namespace gpscope {
namespace {

/// In single precision, so that a change of units does not break ties another way.
std::vector<float> squaredDistancesTo(const Matrix& points, Index centre) {
  std::vector<double> distances(points.rows());
  for (Index input = 0; input < points.columns(); ++input) {
    const double deviation = summarise(points.column(input)).deviation;
    if (deviation == 0) continue;
    for (Index row = 0; row < points.rows(); ++row) {
      distances[row] += std::pow((points(row, input) - points(centre, input)) / deviation, 2);
    }
  }
  return {distances.begin(), distances.end()};
}

}  // namespace

std::vector<Index> representativeRows(const Matrix& points, Index count, Random& random) {
  constexpr Index kClusters = 4;
  const Index clusterSize = count / 3 / kClusters;
  std::vector<Index> order = random.permutation(points.rows());
  const Index scattered = count - kClusters * clusterSize;
  for (Index cluster = 0; cluster < kClusters; ++cluster) {
    const std::vector<float> distances = squaredDistancesTo(points, order[cluster]);
    const auto unchosen = order.begin() + scattered + cluster * clusterSize;
    std::nth_element(unchosen, unchosen + clusterSize, order.end(), [&](Index a, Index b) {
      return std::pair(distances[a], a) < std::pair(distances[b], b);
    });
  }
  order.resize(count);
  std::ranges::sort(order);
  return order;
}

}  // namespace gpscope
