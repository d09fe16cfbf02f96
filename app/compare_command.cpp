#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/job.hpp"
#include "app/shared_options.hpp"
#include "app/values.hpp"
#include "baselines/standings.hpp"
#include "core/text.hpp"
#include "data/csv_writer.hpp"

namespace gpscope::app {
namespace {

using Text = const std::string&;

Json entryAsJson(const ContestEntry& entry, bool hasClasses) {
  Json json{{"device", entry.device}, {"seconds", entry.seconds}};
  if (!entry.failure.empty()) {
    json.update({{"test", nullptr}, {"failure", entry.failure}});
    return json;
  }
  json.update(entry.contestant == Contestant::gp ? Json{{"solver", entry.solver}}
                                                 : Json{{"epoch_seconds", entry.secondsPerEpoch}});
  json["predict_seconds"] = entry.secondsPredicting;
  const auto [rmse, nll, coverage] = entry.scores;
  json["test"] = hasClasses ? Json{{"accuracy", entry.accuracy}, {"nll", nll}}
                            : Json{{"rmse", rmse}, {"nll", nll}, {"coverage95", coverage}};
  return json;
}

/// Each model has the figures of its fastest device, and then those of all.
Json modelsAsJson(std::span<const ContestEntry> entries, bool hasClasses) {
  Json models = Json::array();
  for (const Contestant contestant : {Contestant::gp, Contestant::linear, Contestant::mlp}) {
    std::vector<ContestEntry> own(entries.begin(), entries.end());
    std::erase_if(own, [&](const ContestEntry& entry) { return entry.contestant != contestant; });
    if (own.empty()) continue;
    Json model{{"name", nameOf(contestant, hasClasses)}};
    model.update(entryAsJson(
        std::ranges::min(own, {},
                         [](const ContestEntry& entry) { return std::fmin(entry.seconds, HUGE_VAL); }),
        hasClasses));
    for (const ContestEntry& entry : own) model["devices"].push_back(entryAsJson(entry, hasClasses));
    models.push_back(std::move(model));
  }
  return models;
}

std::string entriesAsText(std::span<const ContestEntry> entries, bool hasClasses) {
  const auto line = [](std::string_view name, std::span<const std::string> cells) {
    return fmt::format("{:9}{:9}{:>11}\n", name, cells.front(), fmt::join(cells.subspan(1), ""));
  };
  std::string text = line("Model", standingsHeadings(hasClasses));
  for (const ContestEntry& entry : entries) {
    text += line(nameOf(entry.contestant, hasClasses), entry.failure.empty()
                                                           ? standingsOf(entry, hasClasses)
                                                           : std::vector{entry.device, entry.failure});
  }
  return text;
}

class CompareCommand : public Command {
 public:
  void declare(const Options& options) override {
    options.argument("DATA", "A table or a project", path_);
    test_.declare(options);
    options.list(
        {"--models", "NAME", "Of gp, linear (or softmax) and mlp (default: all)"}, [this](Text text) {
          constexpr std::array<std::string_view, 3> kNames{"gp", "linear", "mlp"};
          const auto contestant =
              text == "softmax" ? Contestant::linear : static_cast<Contestant>(readChoice(text, kNames));
          if (!std::ranges::contains(contestants_, contestant)) contestants_.push_back(contestant);
        });
    options.value({"--out", "FILE.csv", "Also write a row for each model and device"}, outPath_);
    options.flag("--json", "Print one JSON object", json_);
    data_.declare(options);
    model_.declare(options, ModelArguments::Adam::untuned);
    declareBaselines(options.under("Baseline options (default: chosen from the data)"));
    declareRunOptions(options, options_.run);
    declareTrace(options, tracePath_);
  }

  void run() override {
    requireSeparate({path_, data_.targetsPath(), test_.path, test_.targetsPath},
                    {outPath_, tracePath_, getStandardOutputIf(json_)});
    options_.optimiser = model_.optimiser();
    options_.baselines.seed = options_.optimiser.seed;
    if (!contestants_.empty()) options_.contestants = contestants_;
    const Source source = Source(path_).rereadable();
    Project project = data_.open(source, options_.optimiser.seed);
    const bool isUnfair = holdsProject(source) && test_.path.empty() && project.data.holdOut.share == 0 &&
                          options_.optimiser.method == Optimiser::none;
    if (test_.path.empty()) project.data = withHoldOut(project.data, options_.optimiser.seed);
    options_.model = model_.appliedTo(project.model);
    Dataset dataset = makeDataset(project.table, project.data);
    const Observations test = test_.rowsFor(project, dataset);
    if (isUnfair)
      dataset.notes.emplace_back(
          "The project's values were fitted to the rows that are scored too, which flatters the Gaussian "
          "process.");

    Job job(tracePath_);
    OptionalOutput out(outPath_);
    const std::vector<ContestEntry> entries =
        runContest(dataset, test, options_, job.monitor(), [&](const ContestEntry& entry) {
          job.setStatus(fmt::format(
              "Training {} on {}{}", nameOf(entry.contestant, dataset.hasClasses()), entry.device,
              entry.curve.losses.empty() ? "" : fmt::format(", loss {:.4g}", entry.curve.losses.back())));
        });
    job.finish();
    if (std::ranges::none_of(entries, [](const ContestEntry& entry) { return entry.failure.empty(); }))
      throw ComputeError(entries.front().failure);
    if (out) out.save(toCsv(contestColumns(entries, dataset.hasClasses())));
    dataset.notes.append_range(contestNotes(dataset, entries));
    report(entries, dataset, test.count());
  }

 private:
  void declareBaselines(const Options& group) {
    BaselineOptions& chosen = options_.baselines;
    group.list({"--hidden", "UNITS", "Of each hidden layer of the network"}, [&chosen](Text text) {
      (chosen.hidden ? *chosen.hidden : chosen.hidden.emplace()).push_back(readInteger(text, 1));
    });
    group.value({"--batch", "N", "Rows in a step"},
                [&chosen](Text text) { chosen.batch = readInteger(text, 1); });
    group.value({"--epochs", "N", "Passes over the rows"},
                [&chosen](Text text) { chosen.epochs = readInteger(text, 1); });
    group.value({"--rate", "R", "A constant learning rate"},
                [&chosen](Text text) { chosen.rate = readPositive(text); });
  }

  void report(std::span<const ContestEntry> entries, const Dataset& dataset, Index testRows) const {
    if (json_) {
      return printJson({{"rows", dataset.training.count()},
                        {"test_rows", testRows},
                        {"models", modelsAsJson(entries, dataset.hasClasses())},
                        {"notes", dataset.notes}});
    }
    std::string text = fmt::format("Trained to predict {} on {}, and scored on {}.\n\n{}",
                                   quote(dataset.targetName), countOf(dataset.training.count(), "row"),
                                   countOf(testRows, "other"), entriesAsText(entries, dataset.hasClasses()));
    for (const std::string& note : dataset.notes) text += "Note: " + note + '\n';
    printReport(text, {outPath_, tracePath_});
  }

  std::string path_;
  std::string outPath_;
  std::string tracePath_;
  bool json_ = false;
  std::vector<Contestant> contestants_;
  DataArguments data_;
  TestArguments test_;
  ModelArguments model_;
  ContestOptions options_;
};

}  // namespace

NamedCommand compareCommand() {
  return {"compare", "Score the Gaussian process beside a linear model and a neural network",
          std::make_unique<CompareCommand>()};
}

}  // namespace gpscope::app
