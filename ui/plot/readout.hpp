#pragma once

#include "ui/plot/figure.hpp"

namespace gpscope::ui {

/// Interpolated; NaN outside the field.
double fieldAt(const Layer& field, double x, double y);

/// A line for the place itself, and one for the value there of each named line, band and field.
std::string readout(const Figure& figure, double x, double y);

}  // namespace gpscope::ui
