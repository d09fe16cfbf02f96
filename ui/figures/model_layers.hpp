#pragma once

#include "ui/figures/figures.hpp"

// What the three views of a model share.

namespace gpscope::ui {

/// The fitted, held-out and excluded rows along an axis, with their targets as heights; or as values, if
/// another variable runs `upwards`.
std::vector<Layer> rowLayers(const Prepared& data, Index axis, std::optional<Index> upwards = std::nullopt);

/// The mean, the bands and where they extrapolate, over some of a curve's points.
std::vector<Layer> predictionLayers(const Curve& curve, Range points);

/// All that is in view, except that a band which balloons must not flatten the data.
Limits heightOf(const Figure& figure);

/// The target's axis, or that of the curve's component.
Axis targetAxis(const Prepared& data, const Curve* curve);

/// "a = 1 and b = 2", for the variables that are not `shown`; empty if there are none.
std::string otherValues(const Prepared& data, const CurveChoice& choice, std::initializer_list<Index> shown);

Sheet mapSheet(const Results& results, const CurveChoice& choice, const ViewSettings& view);
Sheet profilerSheet(const Results& results, const CurveChoice& choice);

}  // namespace gpscope::ui
