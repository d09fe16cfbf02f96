#include "ui/state/command_line.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "core/text.hpp"
#include "ui/state/parameters.hpp"

namespace gpscope::ui {
namespace {

class Words {
 public:
  explicit Words(const std::string& path)
      : text_("gpscope fit " + shellWord(std::filesystem::absolute(path).string())) {}

  void flag(std::string_view name, bool isGiven) { text_ += isGiven ? fmt::format(" --{}", name) : ""; }
  /// The equals sign keeps a value that starts with a minus from passing for an option.
  void option(std::string_view name, const auto& value, bool isGiven = true) {
    if (isGiven) text_ += fmt::format(" --{}={}", name, shellWord(fmt::format("{}", value)));
  }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

void add(Words& words, const ImportOptions& options) {
  for (const ImportSetting& setting : importSettings())
    words.option(setting.name, setting.get(options), setting.get(options) != kAutomatic);
  for (const auto& [column, type] : options.types)
    words.option("type", fmt::format("{}={}", column, nameOf(type)));
}

std::string commaList(std::vector<std::string> names) {
  for (std::string& name : names)
    name = name.find_first_of(",\"") == std::string::npos ? name : inQuotes(name);
  return fmt::to_string(fmt::join(names, ","));
}

void add(Words& words, const DataOptions& data) {
  std::vector<std::string> targets = data.moreTargets;
  targets.insert(targets.begin(), data.target);
  std::vector<Index> excluded = data.excludedRows;
  for (Index& row : excluded) ++row;
  words.option("x", commaList(data.inputs), !data.inputs.empty());
  words.option("y", targets.size() > 1 ? commaList(targets) : data.target, !data.target.empty());
  words.flag("classify", data.classify);
  words.option("noise-sd", data.noiseSd, !data.noiseSd.empty());
  words.option("lags", data.lags, data.lags > 1);
  words.option("lag-order", data.lagOrder, !data.lagOrder.empty());
  words.flag("pad-zeros", data.padZeros);
  for (const std::string& code : data.missing) words.option("missing", code);
  words.flag("log-target", data.logTarget);
  words.flag("keep-repeats", data.keepRepeats);
  words.option("exclude", fmt::to_string(fmt::join(excluded, ",")), !excluded.empty());
  words.option(data.holdOut.fromEnd ? "holdout-last" : "holdout", data.holdOut.share, data.holdOut.share > 0);
  words.option("seed", data.holdOut.seed, data.holdOut.seed != kDefaultSeed);
}

void add(Words& words, const RunOptions& run) {
  words.option("device", toString(run.device), run.device != DeviceChoice());
  words.option("solver", nameOf(run.solver.value_or(SolverKind())), run.solver.has_value());
  words.option("arithmetic", nameOf(run.gpu.arithmetic), run.gpu.arithmetic != Arithmetic::automatic);
  words.option("tiles", run.tiles.count.value_or(0), run.tiles.count.has_value());
  words.option("tile-size", run.tiles.size.value_or(0), run.tiles.size.has_value());
  words.option("threads", run.cpu.lanes, run.cpu.lanes > 0);
  words.option("streams", run.gpu.lanes, run.gpu.lanes > 0);
}

}  // namespace

std::string shellWord(std::string_view text) {
  const auto isPlain = [](unsigned char c) {
    return (c < 0x80 && std::isalnum(c) != 0) || std::string_view("_-+.,/:%").contains(static_cast<char>(c));
  };
  if (!text.empty() && std::ranges::all_of(text, isPlain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

std::string fitCommand(const std::string& dataPath, const Document& document, const RunOptions& run) {
  const Model& model = document.model;
  Words words(dataPath);
  add(words, document.table->reading.chosen);
  add(words, document.data);
  words.option("kernel", toString(model.kernel));
  words.option("noise", toString(model.noise), model.noise.value.has_value());
  words.option("mean", nameOf(model.mean), model.mean != PriorMean::average);
  words.option("optimizer", "none", hasEveryValue(model));
  add(words, run);
  return words.text();
}

std::string fitCommand(const std::string& projectPath, const RunOptions& run) {
  Words words(projectPath);
  words.option("optimizer", "none");
  add(words, run);
  return words.text();
}

}  // namespace gpscope::ui
