#pragma once

#include "import/read_request.hpp"

namespace gpscope {

/// Reads delimited text, an Excel workbook, a MAT-file, a NumPy array or an IDX file, each perhaps gzipped;
/// the content says which. A bad cell or row does not stop it, but becomes the fault of the columns that it
/// spoils. Throws InputError.
Table readTable(const Source& source, const ReadRequest& request = {});
inline Table readTable(const std::string& path, const ReadRequest& request = {}) {
  return readTable(Source(path), request);
}

/// Reads a file that goes with another table, such as points for a model. The options
/// that were chosen for that table apply, unless they give this file a different shape. Those of the request
/// come first.
Table readLike(const Table& precedent, const Source& source, ReadRequest request);

}  // namespace gpscope
