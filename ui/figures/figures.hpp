#pragma once

#include "ui/plot/figure.hpp"
#include "ui/state/results.hpp"

namespace gpscope::ui {

/// The data, with as much of the model as has been computed for this view: a slice, two maps or a profiler.
Sheet modelSheet(const Results& results, const ViewSettings& view);

class FitHistory;

/// The means of the latest models that were drawn along the present slice; no layers if it is not a slice.
Figure historyFigure(const FitHistory& history, const Results& present, const ViewSettings& view);

/// With the optimiser's path, and the model's own place.
Figure landscapeFigure(const Landscape& landscape);

Figure lossFigure(const Progress& progress);

/// Predicted against actual, residuals, calibration, covariance, and relevance if there are several inputs.
Sheet diagnosticsSheet(const Diagnostics& diagnostics);

/// The confusion matrix, the reliability curve, and any decision regions. diagnosticsSheet() gives it for
/// classes.
Sheet classSheet(const ClassDiagnostics& diagnostics, const Prepared& data);

/// The target as the model sees it: "zinc", or "log zinc".
std::string modelledName(const Dataset& dataset);

}  // namespace gpscope::ui
