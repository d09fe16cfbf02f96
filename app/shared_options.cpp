#include "app/shared_options.hpp"

#include <fmt/format.h>

#include "app/values.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "covariance/parser.hpp"
#include "data/matching.hpp"
#include "import/reader.hpp"

namespace gpscope::app {
namespace {

using Text = const std::string&;

constexpr const char* kRunHeading = "Run options";

std::vector<Index> expandRowRanges(std::vector<Range> ranges, const Table& table) {
  std::ranges::sort(ranges);
  std::vector<Index> rows;
  for (const Range range : ranges) {
    requireRowToExclude(table, range.end - 1);
    for (Index row = std::max(range.begin, rows.empty() ? 0 : rows.back() + 1); row < range.end; ++row)
      rows.push_back(row);
  }
  return rows;
}

}  // namespace

void declareImportOptions(const Options& options, ImportOptions& chosen) {
  const Options group = options.under("Import options (default: found from the file)");
  for (const ImportSetting& setting : importSettings()) {
    const std::string placeholder =
        setting.takesOthers ? "VALUE" : fmt::format("{}", fmt::join(setting.choices, "|"));
    group.value({fmt::format("--{}", setting.name), placeholder, std::string(setting.help)},
                [&chosen, &setting](Text text) { setting.set(chosen, text); });
  }
  group.repeated({"--type", "COLUMN=TYPE", "number, date, time, or text for categories; may be repeated"},
                 [&chosen](Text text) {
                   const std::size_t equals = text.rfind('=');
                   if (equals == std::string::npos)
                     throw InputError(quote(text) + " is not of the form COLUMN=TYPE.");
                   chosen.types[text.substr(0, equals)] = parseColumnType(text.substr(equals + 1));
                 });
}

void DataArguments::declare(const Options& options) {
  const Options data = options.under("Data options");
  data.value({"--x", "A,B", "Input columns, by name or number (default: all but the target and text)"},
             edits_.setting(&DataOptions::inputs, readNames));
  data.value({"--y", "C", "The target column, or several as C,D (default: the last numeric one)"},
             [this](Text text) {
               edits_.set(&DataOptions::target, text);
               edits_.set(&DataOptions::moreTargets, {});
             });
  data.flag("--classify", "The target is a class label",
            [this] { edits_.set(&DataOptions::classify, true); });
  data.value({"--targets", "FILE", "Targets in a file of their own"}, targets_);
  data.value({"--lags", "R", "Use each input's last R values"},
             edits_.setting(&DataOptions::lags, [](Text text) { return readInteger(text, 1, kMostInputs); }));
  data.value({"--lag-order", "COLUMN|file",
              "The times that lags follow (default: the dates, or else the file's order)"},
             edits_.setting(&DataOptions::lagOrder, std::identity()));
  data.flag("--pad-zeros", "Fill the first rows' history with zeros",
            [this] { edits_.set(&DataOptions::padZeros, true); });
  data.repeated({"--missing", "[COLUMN=]CODE", "A value that means missing; may be repeated"},
                [this](Text code) { edits_.add([code](DataOptions& to) { to.missing.push_back(code); }); });
  data.value({"--noise-sd", "COLUMN", "Each row's known standard deviation"},
             edits_.setting(&DataOptions::noiseSd, std::identity()));
  data.flag("--log-target", "Model the target's logarithm",
            [this] { edits_.set(&DataOptions::logTarget, true); });
  data.flag("--keep-repeats", "Keep rows that are exact copies of others",
            [this] { edits_.set(&DataOptions::keepRepeats, true); });
  data.value(
      {"--exclude", "ROWS", "Rows to leave out, such as 3,10-12; none restores a project's"},
      [this](Text text) { excludedRanges_ = text == "none" ? std::vector<Range>() : readRowRanges(text); });
  data.value({"--holdout", "SHARE", "Score on this share of the rows, chosen at random"},
             [this](Text text) { holdOut_ = {readShare(text), false}; });
  data.value({"--holdout-last", "SHARE", "Score on this share from the end of a series"},
             [this](Text text) { holdOut_ = {readShare(text), true}; });
  data.exclusive("--holdout", "--holdout-last");
  declareImportOptions(options, import_);
}

Project DataArguments::open(const Source& file, std::uint64_t seed,
                            const ProgressObserver& onProgress) const {
  const Source source = file.rereadable();
  const bool isProject = holdsProject(source);
  if (isProject && !targets_.empty())
    throw InputError("--targets needs a data file; a project has its targets.");
  if (isProject && import_ != ImportOptions())
    throw InputError("Import options need a data file; a project has its table.");
  if (!targets_.empty() && readNames(edits_.appliedTo({}).target).size() > 1) {
    throw InputError(
        "--targets gives one target, but --y lists several. If that is one column's name, give its number.");
  }
  const DataFiles files{source, import_, targets_.empty() ? std::nullopt : std::optional(Source(targets_))};
  Project project =
      isProject ? editProject(loadProject(source)) : importData(files, edits_.appliedTo({}), onProgress);
  // A column's own name may have a comma in it.
  if (const std::vector names = readNames(project.data.target);
      names.size() > 1 && !project.table.findAlike(project.data.target)) {
    project.data.target = names.front();
    project.data.moreTargets.assign(names.begin() + 1, names.end());
  }
  if (holdOut_) project.data.holdOut = {holdOut_->share, holdOut_->fromEnd, seed};
  if (excludedRanges_) project.data.excludedRows = expandRowRanges(*excludedRanges_, project.table);
  return project;
}

Project DataArguments::editProject(Project project) const {
  if (!anyGiven()) return project;
  try {
    project.model = bindToInputNames(project.model, makeDataset(project.table, project.data));
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // The edits may repair saved options that are unusable, which have no fitted values to keep.
  }
  // That one column holds labels says nothing of another.
  const std::string target = edits_.appliedTo(project.data).target;
  if (project.table.findAlike(target) != project.table.findAlike(project.data.target))
    project.data.classify = false;
  project.data = edits_.appliedTo(project.data);
  return project;
}

void TestArguments::declare(const Options& options) {
  options.value({"--test", "FILE", "Score on these rows, which have the same columns"}, path);
  options.value({"--test-targets", "FILE", "Their targets, in a file of their own"}, targetsPath);
}

Observations TestArguments::rowsFor(const Project& project, Dataset& dataset) const {
  if (path.empty()) {
    if (!targetsPath.empty()) throw InputError("--test-targets needs --test.");
    return dataset.heldOut;
  }
  if (dataset.heldOut.count() > 0) throw InputError("Score on either --test or held-out rows, not both.");
  const auto read = [&](const std::string& file) {
    return readLike(project.table, Source(file), {.missingWords = project.data.missing});
  };
  Table table = read(path);
  if (!targetsPath.empty()) {
    const Table targets = read(targetsPath);
    const bool isNamed = targets.findAlike(dataset.targetName).has_value();
    joinTarget(table, targets,
               {.target = isNamed ? dataset.targetName : "", .classify = dataset.hasClasses()});
  } else if (project.table.hasJoinedTarget && table.columnCount() < project.table.columnCount() &&
             !table.findAlike(dataset.targetName)) {
    throw InputError(table.source + " has no targets. Give their file with --test-targets.");
  }
  std::vector<std::string> notes = table.notes;
  Observations rows = MatchedTable(table, project.table, dataset, project.data).observations(notes);
  for (const std::string& note : notes) dataset.notes.push_back(table.source + ": " + note);
  return rows;
}

void ModelArguments::declare(const Options& options, Adam adam) {
  const Options model = options.under("Model options");
  model.value({"--kernel", "EXPR", "Such as 'rbf(length=2) * periodic + linear' (default: matern52)"},
              edits_.setting(&Model::kernel, parseKernel));
  model.value({"--noise", "V", "The noise variance to start from, or fixed(V) (default: learned)"},
              edits_.setting(&Model::noise, parseNoise));
  model.value({"--mean", "average|zero", "The prior mean (default: average)"},
              edits_.setting(&Model::mean, parsePriorMean));
  model.value({"--optimizer", "lbfgs|adam|none", "Default: lbfgs, from several starts"}, [this](Text text) {
    optimiser_.method = parseOptimiser(text);
    namesOptimiser_ = true;
  });
  model.value({"--seed", "N", "For every random choice (default: 1)"},
              [this](Text text) { optimiser_.seed = readSeed(text); });
  if (adam == Adam::untuned) return;
  model.value({"--steps", "N", "Adam's steps (default: 100)"}, [this](Text text) {
    optimiser_.steps = readInteger(text, 0);
    tunesAdam_ = true;
  });
  model.value({"--rate", "R", "Adam's learning rate (default: 0.1)"}, [this](Text text) {
    optimiser_.rate = readPositive(text);
    tunesAdam_ = true;
  });
}

const OptimiserOptions& ModelArguments::optimiser() const {
  if (tunesAdam_ && optimiser_.method != Optimiser::adam) {
    throw InputError("--steps and --rate are for --optimizer adam.");
  }
  return optimiser_;
}

void declareResources(const Options& options, RunOptions& run) {
  const Options group = options.under(kRunHeading);
  group.value({"--solver", "NAME", "auto, dense, state-space, low-rank or sparse-tiles; all are exact"},
              [&run](Text text) { run.solver = parseSolver(text); });
  group.value(
      {"--arithmetic", "auto|fp64|int8", "For large products on the GPU; each is as accurate as FP64"},
      [&run](Text text) {
        run.cpu.arithmetic = run.gpu.arithmetic = static_cast<Arithmetic>(readChoice(text, kArithmeticNames));
      });
  group.value({"--threads", "N", "CPU threads (default: every core)"},
              [&run](Text text) { run.cpu.lanes = static_cast<int>(readInteger(text, 1)); });
  group.value({"--streams", "N", "CUDA streams"},
              [&run](Text text) { run.gpu.lanes = static_cast<int>(readInteger(text, 1)); });
  group.value({"--memory-limit", "SIZE", "For matrices in host memory, such as 8GB"},
              [&run](Text text) { run.cpu.memoryLimit = parseBytes(text); });
  group.value({"--gpu-memory-limit", "SIZE", "For each GPU; larger matrices are streamed from the host"},
              [&run](Text text) { run.gpu.memoryLimit = parseBytes(text); });
}

void declareRunOptions(const Options& options, RunOptions& run) {
  const Options group = options.under(kRunHeading);
  group.value({"--device", "auto|cpu|gpu|hybrid", "gpu:1 names a card, and gpu:0,1 two (default: auto)"},
              [&run](Text text) { run.device = parseDevice(text); });
  group.value({"--tiles", "T", "Tiles along a side (default: chosen)"},
              [&run](Text text) { run.tiles.count = readInteger(text, 1); });
  group.value({"--tile-size", "B", "Rows in a tile"},
              [&run](Text text) { run.tiles.size = readInteger(text, 1); });
  group.exclusive("--tiles", "--tile-size");
  declareResources(options, run);
}

}  // namespace gpscope::app
