#pragma once

#include <functional>
#include <string>

#include "documents/data_files.hpp"
#include "gp/optimiser.hpp"
#include "gp/regressor.hpp"

namespace gpscope::ui {

/// What the command line asks of the window.
struct Launch {
  std::string path;                     ///< of data or a project; empty for a pipe or the bundled sample
  std::optional<Source> source;         ///< the content of a pipe; if absent, that of `path`
  std::vector<std::string> inputPaths;  ///< of other files that `read` uses, which exports must not replace
  /// Reads `path` and applies the data options. It may be slow, and throws InputError.
  std::function<Project(const ProgressObserver&)> read;
  /// Applies the model options that were given, if any.
  std::function<Model(Model)> adjustModel = std::identity();
  /// If absent, data files are optimised and projects are shown as they were saved.
  std::optional<OptimiserOptions> optimiser;
  RunOptions run;
  bool isUndoable = false;  ///< undo restores the document that this one replaces
  std::string screenshot;   ///< where to save the window once it has a result, before exiting
  /// For the layout, the recent files and unsaved work. If empty, runWindow() takes the user's own, except
  /// for a screenshot, which remembers nothing.
  std::string stateFolder;
};

/// Runs the window until it closes. With a screenshot, a failure to get a result is rethrown.
void runWindow(Launch launch);

/// Of the library that was loaded.
std::string qtVersion();

}  // namespace gpscope::ui
