#include <unistd.h>

#include <csignal>

#include "app/program.hpp"
#include "core/output_file.hpp"
#include "support/catch.hpp"

namespace gpscope::test {
namespace {

/// A folder with a saved model, which another fit is about to replace.
struct SavedModel {
  SavedModel() {
    REQUIRE(Program(folder, {"generate", "sine", "--n", "200", "--out", "data.csv"}).wait().status == 0);
    REQUIRE(fit("rbf").status == 0);
    saved = readFile(path);
    names = folder.names();
  }

  Exit fit(const std::string& kernel, const Arguments& launcher = {}) const {
    const Arguments arguments{"fit",  "data.csv", "--kernel", kernel,   "--optimizer",
                              "none", "--device", "cpu",      "--save", "model.gpscope"};
    return Program(folder, arguments, launcher).wait();
  }

  /// No file can grow past half of the model, and `signalOption` of env says what happens to one that tries.
  Exit fitWithHalfTheRoom(const std::string& signalOption) const {
    return fit("matern32",
               {"env", signalOption, "prlimit", "--core=0", "--fsize=" + std::to_string(saved.size() / 2)});
  }

  ScratchFolder folder;
  std::string path = folder.path("model.gpscope");
  std::string saved;
  std::vector<std::string> names;
};

/// While this lives, the folder can be read but not changed. Root, whom permissions do not bind, steps down.
class ReadOnlyFolder {
 public:
  explicit ReadOnlyFolder(std::string path) : path_(std::move(path)) {
    constexpr uid_t kNobody = 65534;
    std::filesystem::permissions(path_, std::filesystem::perms{0555});
    binds_ = user_ != 0 || seteuid(kNobody) == 0;
  }
  ReadOnlyFolder(const ReadOnlyFolder&) = delete;
  ReadOnlyFolder& operator=(const ReadOnlyFolder&) = delete;
  ~ReadOnlyFolder() {
    if (seteuid(user_) != 0) std::terminate();
    std::error_code ignored;
    std::filesystem::permissions(path_, std::filesystem::perms::owner_all, ignored);
  }

  bool binds() const { return binds_; }

 private:
  std::string path_;
  uid_t user_ = geteuid();
  bool binds_ = false;
};

}  // namespace

TEST_CASE_METHOD(SavedModel, "Running out of room in mid-save is reported, and leaves the old model whole") {
  const Exit exit = fitWithHalfTheRoom("--ignore-signal=XFSZ");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, mentions("Cannot write model.gpscope: File too large"));
  CHECK(readFile(path) == saved);
  CHECK(folder.names() == names);
}

TEST_CASE_METHOD(SavedModel, "A kill in mid-save leaves the old model whole, and the next save works") {
  CHECK(fitWithHalfTheRoom("--default-signal=XFSZ").status == -SIGXFSZ);
  CHECK(readFile(path) == saved);
  CHECK(fit("matern32").status == 0);
  CHECK_THAT(readFile(path), mentions("matern32"));
}

TEST_CASE_METHOD(SavedModel, "Saving into a read-only folder is refused, and leaves the old model whole") {
  {
    const ReadOnlyFolder readOnly(folder.path());
    if (!readOnly.binds()) return skipTest("root cannot become another user here.");
    CHECK_THROWS_WITH(writeFile(path, "new"), mentions("model.gpscope: Permission denied"));
  }
  CHECK(readFile(path) == saved);
  CHECK(folder.names() == names);
}

}  // namespace gpscope::test
