#pragma once

#include <sys/types.h>

#include <nlohmann/json_fwd.hpp>

#include "data/table.hpp"
#include "support/files.hpp"

namespace gpscope::test {

using Arguments = std::vector<std::string>;

/// How a run of the program ended.
struct Exit {
  int status = 0;  ///< minus the signal, if one killed it
  std::string out;
  std::string err;

  /// Both require success.
  nlohmann::json json() const;
  Table table() const;
};

/// The gpscope that GPSCOPE_TEST_PROGRAM names, or else the one beside this test program, running in a
/// folder, without a display.
class Program {
 public:
  /// `launcher` is a command that starts the program, such as prlimit with its options.
  Program(const ScratchFolder& folder, const Arguments& arguments, const Arguments& launcher = {});

  void interrupt() const;
  Exit wait() const;

 private:
  ScratchFolder streams_;
  pid_t process_ = 0;
};

std::vector<double> valuesOf(const Table& table, std::string_view column);

}  // namespace gpscope::test
