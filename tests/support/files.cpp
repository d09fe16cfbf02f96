#include "support/files.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "import/written_dates.hpp"

namespace gpscope::test {

namespace fs = std::filesystem;

std::string publishedFile(const std::string& name) {
  const char* folder = secure_getenv("GPSCOPE_TEST_DATA");
  return fs::path(folder != nullptr ? folder : "../shared/data") / name;
}

std::optional<double> daysOf(std::string_view text) {
  const std::optional<WrittenDate> date = parseWrittenDate(text);
  return date ? date->days(DateOrder::dayFirst) : std::nullopt;
}

ScratchFolder::ScratchFolder() {
  std::string pattern = fs::temp_directory_path() / "gpscope-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category(), pattern);
  folder_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string ScratchFolder::write(const std::string& name, std::string_view content) const {
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::vector<std::string> ScratchFolder::names() const {
  std::vector<std::string> found;
  for (const auto& entry : fs::directory_iterator(folder_)) found.push_back(entry.path().filename());
  std::ranges::sort(found);
  return found;
}

}  // namespace gpscope::test
