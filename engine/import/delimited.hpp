#pragma once

#include "import/read_request.hpp"

namespace gpscope {

/// Reads delimited text, or a GeoEAS, ARFF or LabVIEW file. `source` must be readable more than once. Throws
/// InputError.
Table readDelimited(const Source& source, const ReadRequest& request);

}  // namespace gpscope
