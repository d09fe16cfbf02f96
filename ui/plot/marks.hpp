#pragma once

#include "ui/plot/frame.hpp"

namespace gpscope::ui {

/// Whether it is so large that it would hide them.
bool liesBehindBands(const Layer& layer);

/// Paints a layer of points, boxes or segments, or a field. Lines and bands are the chart's.
void paintMarks(QPainter& painter, const Layer& layer, const Frame& frame, const QPalette& palette);

/// Paints a small specimen of any layer, for the legend.
void paintKey(QPainter& painter, const QRectF& box, const Layer& layer, const QPalette& palette);

}  // namespace gpscope::ui
