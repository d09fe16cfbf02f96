#include "import/source.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include <filesystem>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace gpscope {

namespace fs = std::filesystem;

class Source::MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) : descriptor_(memfd_create("gpscope", MFD_CLOEXEC)) {
    if (!writeAll(descriptor_, bytes)) {
      close(descriptor_);
      throw std::bad_alloc();
    }
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  std::string path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

 private:
  int descriptor_;
};

Source::Source(std::string path)
    : name_(path == kStandardStream ? "standard input" : fs::path(path).filename()), path_(std::move(path)) {}

Source::Source(std::string name, std::string_view bytes)
    : name_(std::move(name)), memory_(std::make_shared<MemoryFile>(bytes)) {
  path_ = memory_->path();
}

// Where there is no file at all, readFile() gives the reason.
Source Source::rereadable() const {
  std::error_code ignored;
  return path_ != kStandardStream && fs::is_regular_file(path_, ignored) ? *this
                                                                         : Source(name_, readFile(path_));
}

ByteStream::ByteStream(const Source& source)
    : name_(source.name()), file_(gzopen(source.path().c_str(), "rbe"), gzclose) {
  if (!file_) throw InputError(fmt::format("Cannot read {}: {}.", source.path(), systemReason()));
  std::error_code ignored;
  packedBytes_ = static_cast<double>(fs::file_size(source.path(), ignored));
  if (packedBytes_ > kLargestFileBytes) {
    throw InputError(fmt::format("{} is over the limit of {}.", name_, formatBytes(kLargestFileBytes)));
  }
}

bool ByteStream::read(std::string& bytes, std::size_t count) {
  const std::size_t before = bytes.size();
  bytes.resize(before + count);
  const std::size_t got = gzfread(&bytes[before], 1, count, file_.get());
  bytes.resize(before + got);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw InputError(fmt::format("Cannot read {}: {}.", name_, systemReason()));
  if (status != Z_OK) throw InputError(name_ + " is a gzip file that is damaged or cut short.");
  unpackedBytes_ += static_cast<double>(got);
  checkSize();
  return got == count;
}

double ByteStream::progress() const {
  return std::min(1.0, static_cast<double>(gzoffset(file_.get()) + 1) / (packedBytes_ + 1));
}

// A gzip file does not say how large it unpacks, so one that is plainly heading past the limit stops early.
void ByteStream::checkSize() const {
  constexpr double kFairSample = 20e6;
  if (unpackedBytes_ > kFairSample)
    requireUnpackedSize(std::max(unpackedBytes_, unpackedBytes_ / progress() / 1.5), name_);
}

void requireUnpackedSize(double bytes, const std::string& name) {
  if (bytes <= kLargestFileBytes) return;
  throw InputError(
      fmt::format("{} unpacks to more than the limit of {}.", name, formatBytes(kLargestFileBytes)));
}

}  // namespace gpscope
