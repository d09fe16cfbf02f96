#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/job.hpp"
#include "app/shared_options.hpp"
#include "app/values.hpp"
#include "core/errors.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "covariance/parser.hpp"
#include "data/generators.hpp"
#include "data/matching.hpp"
#include "gp/benchmark.hpp"
#include "gp/starts.hpp"
#include "import/reader.hpp"

namespace gpscope::app {
namespace {

using Text = const std::string&;

template <class Value>
std::vector<Value> orElse(std::vector<Value> given, std::initializer_list<Value> usual) {
  return given.empty() ? usual : std::move(given);
}

Json orNull(std::optional<double> value) { return value ? Json(*value) : Json(); }

/// Prints each measurement as a line of CSV when it is made, or all of them as JSON at the end.
class Results {
 public:
  explicit Results(bool asJson) : asJson_(asJson) {}

  void add(const Json& row) {
    rows_.push_back(row);
    if (asJson_) return;
    std::vector<std::string> names;
    std::vector<std::string> cells;
    for (const auto& [name, value] : row.items()) {
      names.push_back(name);
      cells.push_back(value.is_null() ? ""
                      : value.is_string()
                          ? value.get<std::string>()
                          : fmt::format("{:.{}g}", value.get<double>(),
                                        name == "value" || value.is_number_integer() ? 12 : 6));
    }
    if (rows_.size() == 1) print(fmt::format("{}\n", fmt::join(names, ",")));
    print(fmt::format("{}\n", fmt::join(cells, ",")));
  }

  void finish() const {
    if (asJson_) printJson({{"results", rows_}});
  }

 private:
  bool asJson_;
  Json rows_ = Json::array();
};

class BenchCommand : public Command {
 public:
  void declare(const Options& options) override {
    options.value({"--data", "TRAIN.csv", "Inputs, then the target (default: generated)"}, dataPath_);
    options.value({"--test", "TEST.csv", "Inputs only (default: the training inputs)"}, testPath_);
    options.list({"--n", "N", "Sizes of generated data (default: 512 2048)"},
                 [this](Text text) { sizes_.push_back(readInteger(text, 2)); });
    options.value({"--dims", "D", "Its inputs (default: 8)"},
                  [this](Text text) { inputs_ = readInteger(text, 1, kMostInputs); });
    options.value({"--points", "M", "Its test points (default: N)"},
                  [this](Text text) { points_ = readInteger(text, 1); });
    options.value({"--seed", "N", "Its seed (default: 1)"}, [this](Text text) { seed_ = readSeed(text); });
    for (const char* generated : {"--n", "--dims", "--points", "--seed"})
      options.exclusive("--data", generated);
    options.list(
        {"--workloads", "W", "Of fit, predict, cov, gradient and mean (default: all but mean)"},
        [this](Text text) { workloads_.push_back(static_cast<Workload>(readChoice(text, kWorkloadNames))); });
    options.value({"--kernel", "EXPR", "Default: rbf, with a length of 2 for each input"},
                  [this](Text text) { kernel_ = parseKernel(text); });
    options.value({"--budget", "S", "Seconds of timed runs for each line (default: 0.5)"},
                  [this](Text text) { budgetSeconds_ = readNonNegative(text); });
    options.flag("--json", "Print one JSON object", json_);
    const Options run = options.under("Run options");
    run.list({"--device", "DEVICE", "Of auto, cpu, gpu, hybrid and gpu:0,1 (default: cpu)"},
             [this](Text text) { addDevice(text); });
    run.list({"--tiles", "T", "Tiles along a side (default: chosen)"},
             [this](Text text) { tilings_.push_back({.count = readInteger(text, 1)}); });
    run.list({"--tile-size", "B", "Rows in a tile"},
             [this](Text text) { tilings_.push_back({.size = readInteger(text, 1)}); });
    declareResources(options, run_);
    declareTrace(options, tracePath_);
  }

  void run() override {
    if (dataPath_.empty() && !testPath_.empty()) throw InputError("--test needs --data.");
    requireSeparate({dataPath_, testPath_}, {tracePath_, getStandardOutputIf(true)});
    const std::vector<DeviceChoice> devices = orElse(devices_, {{DeviceChoice::Kind::cpu}});
    for (const DeviceChoice& device : devices) {
      for (const int card : device.needsGpu() ? device.gpus : std::vector<int>()) requireGpu(card);
    }
    Job job(tracePath_);
    Results results(json_);
    for (const Index size : dataPath_.empty() ? orElse<Index>(sizes_, {512, 2048}) : std::vector<Index>{0}) {
      const BenchmarkCase data = dataPath_.empty() ? generatedCase(size) : caseFromFiles();
      for (const DeviceChoice& device : devices) measureOn(device, data, results, job.monitor());
    }
    job.finish();
    results.finish();
  }

