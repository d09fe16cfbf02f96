#include "app/saved_model.hpp"

#include "gp/extrapolation.hpp"
#include "import/reader.hpp"

namespace gpscope::app {

SavedModel::SavedModel(const std::string& path, const RunOptions& run)
    : project(loadProject(path)), dataset(makeDataset(project.table, project.data)), regressor(run) {
  regressor.condition(dataset.training, fittedModel(project, dataset, path));
}

MatchedTable SavedModel::readPoints(const std::string& path, const ImportOptions& options) const {
  return {readLike(project.table, Source(path), {options, project.data.missing}), project.table, dataset,
          project.data};
}

Column SavedModel::flagExtrapolation(const Matrix& points, const Posterior& posterior,
                                     const std::vector<bool>& departsFromConstants) const {
  std::vector<bool> flags = findExtrapolatedPoints(regressor, points, posterior.variance);
  std::ranges::transform(flags, departsFromConstants, flags.begin(), std::logical_or());
  return createExtrapolationColumn(flags);
}

std::vector<Column> sideBySide(std::vector<Column> inputs, std::vector<Column> results) {
  Table table{.source = {}, .columns = std::move(results)};
  for (Index i = 0; i < std::ssize(inputs); ++i) {
    inputs[i].name = table.unusedName(inputs[i].name);
    table.columns.insert(table.columns.begin() + i, std::move(inputs[i]));
  }
  return std::move(table.columns);
}

}  // namespace gpscope::app
