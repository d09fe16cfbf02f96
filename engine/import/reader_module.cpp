#include "import/reader_module.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "core/errors.hpp"
#include "core/modules.hpp"

namespace gpscope {

// The module is never unloaded, and dlopen() returns the same handle each time.
const ReaderModule& loadReaderModule(const std::string& source) {
  constexpr std::string_view kFileName = "gpscope-readers.so";
  const std::filesystem::path path = findModule(kFileName);
  if (path.empty()) throw InputError(fmt::format("Cannot read {}: {} is not installed.", source, kFileName));
  void* library = dlopen(path.c_str(), RTLD_NOW);
  const void* module = library != nullptr ? dlsym(library, "gpscopeReaderModule") : nullptr;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps this message for each thread
  if (module == nullptr) throw InputError(fmt::format("Cannot read {}: {}.", source, dlerror()));
  return *static_cast<const ReaderModule*>(module);
}

}  // namespace gpscope
