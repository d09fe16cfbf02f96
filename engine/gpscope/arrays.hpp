#pragma once

#include "data/table.hpp"
#include "gpscope/gpscope.hpp"

namespace gpscope {

/// Gives each heading its input's values. Throws InputError for a shape or a value that does not suit them.
Table tableOfPoints(PointArray points, std::vector<Column> headings);

/// The inputs, then any standard deviations, and last the targets. Throws InputError.
Table trainingTable(PointArray points, std::span<const double> targets, const FitSettings& settings);

}  // namespace gpscope
