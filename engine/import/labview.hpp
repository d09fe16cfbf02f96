#pragma once

#include "import/converted_text.hpp"

// LabVIEW measurement files (.lvm): a file header, then segments that each may have a header and column
// names.

namespace gpscope {

bool isLabView(std::string_view head);

/// Concatenates the segments, and computes the X values that the file omits. Throws InputError, for example
/// if the segments have different channels.
ConvertedText convertLabView(Blocks& blocks, const ReadRequest& request);

}  // namespace gpscope
