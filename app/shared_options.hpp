#pragma once

#include <optional>

#include "app/options.hpp"
#include "documents/data_files.hpp"
#include "gp/optimiser.hpp"
#include "gp/regressor.hpp"

// The groups of options that several commands take.

namespace gpscope::app {

/// What the options that were given change, in the defaults or in a project's saved choices.
template <class Value>
class Edits {
 public:
  /// A reader that parses its text at once, and assigns the member when the edits are applied.
  template <class Member, class Parse>
  Reader setting(Member Value::* member, Parse parse) {
    return [=, this](const std::string& text) { set(member, Member(parse(text))); };
  }
  template <class Member>
  void set(Member Value::* member, const Member& to) {
    add([=](Value& value) { value.*member = to; });
  }
  void add(std::function<void(Value&)> edit) { edits_.push_back(std::move(edit)); }

  bool empty() const { return edits_.empty(); }
  Value appliedTo(Value value) const {
    for (const auto& edit : edits_) edit(value);
    return value;
  }

 private:
  std::vector<std::function<void(Value&)>> edits_;
};

/// How a file is read.
void declareImportOptions(const Options& options, ImportOptions& chosen);

class DataArguments {
 public:
  void declare(const Options& options);
  bool anyGiven() const {
    return !edits_.empty() || !targets_.empty() || holdOut_ || excludedRanges_ || import_ != ImportOptions();
  }
  const ImportOptions& importOptions() const { return import_; }
  /// The file that --targets names, if any.
  const std::string& targetsPath() const { return targets_; }
  /// A data file or a project, with these options applied. The seed is for a random hold-out.
  Project open(const Source& file, std::uint64_t seed, const ProgressObserver& onProgress = {}) const;

 private:
  Project editProject(Project project) const;

  Edits<DataOptions> edits_;
  ImportOptions import_;
  std::string targets_;
  std::optional<HoldOut> holdOut_;
  std::optional<std::vector<Range>> excludedRanges_;
};

/// The rows to score on.
struct TestArguments {
  void declare(const Options& options);
  /// Those of the file, or else the dataset's held-out ones. Adds to the dataset's notes.
  Observations rowsFor(const Project& project, Dataset& dataset) const;

  std::string path;
  std::string targetsPath;
};

class ModelArguments {
 public:
  /// A command that has a `--rate` of its own leaves Adam's settings out.
  enum class Adam { tuned, untuned };
  void declare(const Options& options, Adam adam = Adam::tuned);
  Model appliedTo(Model model) const { return edits_.appliedTo(std::move(model)); }
  /// Throws InputError for settings that the chosen optimiser would ignore.
  const OptimiserOptions& optimiser() const;
  bool namesOptimiser() const { return namesOptimiser_; }

 private:
  Edits<Model> edits_;
  OptimiserOptions optimiser_;
  bool namesOptimiser_ = false;
  bool tunesAdam_ = false;
};

/// Threads, streams, memory limits, the solver and its arithmetic.
void declareResources(const Options& options, RunOptions& run);
/// Those, and the device and the tiles.
void declareRunOptions(const Options& options, RunOptions& run);

}  // namespace gpscope::app
