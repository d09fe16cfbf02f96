#include "import/module/module.hpp"

extern "C" const gpscope::ReaderModule gpscopeReaderModule{gpscope::readWorkbookStream, gpscope::openMatFile};
