#pragma once

#include "import/read_request.hpp"

namespace gpscope {

/// By its first four bytes.
bool isIdx(std::string_view start);

/// Reads the format of MNIST. The first dimension is the rows, and the others together are the columns.
/// Images of bytes are divided by 255. Throws InputError.
Table readIdx(const Source& source, const ReadRequest& request);

}  // namespace gpscope
