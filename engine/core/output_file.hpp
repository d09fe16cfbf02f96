#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/files.hpp"

namespace gpscope {

/// The only way in which GPScope writes a file. Every failure throws InputError.
///
/// A regular file is written to a temporary file beside it, and stays unchanged until commit(). It keeps its
/// mode, owner, extended attributes and links. kStandardStream and paths such as /dev/stdout write to the
/// open descriptor at its current position. Pipes and devices are written directly.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

  /// Deletes the temporary files of all instances, and blocks all further commits. Call it before _exit().
  static void discardAll();

 private:
  void openTemporaryFile(bool destinationExists);
  void overwriteDestination();
  [[noreturn]] void throwWriteError() const;

  std::string path_;
  std::string destination_;    // path_ with its symbolic links resolved
  std::string temporaryPath_;  // empty when writing directly, and once committed
  int descriptor_ = -1;
};

/// Whether `path` is kStandardStream, /dev/stdout or another name of descriptor 1.
bool isStandardOutput(const std::string& path);

void writeFile(const std::string& path, std::string_view bytes);

/// Throws InputError if an output would replace an input or another output, or if kStandardStream occurs
/// twice in either list. Empty paths are ignored.
void requireSeparateFiles(std::span<const std::string> inputPaths, std::span<const std::string> outputPaths);

/// Returns the extension of `path` in lower case, without its dot.
std::string getExtension(const std::string& path);

/// Throws InputError if `path` has the extension of a known format other than `format`, such as "csv".
void requireExtensionOfFormat(const std::string& path, std::string_view format);

}  // namespace gpscope
