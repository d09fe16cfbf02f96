#pragma once

#include "gp/project.hpp"
#include "import/source.hpp"

namespace gpscope {

/// What a new project is made from.
struct DataFiles {
  Source table;
  ImportOptions options{};
  std::optional<Source> targets{};  ///< if given, the target is a column of this
};

Project importData(const DataFiles& files, DataOptions data = {}, const ProgressObserver& onProgress = {});

/// Detects a project by its name or its first bytes. Precondition: `source` is rereadable.
bool holdsProject(const Source& source);
Project loadProject(const Source& source);

}  // namespace gpscope
