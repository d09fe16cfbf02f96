#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gp/classifier.hpp"
#include "gp/diagnostics.hpp"
#include "gp/fit.hpp"
#include "gp/likelihood_map.hpp"
#include "gp/prediction.hpp"
#include "ui/state/document.hpp"

// What the worker hands to the window. Each part is immutable once made, so both threads can hold it.

namespace gpscope::ui {

/// A dataset, with what the plots and sliders need to know of it.
struct Prepared {
  std::shared_ptr<const Table> table;
  DataOptions options;
  Dataset dataset;
  Observations excluded;        ///< without targets
  std::vector<double> typical;  ///< each variable's median, or its commonest category
  DataScales scales;

  /// Whether a curve through one can be drawn over the points of the other.
  bool sharesAxesWith(const Prepared& other) const {
    return table == other.table && dataset.inputs == other.dataset.inputs &&
           dataset.classes == other.dataset.classes && dataset.columns.target == other.dataset.columns.target;
  }
};

/// How far an optimisation has come.
struct Progress {
  Model best;  ///< on the most rows that have been tried
  std::vector<double> losses;
};

struct Fitted {
  Fit fit;
  Index rows = 0;
  Index leadingAxis = 0;                ///< the one to plot along, if the user has chosen none
  std::optional<Scores> leaveOneOut{};  ///< if it was optimised, beside which they cost little
};

/// The model at the points of a view, in the target's units. A component is on the model's scale instead.
/// A map's points are a grid, row after row. A profiler's are one slice after another, and last the chosen
/// point.
struct Curve {
  std::shared_ptr<const Prepared> data;
  CurveChoice choice;
  Mode mode = Mode::slice;
  Index axis = 0;  ///< for a profiler, the first that it shows
  Index secondAxis = 0;
  std::string component{};  ///< its name; empty for the whole model
  std::vector<double> positions{};
  std::vector<double> heights{};  ///< of a map's rows
  Matrix points{};
  Posterior posterior{};
  Prediction prediction{};
  std::vector<bool> isExtrapolated{};
  Matrix samples{};
  std::vector<std::string> notes{};

  /// Whether its mean and its median differ.
  bool isSkewed() const { return data->dataset.logTarget && component.empty(); }
};

struct NextPoints {
  Goal goal;
  /// The inputs, then the prediction and the score, with a row for each point.
  std::vector<Column> columns;
};

/// The function's, along the only input or among the fitted rows.
struct Covariance {
  std::vector<double> positions;
  Matrix values;
};

/// The predicted class over a grid of two variables, with the others at typical values.
struct Regions {
  std::array<Index, 2> variables{};
  std::vector<double> positions;
  std::vector<double> heights;
  std::vector<Index> classes;  ///< row after row
};

struct ClassDiagnostics {
  ClassValidation leaveOneOut;
  ClassValidation heldOut;
  std::optional<Regions> regions;
};

/// With classes, it has only the relevance and their own part.
struct Diagnostics {
  std::shared_ptr<const Prepared> data;
  Validation leaveOneOut;
  Validation heldOut;
  std::vector<double> relevance;
  Covariance covariance;
  std::optional<ClassDiagnostics> classes{};
};

/// The log likelihood over two of a model's parameters.
struct Landscape {
  std::shared_ptr<const Prepared> data;
  LandscapeChoice choice;
  Model model;
  Path path;
  std::array<MapAxis, 2> axes;
  Index rows = 0;  ///< that it was computed from
  Matrix logLikelihood{};
};

struct Results {
  std::shared_ptr<const Prepared> data{};
  std::shared_ptr<const Progress> progress{};
  std::shared_ptr<const Fitted> fitted{};
  std::shared_ptr<const Curve> curve{};
  std::shared_ptr<const NextPoints> nextPoints{};
  std::shared_ptr<const Diagnostics> diagnostics{};
  std::shared_ptr<const Landscape> landscape{};

  /// Until a fit has settled the axis for new columns, the plot stays as it was.
  const CurveChoice& choiceToShow(const ViewSettings& view) const {
    return !view.curve.axis && curve ? curve->choice : view.curve;
  }

  /// Null unless what there is can be drawn on those axes.
  const Curve* curveFor(Mode mode, Index axis, Index secondAxis = 0) const {
    return curve && curve->mode == mode && curve->axis == axis && curve->secondAxis == secondAxis
               ? curve.get()
               : nullptr;
  }
  const NextPoints* nextPointsFor(const ViewSettings& view) const {
    return nextPoints && nextPoints->goal == view.goal ? nextPoints.get() : nullptr;
  }

  bool lacksCurve(const ViewSettings& view) const { return !curve || curve->choice != view.curve; }
  bool lacksNextPoints(const ViewSettings& view) const {
    return view.goal && nextPointsFor(view) == nullptr && !(data && data->dataset.hasClasses());
  }
  bool lacksDiagnostics(const ViewSettings& view) const {
    return (view.page == Page::diagnostics || view.page == Page::history) && !diagnostics;
  }
  bool lacksLandscape(const ViewSettings& view) const {
    return view.page == Page::likelihood && (!landscape || landscape->choice != view.landscape);
  }
  bool satisfy(const ViewSettings& view) const {
    return fitted && !lacksCurve(view) && !lacksNextPoints(view) && !lacksDiagnostics(view) &&
           !lacksLandscape(view);
  }

  bool operator==(const Results&) const = default;
};

}  // namespace gpscope::ui
