#include "core/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <mutex>
#include <random>
#include <ranges>
#include <set>
#include <utility>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gpscope {
namespace {

namespace fs = std::filesystem;

struct TemporaryFiles {
  std::mutex mutex;
  std::set<std::string> paths;
};

/// Never destroyed, since a signal may arrive while the process exits.
TemporaryFiles& getTemporaryFiles() {
  static auto* const files = new TemporaryFiles;
  return *files;
}

/// Returns N if `path` is /proc/self/fd/N, under any name of that directory.
std::optional<Index> findDescriptor(const fs::path& path) {
  std::error_code ignored;
  const bool isDescriptor = fs::equivalent(path.parent_path(), "/proc/self/fd", ignored);
  return isDescriptor ? parseInteger(path.filename().string()) : std::nullopt;
}

/// Follows symbolic links, dangling ones too, and stops at an open descriptor.
fs::path followLinks(fs::path path) {
  constexpr int kMaxLinkDepth = 40;
  std::error_code ignored;
  for (int depth = 0; depth < kMaxLinkDepth && fs::is_symlink(path, ignored) && !findDescriptor(path);
       ++depth)
    path = path.parent_path() / fs::read_symlink(path, ignored);
  return path;
}

/// Copies the attributes, access control lists among them, that this process may set.
void copyExtendedAttributes(const std::string& source, int descriptor) {
  constexpr std::size_t kMaxAttributeBytes = 1 << 16;
  std::string names(kMaxAttributeBytes, '\0');
  names.resize(std::max<ssize_t>(listxattr(source.c_str(), names.data(), names.size()), 0));
  std::string value(kMaxAttributeBytes, '\0');
  for (const auto name : std::views::split(names, '\0')) {
    const ssize_t size = getxattr(source.c_str(), name.data(), value.data(), value.size());
    if (size >= 0) fsetxattr(descriptor, name.data(), value.data(), size, 0);
  }
}

/// Gives `descriptor` the metadata of `destination`. Returns false if a rename would still change the file's
/// identity: it has other hard links, or an owner that this process cannot assign.
bool prepareRename(int descriptor, const std::string& destination) {
  struct stat status{};
  if (stat(destination.c_str(), &status) != 0) return true;
  if (status.st_nlink > 1 || fchown(descriptor, status.st_uid, status.st_gid) != 0) return false;
  copyExtendedAttributes(destination, descriptor);
  return fchmod(descriptor, status.st_mode & ALLPERMS) == 0;
}

bool isSameFile(const std::string& a, const std::string& b) {
  std::error_code ignored;
  if (a.empty() || b.empty() || a == kStandardStream || b == kStandardStream || fs::is_other(a, ignored))
    return false;
  const auto resolve = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(followLinks(path)), ignored);
  };
  return fs::equivalent(a, b, ignored) || resolve(a) == resolve(b);
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)), destination_(followLinks(path_)) {
  const std::optional<Index> descriptor =
      path_ == kStandardStream ? STDOUT_FILENO : findDescriptor(destination_);
  struct stat status{};
  if (descriptor) {
    descriptor_ = fcntl(static_cast<int>(*descriptor), F_DUPFD_CLOEXEC, 0);
  } else if (stat(path_.c_str(), &status) != 0) {
    if (errno == ENOENT) openTemporaryFile(false);
  } else if (!S_ISREG(status.st_mode)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) == 0) {
    openTemporaryFile(true);
  }
  if (descriptor_ < 0) throwWriteError();
}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (temporaryPath_.empty()) return;
  const std::scoped_lock lock(getTemporaryFiles().mutex);
  unlink(temporaryPath_.c_str());
  getTemporaryFiles().paths.erase(temporaryPath_);
}

// A replacement stays private until it has the mode of the file that it replaces.
void OutputFile::openTemporaryFile(bool destinationExists) {
  constexpr std::size_t kMaxStemBytes = 240;
  fs::path path = destination_;
  temporaryPath_ = path.replace_filename(fmt::format(
      "{}.{:08x}.part", path.filename().string().substr(0, kMaxStemBytes), std::random_device()()));
  const std::scoped_lock lock(getTemporaryFiles().mutex);
  descriptor_ = open(temporaryPath_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                     destinationExists ? S_IRUSR | S_IWUSR : DEFFILEMODE);
  if (descriptor_ >= 0) getTemporaryFiles().paths.insert(temporaryPath_);
}

