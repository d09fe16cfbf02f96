#pragma once

#include "import/converted_text.hpp"

// Weka's attribute-relation file format.

namespace gpscope {

bool isArff(std::string_view head);

/// Throws InputError for an invalid header, a relational attribute, or a sparse or weighted row.
ConvertedText convertArff(Blocks& blocks, const ReadRequest& request);

}  // namespace gpscope
