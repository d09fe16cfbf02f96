#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/job.hpp"
#include "app/saved_model.hpp"
#include "app/shared_options.hpp"
#include "app/values.hpp"
#include "core/text.hpp"
#include "data/complete_rows.hpp"
#include "data/npy.hpp"
#include "gp/classifier.hpp"
#include "gp/prediction.hpp"
#include "gp/sampling.hpp"

namespace gpscope::app {
namespace {

void appendComponents(std::vector<Column>& columns, Regressor& regressor, const Matrix& points,
                      Monitor& monitor) {
  const Kernel kernel = regressor.model().kernel;
  for (Index i = 0; i < std::ssize(components(kernel)); ++i) {
    columns.append_range(
        createComponentColumns(componentName(kernel, components(kernel)[i]),
                               posteriorAt(regressor, points, Spread::variance, monitor, i)));
  }
}

class PredictCommand : public Command {
 public:
  void declare(const Options& options) override {
    constexpr Index kMostSamples = 10'000;
    options.argument("MODEL", "A project, from fit --save or the window", modelPath_);
    options.argument("POINTS", "A table with the model's inputs", pointsPath_);
    destination_.declare(options);
    options.value({"--cov", "FILE.npy", "Write the function's covariance, without noise"}, covariancePath_);
    options.flag("--mean-only", "Leave out the uncertainty, which is most of the work", meanOnly_);
    options.exclusive("--cov", "--mean-only");
    options.flag("--components", "Add the mean and deviation of each part of the kernel's sum", components_);
    options.value(
        {"--samples", "N", "Add draws of the function from the posterior"},
        [this](const std::string& text) { posteriorSamples_ = readInteger(text, 0, kMostSamples); });
    options.value({"--prior-samples", "N", "Add draws from the prior"},
                  [this](const std::string& text) { priorSamples_ = readInteger(text, 0, kMostSamples); });
    options.value({"--seed", "N", "For the draws (default: 1)"},
                  [this](const std::string& text) { seed_ = readSeed(text); });
    declareImportOptions(options, import_);
    declareRunOptions(options, run_);
    declareTrace(options, tracePath_);
  }

  void run() override {
    requireSeparate({modelPath_, pointsPath_}, {destination_.path, covariancePath_, tracePath_,
                                                getStandardOutputIf(destination_.usesStandardOutput())});
    SavedModel model(modelPath_, run_);
    const MatchedTable table = model.readPoints(pointsPath_, import_);
    const CompleteRows rows(table.points());
    const bool logTarget = model.dataset.logTarget;
    if (model.dataset.training.targetCount() > 1 &&
        (components_ || !covariancePath_.empty() || posteriorSamples_ + priorSamples_ > 0))
      throw InputError("--cov, --components and samples are for one numeric target.");

    Job job(tracePath_);
    TableOutput output(destination_);
    OptionalOutput covariance(covariancePath_);
    std::optional<Link> link;
    if (model.dataset.hasClasses() && !meanOnly_) link = calibrate(model.regressor, job.monitor()).link;
    Posterior posterior =
        posteriorAt(model.regressor, rows.points(),
                    model.dataset.hasClasses() ? Spread::none : spread(logTarget), job.monitor());
    if (rows.points().rows() == 0) model.regressor.prepare({});
    const Method method = model.regressor.method();
    if (!method.handover.empty()) posterior.notes.push_back(method.handover);
    std::vector<Column> results = model.dataset.hasClasses()
                                      ? classColumns(posterior.means, link, model.dataset)
                                      : summaryColumns(posterior, model, rows.gather(table.noiseSd()));
    if (!model.dataset.hasClasses() && !meanOnly_)
      results.push_back(
          model.flagExtrapolation(rows.points(), posterior, rows.gather(table.departsFromConstants())));
    for (Index target = 1; target <= std::ssize(model.dataset.columns.moreTargets); ++target)
      appendTarget(results, posterior, model, target);
    if (components_) appendComponents(results, model.regressor, rows.points(), job.monitor());
    appendSamples(results, model, rows.points(), Belief::posterior, job.monitor());
    appendSamples(results, model, rows.points(), Belief::prior, job.monitor());
    job.finish();

    if (covariance) {
      if (logTarget) exponentiateCovariance(posterior);
      writeNpy(covariance.file(), rows.scatter(std::move(posterior.covariance)));
      covariance.file().commit();
    }
    for (Column& column : results) column.values = rows.scatter(column.values);
    posterior.notes.insert(posterior.notes.begin(), table.notes().begin(), table.notes().end());
    if (rows.skipped() > 0) {
      posterior.notes.push_back(
          fmt::format("Left empty: {} with a missing input or history.", countOf(rows.skipped(), "row")));
    }
    output.write(sideBySide(table.inputColumns(), std::move(results)), posterior.notes, &method);
  }

 private:
  Spread spread(bool logTarget) const {
    if (!covariancePath_.empty()) return Spread::covariance;
    // The mean of a log-normal value depends on the variance of its logarithm.
    return meanOnly_ && !logTarget ? Spread::none : Spread::variance;
  }

  std::vector<Column> summaryColumns(const Posterior& posterior, const SavedModel& model,
                                     std::span<const double> noiseSd) const {
    const bool logTarget = model.dataset.logTarget;
    if (spread(logTarget) == Spread::none) return {{.name = "mean", .values = posterior.mean}};
    std::vector<Column> columns =
        predictionColumns(inTargetUnits(posterior, model.regressor, logTarget, noiseSd), logTarget);
    if (meanOnly_) columns.resize(1);
    return columns;
  }

  void appendTarget(std::vector<Column>& columns, const Posterior& first, const SavedModel& model,
                    Index target) const {
    const Posterior posterior = ofTarget(first, model.regressor, target);
    std::vector<Column> own{{.name = "mean", .values = posterior.mean}};
    if (!meanOnly_)
      own = predictionColumns(inTargetUnits(posterior, model.regressor, false, {}, target), false);
    for (Column& column : own) {
      column.name = model.dataset.headingOf(column.name, target);
      columns.push_back(std::move(column));
    }
  }

  void appendSamples(std::vector<Column>& columns, SavedModel& model, const Matrix& points, Belief belief,
                     Monitor& monitor) const {
    const bool isPrior = belief == Belief::prior;
    const Index count = isPrior ? priorSamples_ : posteriorSamples_;
    if (count == 0) return;
    const Matrix samples = inTargetUnits(drawSamples(model.regressor, points, belief, count, seed_, monitor),
                                         model.dataset.logTarget);
    for (Index i = 0; i < count; ++i) {
      columns.push_back({.name = fmt::format("{}sample{}", isPrior ? "prior_" : "", i + 1),
                         .values = {samples.column(i).begin(), samples.column(i).end()}});
    }
  }

  std::string modelPath_;
  std::string pointsPath_;
  std::string covariancePath_;
  std::string tracePath_;
  TableDestination destination_;
  bool meanOnly_ = false;
  bool components_ = false;
  Index posteriorSamples_ = 0;
  Index priorSamples_ = 0;
  std::uint64_t seed_ = kDefaultSeed;
  ImportOptions import_;
  RunOptions run_;
};

}  // namespace

NamedCommand predictCommand() {
  return {"predict", "Predict at new points from a saved model", std::make_unique<PredictCommand>()};
}

}  // namespace gpscope::app
