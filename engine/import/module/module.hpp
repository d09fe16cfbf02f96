#pragma once

#include "import/reader_module.hpp"

// The implementations of the members of ReaderModule.

namespace gpscope {

std::string readWorkbookStream(const Source& source);
std::unique_ptr<MatFile> openMatFile(const Source& source);

}  // namespace gpscope
