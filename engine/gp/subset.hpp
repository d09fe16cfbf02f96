#pragma once

#include <vector>

#include "core/matrix.hpp"
#include "core/random.hpp"

namespace gpscope {

/// `count` of the points, in their order. Some are scattered and show the broad shape; the rest form a few
/// dense clusters, which keep the fine structure that thinning would turn into noise.
std::vector<Index> representativeRows(const Matrix& points, Index count, Random& random);

}  // namespace gpscope