void OutputFile::write(std::string_view bytes) {
  if (!writeAll(descriptor_, bytes)) throwWriteError();
}

void OutputFile::commit() {
  if (temporaryPath_.empty()) return;
  const bool canRename = prepareRename(descriptor_, destination_);
  if (fsync(descriptor_) != 0) throwWriteError();
  const std::scoped_lock lock(getTemporaryFiles().mutex);
  if (!canRename) {
    overwriteDestination();
  } else if (std::rename(temporaryPath_.c_str(), destination_.c_str()) != 0) {
    throwWriteError();
  }
  getTemporaryFiles().paths.erase(std::exchange(temporaryPath_, {}));
}

// This is not atomic, so after a failure the complete temporary file is kept.
void OutputFile::overwriteDestination() {
  constexpr std::size_t kMaxCopyBytes = 1 << 30;
  const std::string temporaryPath = std::exchange(temporaryPath_, {});
  getTemporaryFiles().paths.erase(temporaryPath);
  const int destination = open(destination_.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC);
  off_t offset = 0;
  ssize_t copiedBytes = 0;
  do {
    copiedBytes = sendfile(destination, descriptor_, &offset, kMaxCopyBytes);
  } while (copiedBytes > 0);
  const bool isWritten = copiedBytes == 0 && fsync(destination) == 0;
  const std::string reason = systemReason();
  close(destination);
  if (!isWritten) {
    throw InputError(
        fmt::format("Cannot write {}: {}. The new content is in {}.", path_, reason, temporaryPath));
  }
  unlink(temporaryPath.c_str());
}

void OutputFile::discardAll() {
  getTemporaryFiles().mutex.lock();
  for (const std::string& path : getTemporaryFiles().paths) unlink(path.c_str());
}

void OutputFile::throwWriteError() const {
  throw InputError(
      fmt::format("Cannot write {}: {}.", path_ == kStandardStream ? "the output" : path_, systemReason()));
}

bool isStandardOutput(const std::string& path) {
  return path == kStandardStream || findDescriptor(followLinks(path)) == STDOUT_FILENO;
}

void writeFile(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void requireSeparateFiles(std::span<const std::string> inputPaths, std::span<const std::string> outputPaths) {
  if (std::ranges::count(inputPaths, kStandardStream) > 1)
    throw InputError("Only one input can be -, which is standard input.");
  if (std::ranges::count_if(outputPaths, isStandardOutput) > 1)
    throw InputError("Two outputs would go to standard output. Name a file for one of them.");
  std::vector<std::string> usedPaths(inputPaths.begin(), inputPaths.end());
  std::ranges::replace(usedPaths, std::string(kStandardStream), "/proc/self/fd/0");
  for (const std::string& output : outputPaths) {
    if (std::ranges::any_of(usedPaths, [&](const std::string& used) { return isSameFile(output, used); })) {
      throw InputError(
          fmt::format("{} is named twice, and would be overwritten. Choose another name.", output));
    }
    usedPaths.push_back(output);
  }
}

std::string getExtension(const std::string& path) {
  const std::string extension = fs::path(path).extension();
  return extension.empty() ? extension : lowercase(extension.substr(1));
}

void requireExtensionOfFormat(const std::string& path, std::string_view format) {
  constexpr auto kKnownExtensions = std::to_array<std::string_view>(
      {"bmp", "csv", "eps", "gif", "gpscope", "gz",  "html", "jpeg", "jpg", "json", "mat",
       "npy", "ods", "pdf", "png", "svg",     "tif", "tiff", "webp", "xls", "xlsx"});
  const std::string extension = getExtension(path);
  if (extension == format || !std::ranges::contains(kKnownExtensions, extension)) return;
  throw InputError(fmt::format("{} ends in .{}, but this output is a .{} file. Choose another name.", path,
                               extension, format));
}

}  // namespace gpscope
