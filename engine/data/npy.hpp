#pragma once

#include "core/matrix.hpp"
#include "core/output_file.hpp"

namespace gpscope {

/// Writes the matrix in NumPy's format, version 1.0.
void writeNpy(OutputFile& file, const Matrix& matrix);

}  // namespace gpscope
