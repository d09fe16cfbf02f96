#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "import/reader.hpp"

// Tests run in the repository's root.

namespace gpscope::test {

/// A file of the data sets that may not be redistributed. Cases that use one are tagged [.published].
std::string publishedFile(const std::string& name);

inline Table parseTable(std::string_view text, const std::string& name = "in.csv",
                        const ImportOptions& options = {}) {
  return readTable(Source(name, text), {options});
}

/// A date in any form that a file may have it, with the day before the month.
std::optional<double> daysOf(std::string_view text);

/// A folder that is removed with all it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string path(const std::string& name = {}) const { return folder_ / name; }
  /// Returns the file's path.
  std::string write(const std::string& name, std::string_view content) const;
  /// Sorted.
  std::vector<std::string> names() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace gpscope::test
