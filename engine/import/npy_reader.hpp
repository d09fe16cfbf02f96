#pragma once

#include "import/read_request.hpp"

namespace gpscope {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// Reads a NumPy array of one or two dimensions, of floats, integers or booleans. Throws InputError.
Table readNpy(const Source& source, const ReadRequest& request);

}  // namespace gpscope
