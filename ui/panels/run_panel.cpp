#include "ui/panels/run_panel.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSpinBox>

#include "ui/figures/figures.hpp"
#include "ui/figures/timeline_figures.hpp"
#include "ui/plot/interactive_chart.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

using Kind = DeviceChoice::Kind;

constexpr int kMostLanes = 127;

bool takesTiles(const RunOptions& run) { return !run.solver || isTiled(*run.solver); }

void showCount(QSpinBox* box, Index count) {
  const QSignalBlocker blocker(box);
  box->setValue(static_cast<int>(count));
}

}  // namespace

RunPanel::RunPanel(Session& session, Lab& lab)
    : session_(session),
      lab_(lab),
      solver_(comboBox(
          "Solver", "All are exact. One that does not suit the model hands over to the dense solver.", 10)),
      device_(comboBox("Device", "Where to compute. It changes no result beyond rounding.", 6)),
      tiles_(countBox("Tiles", "Tiles along a side of the covariance matrix", kMostTiles)),
      threads_(countBox("Threads", "Threads, on the CPU", kMostLanes)),
      streams_(countBox("Streams", "Streams, on a GPU", kMostLanes)),
      arithmetic_(comboBox("Arithmetic", "For large products on a GPU. Each is as accurate as FP64.", 4)),
      gpuSettings_(new QWidget),
      reason_(plainLabel("Choice")),
      whyNoGpu_(plainLabel("Why no GPU")),
      plots_(new QWidget),
      timeline_(new InteractiveChart),
      loss_(named(new InteractiveChart, "Loss")) {
  whyNoGpu_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  gpuSettings_->setLayout(inRow({new QLabel("Streams"), streams_, new QLabel("Products"), arithmetic_}));
  gpuSettings_->layout()->setContentsMargins({});
  solver_->addItems(QStringList{"auto"} +
                    toQt(std::vector<std::string>(kSolverNames.begin(), kSolverNames.end())));
  arithmetic_->addItems(toQt(std::vector<std::string>(kArithmeticNames.begin(), kArithmeticNames.end())));
  reason_->setWordWrap(false);
  reason_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QHBoxLayout* settings = inRow({new QLabel("Solver"), solver_, new QLabel("Device"), device_,
                                 new QLabel("Tiles"), tiles_, new QLabel("Threads"), threads_, gpuSettings_});
  settings->addWidget(whyNoGpu_, 1);
  auto* plots = new QHBoxLayout(plots_);
  plots->setContentsMargins({});
  plots->addWidget(timeline_, 5);
  plots->addWidget(loss_, 2);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(4, 0, 8, 0);
  column->addLayout(settings);
  column->addWidget(reason_);
  column->addWidget(plots_, 1);
  timeline_->setMinimumHeight(6 * fontMetrics().height());
  timeline_->setGestures({.describe = [this](double x, double y) {
    const Track track = Track::of(session_.trace());
    return describeTask(track, taskUnder(timeline_->figure(), track, x, y));
  }});
  loss_->hide();
  connectSettings();
  showDevices();
  lab.watch([this] { showDevices(); });
  session.watch([this] { refresh(); });
}

void RunPanel::connectSettings() {
  connect(solver_, &QComboBox::activated, this, [this] {
    edit([&](RunOptions& run) {
      run.solver = parseSolver(solver_->currentText().toStdString());
      if (!takesTiles(run)) run.tiles = {};
    });
  });
  connect(arithmetic_, &QComboBox::activated, this, [this](int index) {
    edit([&](RunOptions& run) { run.cpu.arithmetic = run.gpu.arithmetic = static_cast<Arithmetic>(index); });
  });
  connect(device_, &QComboBox::activated, this,
          [this](int index) { edit([&](RunOptions& run) { run.device = devices_[index]; }); });
  connect(tiles_, &QSpinBox::valueChanged, this, [this](int count) {
    edit([&](RunOptions& run) { run.tiles = count > 0 ? TileChoice{count} : TileChoice{}; });
  });
  connect(threads_, &QSpinBox::valueChanged, this,
          [this](int count) { edit([&](RunOptions& run) { run.cpu.lanes = count; }); });
  connect(streams_, &QSpinBox::valueChanged, this,
          [this](int count) { edit([&](RunOptions& run) { run.gpu.lanes = count; }); });
}

