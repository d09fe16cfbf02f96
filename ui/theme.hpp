#pragma once

#include <QColor>

#include "ui/plot/figure.hpp"

class QPalette;
class QPen;

// Hues are from Okabe and Ito's set, and then from Paul Tol's, and scales run steadily in lightness, so that
// colour-blind readers can tell them apart. Each suits the palette given.

namespace gpscope::ui {

enum class Theme { system, light, dark };

QPalette paletteOf(Theme theme);

QColor colourOf(const Layer& layer, const QPalette& palette);
/// For a line.
QPen penOf(const Layer& layer, const QPalette& palette);
/// From 0 to 1.
QColor colourAt(ColourScale scale, double share);
/// The colour of text, thinned out.
QColor faintText(const QPalette& palette, float opacity);

}  // namespace gpscope::ui
