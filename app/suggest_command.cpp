#include <array>

#include "app/commands.hpp"
#include "app/job.hpp"
#include "app/saved_model.hpp"
#include "app/shared_options.hpp"
#include "app/values.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/complete_rows.hpp"
#include "gp/prediction.hpp"
#include "gp/suggestions.hpp"

namespace gpscope::app {
namespace {

class SuggestCommand : public Command {
 public:
  void declare(const Options& options) override {
    constexpr Index kMostSuggestions = 1000;
    options.argument("MODEL", "A project, from fit --save or the window", modelPath_);
    options.value({"--goal", "uncertainty|maximum|minimum", "What to look for (default: uncertainty)"},
                  [this](const std::string& text) {
                    constexpr std::array<std::string_view, 3> kNames{"uncertainty", "maximum", "minimum"};
                    goal_ = static_cast<Goal>(readChoice(text, kNames));
                  });
    options.value({"--count", "N", "How many points (default: 5)"},
                  [this](const std::string& text) { count_ = readInteger(text, 1, kMostSuggestions); });
    options.value({"--candidates", "FILE", "Points to choose from (default: within the data's range)"},
                  candidatesPath_);
    options.value({"--seed", "N", "For the default candidates (default: 1)"},
                  [this](const std::string& text) { seed_ = readSeed(text); });
    destination_.declare(options);
    declareImportOptions(options, import_);
    declareRunOptions(options, run_);
  }

  void run() override {
    requireSeparate({modelPath_, candidatesPath_}, {destination_.path});
    SavedModel model(modelPath_, run_);
    if (model.dataset.hasClasses())
      throw InputError("Points are suggested for a numeric target, not for classes.");
    const auto [pool, departsFromConstants] = getCandidates(model);
    const bool logTarget = model.dataset.logTarget;

    Job job;
    TableOutput output(destination_);
    const Suggestions best = suggestPoints(model.regressor, pool, goal_, count_, job.monitor());
    Posterior posterior = posteriorAt(model.regressor, best.points, Spread::variance, job.monitor());
    job.finish();
    if (model.dataset.training.targetCount() > 1)
      posterior.notes.push_back("The suggestions are for " + quote(model.dataset.targetName) + ".");

    std::vector<Column> results =
        predictionColumns(inTargetUnits(posterior, model.regressor, logTarget), logTarget);
    results.push_back(
        model.flagExtrapolation(best.points, posterior, select(departsFromConstants, best.candidateIndices)));
    results.push_back({.name = goal_ == Goal::uncertainty ? "remaining_sd" : "expected_improvement",
                       .values = best.scores});
    output.write(sideBySide(inputColumns(model.dataset.variables, best.points), std::move(results)),
                 posterior.notes);
  }

 private:
  struct Candidates {
    Matrix points;
    std::vector<bool> departsFromConstants = std::vector<bool>(points.rows());
  };

  Candidates getCandidates(const SavedModel& model) const {
    Random random(seed_);
    if (candidatesPath_.empty()) return {candidatePoints(model.dataset, random)};
    const MatchedTable table = model.readPoints(candidatesPath_, import_);
    const CompleteRows rows(table.points());
    if (rows.points().rows() == 0) throw InputError("No row of " + candidatesPath_ + " has every input.");
    return {rows.points(), rows.gather(table.departsFromConstants())};
  }

  std::string modelPath_;
  std::string candidatesPath_;
  TableDestination destination_;
  Goal goal_ = Goal::uncertainty;
  Index count_ = 5;
  std::uint64_t seed_ = kDefaultSeed;
  ImportOptions import_;
  RunOptions run_;
};

}  // namespace

NamedCommand suggestCommand() {
  return {"suggest", "Suggest where to measure next", std::make_unique<SuggestCommand>()};
}

}  // namespace gpscope::app
