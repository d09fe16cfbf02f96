#include "core/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace gpscope::test {
namespace {

namespace fs = std::filesystem;

struct ExistingFile {
  struct stat getStatus() const {
    struct stat status{};
    REQUIRE(stat(path.c_str(), &status) == 0);
    return status;
  }

  ScratchFolder directory;
  std::string path = directory.write("model", "old");
};

}  // namespace

TEST_CASE_METHOD(ExistingFile, "A file is replaced whole or not at all") {
  OutputFile(path).write("half of the ne");
  CHECK(readFile(path) == "old");
  writeFile(path, "new");
  CHECK(readFile(path) == "new");
  CHECK(directory.names() == std::vector<std::string>{"model"});
}

TEST_CASE_METHOD(ExistingFile, "A replaced file keeps its mode, whatever the umask") {
  const mode_t mode = GENERATE(0600U, 0664U, 0777U);
  REQUIRE(chmod(path.c_str(), mode) == 0);
  writeFile(path, "new");
  CHECK((getStatus().st_mode & ALLPERMS) == mode);
}

TEST_CASE_METHOD(ExistingFile, "A replaced file keeps its owner and group") {
  if (chown(path.c_str(), 12345, 12346) != 0) return skipTest("only root can change a file's owner.");
  writeFile(path, "new");
  CHECK(getStatus().st_uid == 12345);
  CHECK(getStatus().st_gid == 12346);
}

TEST_CASE_METHOD(ExistingFile, "A replaced file keeps its extended attributes") {
  if (setxattr(path.c_str(), "user.tag", "red", 3, 0) != 0)
    return skipTest("the file system has no attributes.");
  writeFile(path, "new");
  std::string value(3, ' ');
  getxattr(path.c_str(), "user.tag", value.data(), value.size());
  CHECK(value == "red");
}

TEST_CASE_METHOD(ExistingFile, "Writing through a link changes the file that it refers to") {
  const std::string link = directory.path("link");
  const std::string kind = GENERATE("symbolic", "dangling", "hard");
  kind == "hard" ? fs::create_hard_link(path, link) : fs::create_symlink("model", link);
  if (kind == "dangling") fs::remove(path);
  writeFile(link, "n");
  CHECK(readFile(path) == "n");
  CHECK(directory.names() == std::vector<std::string>{"link", "model"});
}

TEST_CASE_METHOD(ExistingFile, "A path that names an open descriptor is written at its position") {
  const int descriptor = open(path.c_str(), O_WRONLY | O_APPEND);
  writeFile(GENERATE(as<std::string>(), "/dev/fd/", "/proc/self/fd/") + std::to_string(descriptor),
            " and new");
  close(descriptor);
  CHECK(readFile(path) == "old and new");
}

TEST_CASE_METHOD(ExistingFile, "An output is refused under every name of an input") {
  fs::create_symlink("model", directory.path("symbolic"));
  fs::create_hard_link(path, directory.path("hard"));
  const std::string output = directory.path(GENERATE("model", "./model", "symbolic", "hard"));
  CHECK_THROWS_WITH(requireSeparateFiles({&path, 1}, {&output, 1}), mentions("would be overwritten"));
}

}  // namespace gpscope::test
