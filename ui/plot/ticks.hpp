#pragma once

#include "ui/plot/figure.hpp"

namespace gpscope::ui {

struct Tick {
  double value;
  std::string label;
};

/// Round numbers, or round times of the calendar, with at most about `most` intervals between them.
std::vector<Tick> ticksOf(const Axis& axis, int most);

/// A value for reading: five digits, or whatever else the axis shows.
std::string formatValue(double value, const Axis& axis = {});

/// A number, or a date, a time or a category if the axis shows those. Throws InputError.
double parseValue(std::string_view text, const Axis& axis);

}  // namespace gpscope::ui
