#include "ui/pages/timeline_page.hpp"

#include <fmt/core.h>

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QTableWidget>
#include <QTimer>

#include "core/text.hpp"
#include "ui/figures/lab_figures.hpp"
#include "ui/figures/timeline_figures.hpp"
#include "ui/plot/interactive_chart.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

/// Together they make a replay take twelve seconds.
constexpr int kReplaySteps = 400;
constexpr int kReplayMilliseconds = 30;

QStringList rowOf(TaskKind kind, const KindProfile& profile, double allSeconds) {
  const bool movesData = profile.flops == 0;
  const double rate = (movesData ? profile.bytes : profile.flops) / profile.seconds / 1e9;
  return toQt(std::vector<std::string>{
      std::string(nameOf(kind)), std::to_string(profile.calls), formatDuration(profile.seconds),
      fmt::format("{:.1f}%", 100 * profile.seconds / allSeconds),
      profile.seconds > 0 ? fmt::format("{:.1f} {}", rate, movesData ? "GB/s" : "GFLOP/s") : "",
      formatBytes(profile.bytes)});
}

}  // namespace

TimelinePage::TimelinePage(Session& session, Lab& lab)
    : session_(session),
      lab_(lab),
      follow_(checkBox("Follow live", "Show each new fit as it runs. Clear it to hold what is shown.")),
      showsPath_(checkBox("Critical path", "The longest chain of tasks that wait for each other")),
      replay_(button("Replay", "Run through the fit in slow motion")),
      position_(
          named(new QSlider(Qt::Horizontal), "Replay position", "The moment that the tiles are shown at")),
      reset_(named(button("Reset view", "Show the whole fit"), "Reset timeline")),
      player_(new QTimer(this)),
      timeline_(new InteractiveChart),
      tiles_(new InteractiveChart),
      profile_(readOnlyTable("Profile")),
      summary_(plainLabel("Trace summary")) {
  follow_->setChecked(true);
  position_->setRange(0, kReplaySteps);
  position_->setValue(kReplaySteps);
  profile_->setToolTip("Times are summed over the lanes, so a rate is that of one lane.");
  layOut();
  connectControls();
  session.watch([this] { refreshIfShown(); });
}

Sheet TimelinePage::sheet() const { return {{timeline_->figure(), tiles_->figure()}}; }

void TimelinePage::layOut() {
  QHBoxLayout* controls = inRow({follow_, showsPath_, replay_, position_, reset_});
  controls->setStretchFactor(position_, 1);
  QHBoxLayout* lower = inRow({tiles_, profile_});
  lower->setStretch(0, 2);
  lower->setStretch(1, 3);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(6, 6, 6, 6);
  column->addLayout(controls);
  column->addWidget(timeline_, 1);
  column->addWidget(summary_);
  column->addLayout(lower, 1);
}

void TimelinePage::connectControls() {
  const auto taskAt = [this](double x, double y) {
    return taskUnder(timeline_->figure(), Track::of(shown_), x, y);
  };
  const auto select = [this, taskAt](double x, double y) {
    selected_ = taskAt(x, y);
    if (session_.isBusy()) follow_->setChecked(false);
    showTimeline();
  };
  timeline_->setGestures(
      {.zoom = [this](std::optional<Limits> range, std::optional<Limits>) { zoom(range); },
       .click = select,
       .describe = [this, taskAt](double x,
                                  double y) { return describeTask(Track::of(shown_), taskAt(x, y)); }});
  tiles_->setGestures({.describe = [](double, double) { return ""; }});
  connect(follow_, &QCheckBox::toggled, this, &TimelinePage::refresh);
  connect(showsPath_, &QCheckBox::toggled, this, &TimelinePage::showTimeline);
  connect(reset_, &QPushButton::clicked, this, [this] { zoom({}); });
  connect(replay_, &QPushButton::clicked, this, [this] { setReplaying(!player_->isActive()); });
  player_->callOnTimeout(this, [this] { position_->setValue(position_->value() + 1); });
  connect(position_, &QSlider::valueChanged, this, [this] {
    if (!moment()) setReplaying(false);
    showTimeline();
    showTiles();
  });
}

void TimelinePage::zoom(std::optional<Limits> range) {
  range_ = range;
  if (range && session_.isBusy()) follow_->setChecked(false);
  showTimeline();
}

void TimelinePage::setReplaying(bool isOn) {
  if (isOn && !moment()) position_->setValue(0);
  isOn ? player_->start(kReplayMilliseconds) : player_->stop();
  replay_->setText(isOn ? "Pause" : "Replay");
}

// A replay covers what is in view, so zooming in slows it further.
std::optional<double> TimelinePage::moment() const {
  if (position_->value() == kReplaySteps) return std::nullopt;
  return range_.value_or(Limits{0, shown_.span().width()})
      .at(static_cast<double>(position_->value()) / kReplaySteps);
}

void TimelinePage::refresh() {
  if (const TraceLog& live = session_.trace(); follow_->isChecked() && live.revision() != shown_.revision()) {
    if (!live.showsJobOf(shown_)) range_.reset();
    shown_ = live;
    selected_.reset();
    criticalPath_ = criticalPath(shown_.events());
    showTimeline();
    showTiles();
  }
  showProfile();
}

void TimelinePage::resizeEvent(QResizeEvent* /*event*/) { showTimeline(); }

void TimelinePage::showTimeline() {
  const Track track = Track::of(shown_);
  Figure figure =
      timelineFigure({&track, 1}, range_, std::max(1, width() * 3 / 4), LaneLabels::withIdleShare);
  figure.name = "Tasks";
  if (!figure.layers.empty()) {
    if (showsPath_->isChecked()) addCriticalPath(figure, track, criticalPath_);
    if (selected_) addDependencies(figure, track, *selected_);
    if (const auto now = moment())
      figure.layers.emplace_back(Layer{Mark::segments, Ink::emphasis, ""}).add({*now, *now}, kEverywhere);
  }
  timeline_->setFigure(std::move(figure));
  reset_->setEnabled(range_.has_value());
}

void TimelinePage::showTiles() {
  tiles_->setFigure(orHint(
      tileFigure(tilesAt(shown_.events(), moment() ? shown_.span().low + *moment() : shown_.span().high)),
      "This run has no tiles. A Gaussian process has them if a number of tiles is chosen."));
}

void TimelinePage::showProfile() {
  const Events events = shown_.events();
  const auto profile = profileOf(events);
  KindProfile all;
  for (const KindProfile& kind : profile)
    all = {all.calls + kind.calls, all.seconds + kind.seconds, all.flops + kind.flops};
  QList<QStringList> rows;
  for (int kind = 0; kind < kTaskKindCount; ++kind) {
    if (profile[kind].calls > 0)
      rows.push_back(rowOf(static_cast<TaskKind>(kind), profile[kind], all.seconds));
  }
  fillTable(profile_, {"Task", "Calls", "Time", "Share", "Rate", "Bytes"}, rows);
  if (events.empty()) return summary_->clear();
  double critical = 0;
  for (const Index task : criticalPath_) critical += events[task].end - events[task].start;
  const double seconds = shown_.span().width();
  summary_->setText(
      toQt(fmt::format("{} in {} on {}: {}. The critical path takes {}. Click a task for its dependencies.",
                       countOf(all.calls, "task"), formatDuration(seconds), shown_.lanes().device,
                       describeRate(all.flops, seconds, ceilingOf(lab_.probes(), events[0].device)),
                       formatDuration(critical))));
}

}  // namespace gpscope::ui
