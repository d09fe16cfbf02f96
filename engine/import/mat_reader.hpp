#pragma once

#include "import/read_request.hpp"

namespace gpscope {

constexpr std::size_t kMatHeaderSize = 128;

/// Whether `header` starts a MAT-file of MATLAB 5 to 7.3.
bool isMatHeader(std::string_view header);

/// Reads the numeric vectors and matrices of a MAT-file as the columns of one table. The option `sheet`
/// selects variables, separated by commas. Throws InputError.
Table readMat(const Source& source, const ReadRequest& request);

}  // namespace gpscope
