#pragma once

#include "import/mat_file.hpp"
#include "import/source.hpp"

namespace gpscope {

/// The functions of `gpscope-readers.so`. It is loaded on first use, because loading libgsf, matio and their
/// dependencies would slow down every start. Each function throws InputError.
struct ReaderModule {
  /// Returns the BIFF record stream in the compound file of an .xls workbook.
  std::string (*readWorkbookStream)(const Source& source);
  std::unique_ptr<MatFile> (*openMatFile)(const Source& source);
};

/// Throws InputError, naming `source`, if the module cannot be loaded.
const ReaderModule& loadReaderModule(const std::string& source);

}  // namespace gpscope
