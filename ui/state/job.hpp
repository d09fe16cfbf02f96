#pragma once

#include <functional>

#include "ui/state/results.hpp"

namespace gpscope::ui {

/// What a job starts from.
struct Order {
  Document document;
  RunOptions run;
  OptimiserOptions optimiser;
  Results known;  ///< the parts that still hold
  Path path{};    ///< of the last optimisation of such a model
  std::shared_ptr<const Landscape> lastLandscape{};
};

/// How a job keeps in touch with the window. All of it is called on the worker's thread.
struct Channel {
  /// The latest view, which the user may change without ending an optimisation.
  std::function<ViewSettings()> view;
  std::function<void(const Results&)> publish;
  /// A curve to show until the optimiser has finished.
  std::function<void(const std::shared_ptr<const Curve>&)> preview;
  /// Says that tasks which began before `seconds` are of no more interest.
  std::function<void(double seconds)> focusTrace;
};

/// Computes the results that the view needs and the order lacks, and publishes after each of them. An
/// optimisation publishes its progress as it goes, and when cancelled. Throws as fit() does.
void runJob(const Order& order, const Channel& channel, Regressor& regressor, Monitor& monitor);

}  // namespace gpscope::ui
