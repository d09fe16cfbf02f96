#pragma once

#include "import/source.hpp"

namespace gpscope {

[[noreturn]] void throwDamagedMatFileError(const std::string& source, std::string_view reason);

/// Checks the sizes and checksums in a MAT-file of MATLAB 5 to 7. matio trusts them: it allocates what an
/// array's dimensions say, and returns arbitrary values where the data is shorter. Throws InputError.
void validateMat5File(const Source& source);

}  // namespace gpscope
