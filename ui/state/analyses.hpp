#pragma once

#include "ui/state/choices.hpp"

// Each function that takes a regressor expects it to be conditioned, and throws as its solve() does.

namespace gpscope::ui {

/// Throws InputError.
Prepared prepare(const Document& document);

/// The input that matters most, where there is a choice.
Index leadingAxis(Regressor& regressor, const Prepared& data, Monitor& monitor);

Curve traceCurve(Regressor& regressor, const std::shared_ptr<const Prepared>& data, const CurveChoice& choice,
                 Monitor& monitor);
NextPoints suggest(Regressor& regressor, const Prepared& data, Goal goal, Monitor& monitor);
Diagnostics diagnose(Regressor& regressor, const std::shared_ptr<const Prepared>& data, Monitor& monitor);

/// The curve's points and predictions, under the headings that `gpscope predict` uses.
std::string curveAsCsv(const Curve& curve);

}  // namespace gpscope::ui
