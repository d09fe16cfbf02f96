#pragma once

#include "ui/state/results.hpp"

namespace gpscope::ui {

/// More rows than this are sampled, unless the user asks for all.
constexpr Index kLandscapeRows = 400;

/// The two that are shown. The model is bound.
std::array<Index, 2> parametersShown(const LandscapeChoice& choice, const Model& model);

/// Fills in the axes and the likelihood. Those of `last`, which may be null, serve again if the model has
/// only moved within them. Throws as the regressor does.
Landscape survey(Regressor& regressor, Landscape wanted, const Landscape* last, Monitor& monitor);

/// The model, moved to a place on the map that is given as logarithms to base 10.
Model modelAt(const Landscape& landscape, Model model, double across, double up);

}  // namespace gpscope::ui
