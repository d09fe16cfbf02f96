#include "core/files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gpscope {
namespace {

struct FileCloser {
  void operator()(std::FILE* file) const { (void)std::fclose(file); }
};

}  // namespace

std::string systemReason() { return std::generic_category().message(errno); }

bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

std::string readFile(const std::string& path) {
  const auto unreadable = [&] {
    return InputError(fmt::format("Cannot read {}: {}.", path, systemReason()));
  };
  const auto checkSize = [&](std::size_t bytes) {
    if (bytes <= kLargestFileBytes) return;
    throw InputError(fmt::format("{} is over the limit of {}.", path, formatBytes(kLargestFileBytes)));
  };
  const std::unique_ptr<std::FILE, FileCloser> file(
      path == kStandardStream ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rbe"));
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) throw unreadable();
  checkSize(status.st_size);

  std::string bytes;
  bytes.reserve(status.st_size);
  std::array<char, 1 << 16> chunk{};
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    bytes.append(chunk.data(), count);
    checkSize(bytes.size());  // a pipe has no size in advance
  }
  if (std::ferror(file.get()) != 0) throw unreadable();
  return bytes;
}

}  // namespace gpscope
