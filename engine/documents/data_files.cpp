#include "documents/data_files.hpp"

#include "core/files.hpp"
#include "import/reader.hpp"

namespace gpscope {

Project importData(const DataFiles& files, DataOptions data, const ProgressObserver& onProgress) {
  Table table = readTable(files.table, {files.options, data.missing, nullptr, onProgress});
  if (files.targets) {
    joinTarget(table,
               readLike(table, *files.targets, {.missingWords = data.missing, .onProgress = onProgress}),
               data);
    data.target = table.columns.back().name;
  }
  return {std::move(table), std::move(data)};
}

bool holdsProject(const Source& source) {
  return isProjectPath(source.name()) || holdsProject(source.path());
}

Project loadProject(const Source& source) {
  return parseProject(readFile(source.path()), source.isFile() ? source.path() : source.name());
}

}  // namespace gpscope
