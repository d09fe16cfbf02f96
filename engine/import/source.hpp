#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's name

namespace gpscope {

/// Told the share of a file that has been read, from any thread. It may throw, to end the reading.
using ProgressObserver = std::function<void(double share)>;

/// Where a table's bytes are. Copies share them.
class Source {
 public:
  /// The file is not touched yet.
  explicit Source(std::string path);
  Source(std::string name, std::string_view bytes);

  /// For messages.
  const std::string& name() const { return name_; }
  /// Bytes in memory have a path too, since some libraries take nothing else.
  const std::string& path() const { return path_; }
  bool isFile() const { return !memory_; }
  /// Itself, or for a pipe a copy that can be read more than once. Throws InputError.
  Source rereadable() const;

 private:
  class MemoryFile;

  std::string name_;
  std::string path_;
  std::shared_ptr<const MemoryFile> memory_;
};

/// A source's bytes from the start, unpacked if they are gzipped. Every failure throws InputError.
class ByteStream {
 public:
  explicit ByteStream(const Source& source);

  /// Appends up to `count` bytes. Returns false if the end came first.
  bool read(std::string& bytes, std::size_t count);
  /// The share of the file that has been read.
  double progress() const;

 private:
  void checkSize() const;

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  double packedBytes_ = 0;
  double unpackedBytes_ = 0;
};

/// Throws InputError if `bytes` are over the limit for a file's content.
void requireUnpackedSize(double bytes, const std::string& name);

}  // namespace gpscope
