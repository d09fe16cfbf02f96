#include "ui/state/job.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "ui/state/analyses.hpp"
#include "ui/state/landscape.hpp"

namespace gpscope::ui {
namespace {

constexpr double kReportSeconds = 0.05;
/// The optimiser gets this many times as long as a preview took, before the next one.
constexpr double kWorkPerPreview = 9;

template <class Value>
std::shared_ptr<const Value> share(Value value) {
  return std::make_shared<const Value>(std::move(value));
}

class Job {
 public:
  Job(const Order& order, const Channel& channel, Regressor& regressor, Monitor& monitor)
      : order_(order), channel_(channel), regressor_(regressor), monitor_(monitor), results_(order.known) {}

  void run() {
    if (!results_.data) publish(results_.data, prepare(order_.document));
    regressor_.configure(order_.run);
    if (!results_.fitted) publish(results_.fitted, fitModel());

    const Prepared& data = *results_.data;
    regressor_.condition(data.dataset.training, results_.fitted->fit.model);
    ViewSettings view = channel_.view();
    view.curve.axis = view.curve.axis.value_or(results_.fitted->leadingAxis);
    if (results_.lacksCurve(view)) {
      publish(results_.curve, traceCurve(regressor_, results_.data, view.curve, monitor_));
    }
    if (results_.lacksDiagnostics(view))
      publish(results_.diagnostics, diagnose(regressor_, results_.data, monitor_));
    if (results_.lacksNextPoints(view)) {
      publish(results_.nextPoints, suggest(regressor_, data, *view.goal, monitor_));
    }
    if (results_.lacksLandscape(view)) {
      const Fit& fitted = results_.fitted->fit;
      Landscape wanted{
          results_.data, view.landscape, fitted.model, fitted.path.empty() ? order_.path : fitted.path, {}};
      Monitor untraced(Tracing::off, &monitor_);
      publish(results_.landscape, survey(regressor_, std::move(wanted), order_.lastLandscape.get(),
                                         monitor_.tracing() ? untraced : monitor_));
    }
  }

 private:
  template <class Value>
  void publish(std::shared_ptr<const Value>& part, Value value) {
    part = share(std::move(value));
    channel_.publish(results_);
  }

  Fitted fitModel() {
    const Prepared& data = *results_.data;
    const Index rows = data.dataset.training.count();
    Fit result = optimise();
    channel_.focusTrace(lastStep_.low);
    const std::optional<Index> axis = channel_.view().curve.axis;
    Fitted fitted{std::move(result), rows, axis ? *axis : leadingAxis(regressor_, data, monitor_)};
    if (order_.optimiser.method != Optimiser::none && !progress_.losses.empty()) {
      fitted.leaveOneOut =
          data.dataset.hasClasses()
              ? calibrate(regressor_, monitor_).leaveOneOut.scores()
              : leaveOneOut(regressor_, regressor_.solve({Inverse::diagonal}, monitor_)).scores();
    }
    return fitted;
  }

  Fit optimise() {
    try {
      Fit result = fit(regressor_, results_.data->dataset, order_.document.model, order_.optimiser, monitor_,
                       [this](const Step& step) { return observe(step); });
      progress_.best = result.model;
      publishProgress();
      return result;
    } catch (const Cancelled&) {
      publishProgress();
      throw;
    }
  }

  Verdict observe(const Step& step) {
    lastStep_ = {lastStep_.high, monitor_.seconds()};
    progress_.losses.push_back(step.loss);
    // Losses on different rows cannot be compared, and more rows say more.
    if (step.rows.count() > bestRows_ || step.loss < bestLoss_) {
      progress_.best = step.model;
      bestRows_ = step.rows.count();
      bestLoss_ = step.loss;
      hasImproved_ = true;
    }
    if (lastStep_.high >= lastReport_ + kReportSeconds) report(step);
    return Verdict::proceed;
  }

  void report(const Step& step) {
    channel_.focusTrace(std::min(lastReport_, lastStep_.low));
    lastReport_ = lastStep_.high;
    publishProgress();
    if (hasImproved_ && lastReport_ >= nextPreview_) preview(step);
  }

  void publishProgress() {
    if (!progress_.losses.empty()) publish(results_.progress, progress_);
  }

  /// The curve of the best model so far, on the rows that the optimiser is using.
  void preview(const Step& step) {
    const Stopwatch stopwatch;
    CurveChoice choice = channel_.view().curve;
    choice.samples.reset();
    regressor_.condition(step.rows, progress_.best, step.extent);
    Curve curve = traceCurve(regressor_, results_.data, choice, monitor_);
    if (step.extent == Regressor::Extent::sample) {
      curve.notes.push_back("This curve is a preview from " + countOf(step.rows.count(), "row") + ".");
    }
    channel_.preview(share(std::move(curve)));
    hasImproved_ = false;
    lastStep_.high = monitor_.seconds();
    nextPreview_ = lastStep_.high + kWorkPerPreview * stopwatch.seconds();
  }

  const Order& order_;
  const Channel& channel_;
  Regressor& regressor_;
  Monitor& monitor_;
  Results results_;

  Progress progress_;
  Index bestRows_ = 0;
  double bestLoss_ = 0;
  bool hasImproved_ = false;  // since the last preview

  // By the monitor's clock.
  Limits lastStep_{0, 0};
  double lastReport_ = 0;
  double nextPreview_ = 0;
};

}  // namespace

void runJob(const Order& order, const Channel& channel, Regressor& regressor, Monitor& monitor) {
  Job(order, channel, regressor, monitor).run();
}

}  // namespace gpscope::ui
