#pragma once

#include "ui/state/results.hpp"

// What a view comes to for some data, with its defaults filled in.

namespace gpscope::ui {

constexpr Index kProfilePoints = 61;

/// The chosen mode if the data allow it; otherwise a map for two variables, a profiler for more, or a slice.
Mode modeOf(const CurveChoice& choice, const Prepared& data);
/// Across and upwards.
std::pair<Index, Index> mapAxesOf(const CurveChoice& choice, const Prepared& data);
/// All the variables, or the dozen around the chosen axis.
Range profiledVariables(const CurveChoice& choice, const Prepared& data);
/// The chosen point, or typical values. Categories are whole, and among those there are.
std::vector<double> pointOf(const CurveChoice& choice, const Prepared& data);
/// All the data along an axis, with a margin.
Limits extentOf(const Prepared& data, Index axis);
/// The chosen axis if the data have it; otherwise the rows of a lagged series, or the first input.
Index axisOf(const CurveChoice& choice, const Prepared& data);
/// The chosen range, or the extent.
Limits rangeOf(const CurveChoice& choice, const Prepared& data);
/// The chosen component, if the kernel is a sum that has it.
std::optional<Index> componentOf(const CurveChoice& choice, const Kernel& kernel);
/// Where each row lies along an axis. Rows are numbered from 1.
std::vector<double> positionsOf(const Prepared& data, const Observations& rows, Index axis);

/// The value itself, or the nearest category.
double allowedValue(const Variable& variable, double value);

}  // namespace gpscope::ui
