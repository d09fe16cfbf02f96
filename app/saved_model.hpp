#pragma once

#include "data/matching.hpp"
#include "gp/prediction.hpp"
#include "gp/project.hpp"

namespace gpscope::app {

/// A project's model, conditioned on its data exactly as it was saved.
struct SavedModel {
  /// Throws InputError, also for a project that was saved before it was fitted.
  SavedModel(const std::string& path, const RunOptions& run);

  /// Reads a file of points as the project's own data was read.
  MatchedTable readPoints(const std::string& path, const ImportOptions& options) const;
  /// Returns the column `extrapolated`. `departsFromConstants` has an entry for each of `points`.
  Column flagExtrapolation(const Matrix& points, const Posterior& posterior,
                           const std::vector<bool>& departsFromConstants) const;

  Project project;
  Dataset dataset;
  Regressor regressor;
};

/// The inputs and then the results. An input gives way if a result has its name.
std::vector<Column> sideBySide(std::vector<Column> inputs, std::vector<Column> results);

}  // namespace gpscope::app
