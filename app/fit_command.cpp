#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/fit_report.hpp"
#include "app/interrupts.hpp"
#include "app/job.hpp"
#include "app/residuals.hpp"
#include "app/shared_options.hpp"
#include "app/values.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "gp/classifier.hpp"
#include "gp/folds.hpp"

namespace gpscope::app {
namespace {

/// Shows the optimiser's steps, ends it when its time is up, and remembers the best model in case of Ctrl-C.
class StepWatcher {
 public:
  StepWatcher(Job& job, double mostSeconds) : job_(job), mostSeconds_(mostSeconds) {}

  Verdict operator()(const Step& step) {
    job_.setStatus(
        fmt::format("Step {} on {}, loss {:.6g}", ++steps_, countOf(step.rows.count(), "row"), step.loss));
    // Losses on different rows cannot be compared, and more rows say more.
    if (const std::pair rank(-step.rows.count(), step.loss); rank < bestRank_) {
      bestRank_ = rank;
      setInterruptMessage(
          fmt::format("The best model so far, to start from another time:\n  kernel  {}\n  noise   {}\n",
                      toString(step.model.kernel), toString(step.model.noise)));
    }
    return job_.monitor().seconds() < mostSeconds_ ? Verdict::proceed : Verdict::stop;
  }

 private:
  Job& job_;
  double mostSeconds_;
  Index steps_ = 0;
  std::pair<Index, double> bestRank_{0, 0};
};

class FitCommand : public Command {
 public:
  void declare(const Options& options) override {
    options.argument("DATA", "A table, or a project to fit again", path_);
    options.value({"--save", "MODEL.gpscope", "Save the project, with its data"}, savePath_);
    options.flag("--json", "Print one JSON object", json_);
    options.flag("--loo", "Score by leave-one-out", loo_);
    options.value({"--folds", "K", "Score by K-fold cross-validation, with the fitted values"},
                  [this](const std::string& text) { folds_ = readInteger(text, 2); });
    test_.declare(options);
    options.value({"--residuals", "FILE.csv", "Write each row's validated prediction"}, residualsPath_);
    options.flag("--relevance", "Rank the inputs", relevance_);
    options.flag("--gradient", "Give the log likelihood's gradient", gradient_);
    options.flag("--mean-only", "Leave out all uncertainty, which lets a given model be fitted faster",
                 meanOnly_);
    for (const char* other : {"--loo", "--folds", "--residuals", "--gradient"})
      options.exclusive("--mean-only", other);
    options.value({"--max-seconds", "S", "Stop optimising after this long, and keep the best"},
                  [this](const std::string& text) { mostSeconds_ = readPositive(text); });
    data_.declare(options);
    model_.declare(options);
    declareRunOptions(options, run_);
    declareTrace(options, tracePath_);
  }

  void run() override {
    // A project may be saved over itself; data may not.
    requireSeparate({holdsProject(path_) && path_ == savePath_ ? "" : path_, data_.targetsPath(), test_.path,
                     test_.targetsPath},
                    {savePath_, residualsPath_, tracePath_, getStandardOutputIf(json_)});
    Project project = data_.open(Source(path_), model_.optimiser().seed);
    Dataset dataset = makeDataset(project.table, project.data);
    const Observations testRows = test_.rowsFor(project, dataset);
    if (folds_ > 0) dealFolds(dataset.training.count(), folds_, 0);  // for its refusal

    Job job(tracePath_);
    OptionalOutput saved(savePath_);
    OptionalOutput residuals(residualsPath_);
    Regressor regressor(run_);
    FitReport report{dataset, optimise(regressor, dataset, model_.appliedTo(project.model), job),
                     model_.optimiser().method != Optimiser::none};
    diagnose(report, regressor, testRows, job.monitor());
    job.finish();

    project.model = report.fit.model;
    if (saved) saved.save(serialise(project));
    if (residuals) residuals.save(residualsAsCsv(report));
    json_ ? printJson(asJson(report)) : printReport(asText(report), {savePath_, residualsPath_, tracePath_});
  }

 private:
  Fit optimise(Regressor& regressor, const Dataset& dataset, const Model& model, Job& job) const {
    StepWatcher watcher(job, mostSeconds_);
    OptimiserOptions options = model_.optimiser();
    options.isMeanOnly = meanOnly_;
    return fit(regressor, dataset, model, options, job.monitor(), std::ref(watcher));
  }

  void diagnose(FitReport& report, Regressor& regressor, const Observations& testRows,
                Monitor& monitor) const {
    const Stopwatch stopwatch;
    const bool hasClasses = report.dataset.hasClasses();
    if (hasClasses) classify(report, regressor, testRows, monitor);
    if (!hasClasses && testRows.count() > 0) {
      const Posterior posterior =
          posteriorAt(regressor, testRows.inputs, meanOnly_ ? Spread::none : Spread::variance, monitor);
      for (Index target = 0; target < testRows.targetCount(); ++target)
        report.test.push_back(validate(posterior, regressor, testRows, target));
    }
    if (relevance_) {
      Random random(model_.optimiser().seed);
      report.relevance = inputRelevance(regressor, report.dataset.variables, random, monitor);
    }
    // After those, because the gradient overwrites the factor.
    if (const bool needsLoo = wantsLoo() && !hasClasses; needsLoo || gradient_) {
      const Solution solution = regressor.solve({gradient_ ? Inverse::gradient : Inverse::diagonal}, monitor);
      if (needsLoo) report.leaveOneOut = leaveOneOutByTarget(regressor, solution);
      if (gradient_) report.gradient = likelihoodGradient(regressor.model(), solution);
    }
    if (folds_ > 0 && !hasClasses) report.folds = foldsOf(regressor, monitor);
    report.fit.seconds += stopwatch.seconds();
  }

  void classify(FitReport& report, Regressor& regressor, const Observations& testRows,
                Monitor& monitor) const {
    const bool hasTestRows = testRows.count() > 0;
    std::optional<Link> link;
    if (wantsLoo() || folds_ > 0 || (hasTestRows && !meanOnly_)) {
      Calibration calibration = calibrate(regressor, monitor);
      link = calibration.link;
      if (wantsLoo()) report.classesLeftOut = std::move(calibration.leaveOneOut);
    }
    if (hasTestRows) report.testClasses = classifyRows(regressor, testRows, link, monitor);
    if (folds_ > 0)
      report.classesInFolds =
          classifyRows(report.dataset.training, foldsOf(regressor, monitor), link.value());
  }

  bool wantsLoo() const { return loo_ || !residualsPath_.empty(); }

  std::vector<Validation> foldsOf(Regressor& regressor, Monitor& monitor) const {
    return crossValidate(regressor, folds_, model_.optimiser().seed, monitor);
  }

  std::string path_;
  std::string savePath_;
  TestArguments test_;
  std::string residualsPath_;
  std::string tracePath_;
  bool json_ = false;
  bool loo_ = false;
  bool meanOnly_ = false;
  Index folds_ = 0;
  bool relevance_ = false;
  bool gradient_ = false;
  double mostSeconds_ = std::numeric_limits<double>::infinity();
  DataArguments data_;
  ModelArguments model_;
  RunOptions run_;
};

}  // namespace

NamedCommand fitCommand() { return {"fit", "Fit a model to a table", std::make_unique<FitCommand>()}; }

}  // namespace gpscope::app
