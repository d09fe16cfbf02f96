#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>

#include "app/options.hpp"
#include "choice/method.hpp"
#include "core/output_file.hpp"
#include "data/table.hpp"

namespace gpscope::app {

using Json = nlohmann::ordered_json;

/// A file that the user may have asked for. It is opened before the work starts, so that a bad path costs no
/// time, and appears only once it is whole.
class OptionalOutput {
 public:
  /// With an empty path there is no file.
  explicit OptionalOutput(const std::string& path);

  explicit operator bool() const { return file_.has_value(); }
  OutputFile& file() { return file_.value(); }
  void save(std::string_view bytes);

 private:
  std::optional<OutputFile> file_;
};

/// Calls requireSeparateFiles().
void requireSeparate(std::initializer_list<std::string> inputs, std::initializer_list<std::string> outputs);
/// Returns kStandardStream or an empty path, for a command that prints data if `isUsed`.
std::string getStandardOutputIf(bool isUsed);

/// To standard output. Throws InputError if that fails.
void print(std::string_view text);
/// Prints to standard error instead if one of `outputPaths` is standard output.
void printReport(std::string_view text, std::initializer_list<std::string> outputPaths);
void printJson(const Json& json);

/// Where a command's table goes.
struct TableDestination {
  std::string path;
  bool json = false;

  void declare(const Options& options);
  bool usesStandardOutput() const { return path.empty() || json; }
};

/// Writes CSV to a file or to standard output, and notes to standard error. With --json, standard output gets
/// one object instead, which has the columns unless they went to a file.
class TableOutput {
 public:
  explicit TableOutput(const TableDestination& destination)
      : file_(destination.path), json_(destination.json) {}

  void write(std::span<const Column> columns, std::span<const std::string> notes = {},
             const Method* method = nullptr);

 private:
  OptionalOutput file_;
  bool json_;
};

}  // namespace gpscope::app
