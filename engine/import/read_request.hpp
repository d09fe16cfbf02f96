#pragma once

#include "data/table.hpp"
#include "import/source.hpp"

namespace gpscope {

/// 4 GB of numbers.
constexpr Index kMostCells = 500'000'000;

struct ReadRequest {
  ImportOptions options{};
  /// Cells that are missing, besides empty ones and `NA` and its cousins.
  std::vector<std::string> missingWords{};
  /// A table whose ways settle what this file leaves open, if the two go together.
  const Table* precedent = nullptr;
  ProgressObserver onProgress{};
};

/// Throws InputError for a table past the limits, and ComputeError for one that the memory cannot hold.
void requireRoomFor(Index rows, Index columns, const std::string& source);

}  // namespace gpscope
