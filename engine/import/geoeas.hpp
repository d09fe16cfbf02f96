#pragma once

#include "import/layout.hpp"

namespace gpscope {

/// Returns the layout if `head` is the start of a GeoEAS (GSLIB) file: a title, the column count, one name
/// per line, and then rows of numbers.
std::optional<Layout> findGeoEasLayout(std::string_view head, const ImportOptions& options,
                                       const std::string& source);

}  // namespace gpscope
