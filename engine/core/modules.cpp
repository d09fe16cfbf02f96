#include "core/modules.hpp"

#include <dlfcn.h>

namespace gpscope {

namespace fs = std::filesystem;

fs::path findModule(std::string_view fileName) {
  static const char engineSymbol = 0;
  Dl_info engine{};
  dladdr(&engineSymbol, &engine);
  std::error_code ignored;
  for (const fs::path& binary : {fs::read_symlink("/proc/self/exe", ignored), fs::path(engine.dli_fname)}) {
    fs::path candidate = binary.parent_path() / fileName;
    if (fs::exists(candidate, ignored)) return candidate;
  }
  return {};
}

}  // namespace gpscope