void RunPanel::poll() {
  session_.collectTrace();
  if (plots_->isVisibleTo(this) && changes(shownTrace_, session_.trace().revision())) showTimeline();
}

void RunPanel::setPlotsShown(bool areShown) {
  plots_->setVisible(areShown);
  reason_->setVisible(areShown);
  setMaximumHeight(areShown ? QWIDGETSIZE_MAX : device_->sizeHint().height() + 2);
  poll();
}

std::vector<Figure> RunPanel::figures() const {
  std::vector<Figure> figures;
  for (const InteractiveChart* chart : {timeline_, loss_}) {
    if (chart->isVisible()) figures.push_back(chart->figure());
  }
  return figures;
}

void RunPanel::resizeEvent(QResizeEvent* /*event*/) { showTimeline(); }

void RunPanel::showTimeline() {
  const Track track = Track::of(session_.trace());
  timeline_->setFigure(orHint(timelineFigure({&track, 1}, {}, std::max(1, width() * 2 / 3)),
                              "The tasks of a fit appear here as they run."));
}

void RunPanel::showDevices() {
  devices_ = {{Kind::automatic}, {Kind::cpu}};
  QStringList names{"auto", "cpu"};
  std::vector<int> cards;
  for (const DeviceInfo& device : lab_.devices()) {
    if (!device.id.isGpu()) continue;
    devices_.push_back({Kind::gpu, {cards.emplace_back(device.id.gpu)}});
    names.push_back(toQt(device.id.name() + ", " + device.name));
  }
  gpuSettings_->setHidden(cards.empty());
  const auto offer = [&](const DeviceChoice& device) {
    if (!std::ranges::contains(devices_, device))
      names.push_back(toQt(toString(devices_.emplace_back(device))));
  };
  if (!cards.empty()) {
    offer({Kind::gpu, cards});
    offer({Kind::hybrid});
  }
  // One that the command line named is listed even if it is absent.
  const DeviceChoice chosen = session_.run().device;
  offer(chosen);
  device_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  showChoices(device_, names, static_cast<int>(std::ranges::find(devices_, chosen) - devices_.begin()));
  whyNoGpu_->setText(toQt(lab_.whyNoGpu()));
}

void RunPanel::edit(const std::function<void(RunOptions&)>& change) {
  RunOptions run = session_.run();
  change(run);
  session_.setRun(run);
}

void RunPanel::refresh() {
  if (changes(shownRun_, session_.run())) {
    solver_->setCurrentText(shownRun_->solver ? toQt(nameOf(*shownRun_->solver)) : "auto");
    arithmetic_->setCurrentText(toQt(nameOf(shownRun_->gpu.arithmetic)));
    tiles_->setEnabled(takesTiles(*shownRun_));
    showCount(tiles_, shownRun_->tiles.count.value_or(0));
    showCount(threads_, shownRun_->cpu.lanes);
    showCount(streams_, shownRun_->gpu.lanes);
  }
  if (changes(shownProgress_, session_.results().progress) && shownProgress_) {
    loss_->setFigure(lossFigure(*shownProgress_));
  }
  const std::shared_ptr<const Fitted>& fitted = session_.results().fitted;
  reason_->setText(fitted ? toQt(fitted->fit.method.reason) : "");
  reason_->setToolTip(fitted ? plainToolTip(fitted->fit.method.reason) : "");
  loss_->setVisible(shownProgress_ != nullptr);
  poll();
}

}  // namespace gpscope::ui
