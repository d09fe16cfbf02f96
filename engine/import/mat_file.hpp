#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/index.hpp"

namespace gpscope {

enum class MatVariableType { realArray, complexArray, sparseMatrix, text, cellArray, structArray, object };

struct MatVariable {
  std::string name;  ///< for a field of a scalar struct, such as `data.X`
  MatVariableType type = MatVariableType::object;
  std::vector<Index> dimensions{};  ///< at least two
};

/// An open MAT-file. Every failure throws InputError.
class MatFile {
 public:
  MatFile() = default;
  MatFile(const MatFile&) = delete;
  MatFile& operator=(const MatFile&) = delete;
  virtual ~MatFile() = default;

  /// In file order, with each scalar struct replaced by its fields.
  virtual std::span<const MatVariable> getVariables() const = 0;
  /// Returns the elements of a real array, in column-major order, as `columnCount` columns of equal length.
  /// Each variable can be read once.
  virtual std::vector<std::vector<double>> readColumns(Index variableIndex, Index columnCount) = 0;
};

}  // namespace gpscope
