#include "app/program.hpp"
#include "core/files.hpp"
#include "support/catch.hpp"

namespace gpscope::test {
namespace {

/// Runs the program where /sys/fs/cgroup, for it alone, is a folder that allows 5 MB.
struct SmallControlGroup {
  SmallControlGroup() {
    std::filesystem::create_directory(groups.path("memory"));
    groups.write("memory.max", "6000000\n");
    groups.write("memory.stat", "anon 1000000\nfile 5000000\n");
    groups.write("memory/memory.limit_in_bytes", "6000000\n");
    groups.write("memory/memory.stat", "total_cache 5000000\ntotal_rss 1000000\n");
  }

  Exit run(const Arguments& arguments) const {
    return Program(folder, arguments,
                   {"unshare", "-rm", "sh", "-c", R"(mount --bind "$0" /sys/fs/cgroup && exec "$@")",
                    groups.path()})
        .wait();
  }

  Exit fit(const std::string& rows) const {
    REQUIRE(Program(folder, {"generate", "sine", "--n", rows, "--out", "data.csv"}).wait().status == 0);
    return run({"fit", "data.csv", "--solver", "dense", "--device", "cpu", "--save", "old.gpscope"});
  }

  ScratchFolder groups;
  ScratchFolder folder;
};

std::string rowsThatFit(const std::string& message) {
  const std::size_t begin = message.rfind("for ") + 4;
  std::string rows = message.substr(begin, message.find(" rows", begin) - begin);
  std::erase(rows, ',');
  return rows;
}

TEST_CASE_METHOD(SmallControlGroup,
                 "A fit past the control group's limit is refused, and what it offers fits") {
  if (run({"--version"}).status != 0) return skipTest("this system has no mount namespaces.");
  const std::string old = folder.write("old.gpscope", "precious");
  const Exit refused = fit("1000");
  CHECK(refused.status == 1);
  CHECK_THAT(refused.err, mentions("Optimising or cross-validating 1,000 rows needs") &&
                              mentions("but 5 MB is available, which is enough for "));
  CHECK(readFile(old) == "precious");
  CHECK(fit(rowsThatFit(refused.err)).status == 0);
}

TEST_CASE_METHOD(SmallControlGroup, "The default thread count respects the control group's CPU quota") {
  if (run({"--version"}).status != 0) return skipTest("this system has no mount namespaces.");
  std::filesystem::create_directory(groups.path("cpu"));
  groups.write("cpu.max", "50000 100000\n");
  groups.write("cpu/cpu.cfs_quota_us", "50000\n");
  groups.write("cpu/cpu.cfs_period_us", "100000\n");
  CHECK_THAT(run({"devices"}).out, mentions("; 1 thread;"));
}

}  // namespace
}  // namespace gpscope::test
