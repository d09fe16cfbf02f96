#pragma once

#include "gp/project.hpp"
#include "gp/regressor.hpp"
#include "ui/plot/rendering.hpp"

namespace gpscope::ui {

constexpr std::array<std::string_view, 12> kFigureNames{
    "slice",       "map",        "profiler",  "diagnostics", "predicted", "residuals",
    "calibration", "covariance", "relevance", "timeline",    "tiles",     "likelihood"};

/// What to draw. Whatever is empty is as the project's view has it.
struct FigureRequest {
  std::string figure;  ///< one of kFigureNames
  std::string along;   ///< an input's name, or "rows"
  std::string against;
  std::string from;
  std::string to;
  std::vector<std::string> at;  ///< each `input=value`
  std::optional<Index> component;
  std::string samples;  ///< "prior" or "posterior"
  ImageOptions image;
};

/// The bytes of the figure that the window would export. The monitor is tracing. Throws as fit() does.
std::string drawFigure(Project project, const FigureRequest& request, const RunOptions& run,
                       Monitor& monitor);

}  // namespace gpscope::ui