 private:
  /// The list has been split at every comma, also at those of gpu:0,1.
  void addDevice(Text text) {
    if (!parseInteger(text) || devices_.empty()) return devices_.push_back(parseDevice(lastDevice_ = text));
    devices_.back() = parseDevice(lastDevice_ += "," + text);
  }

  BenchmarkCase generatedCase(Index rows) const {
    Random random(seed_);
    Table table = sampleFunction("ridge", rows, inputs_, random);
    addNoise(table, 0.1, random);
    return caseOf(table, sampleFunction("ridge", points_.value_or(rows), inputs_, random));
  }

  BenchmarkCase caseFromFiles() const {
    const Table table = readTable(dataPath_);
    return caseOf(table, testPath_.empty() ? table : readTable(testPath_));
  }

  BenchmarkCase caseOf(const Table& table, const Table& test) const {
    const DataOptions options{.keepRepeats = true};
    const Dataset dataset = makeDataset(table, options);
    const Observations& rows = dataset.training;
    const Matrix points = MatchedTable(test, table, dataset, options).points();
    if (std::ssize(completeRows(points)) < points.rows())
      throw InputError(test.source + " has a missing input.");
    return {rows.inputs, rows.targets, points,
            kernel_ ? StartMaker(bindToInputs(Model{*kernel_}, dataset), rows).usual().kernel
                    : benchmarkKernel(points.columns())};
  }

  void measureOn(const DeviceChoice& device, const BenchmarkCase& data, Results& results,
                 Monitor& monitor) const {
    using enum Workload;
    RunOptions options = run_;
    options.device = device;
    Regressor regressor;
    for (const TileChoice& tiles : orElse(tilings_, {{}})) {
      options.tiles = tiles;
      regressor.configure(options);
      for (const Workload workload : orElse(workloads_, {fit, predict, cov, gradient})) {
        const Timing timing = measure(regressor, data, workload, {budgetSeconds_}, monitor,
                                      budgetSeconds_ > 0 ? Energy::measured : Energy::ignored);
        const Method method = regressor.method();
        const Tiling tiling = method.tiling.value_or(Tiling());
        const double seconds = median(timing.seconds);
        results.add({{"peer", "gpscope"},
                     {"device", method.variant.isHybrid ? "hybrid"
                                : method.variant.onGpu  ? "gpu"
                                                        : "cpu"},
                     {"workload", kWorkloadNames.at(static_cast<std::size_t>(workload))},
                     {"n", data.inputs.rows()},
                     {"seconds", seconds},
                     {"value", timing.value},
                     {"tiles", tiling.count()},
                     {"tile_size", method.tiling ? tiling.tileSize : 0},
                     {"lanes", method.lanes.count},
                     {"runs", timing.seconds.size()},
                     {"fastest_s", std::ranges::min(timing.seconds)},
                     {"slowest_s", std::ranges::max(timing.seconds)},
                     {"gflop_per_s", timing.flops / seconds / 1e9},
                     {"solver", nameOf(method.solver())},
                     {"cards", method.variant.onGpu ? method.device.gpus.size() : 0},
                     {"streamed", method.isStreamed ? 1 : 0},
                     {"joules", orNull(timing.joules)},
                     {"gflop_per_joule", orNull(timing.gigaflopsPerJoule())}});
      }
    }
  }

  std::string dataPath_;
  std::string testPath_;
  std::string tracePath_;
  std::vector<Index> sizes_;
  std::optional<Index> inputs_;
  std::optional<Index> points_;
  std::uint64_t seed_ = kDefaultSeed;
  std::vector<Workload> workloads_;
  std::optional<Kernel> kernel_;
  double budgetSeconds_ = 0.5;
  bool json_ = false;
  std::vector<DeviceChoice> devices_;
  std::string lastDevice_;
  std::vector<TileChoice> tilings_;
  RunOptions run_{.solver = SolverKind::dense};
};

}  // namespace

NamedCommand benchCommand() {
  return {"bench", "Time the dense solver, or another, and print CSV", std::make_unique<BenchCommand>()};
}

}  // namespace gpscope::app
