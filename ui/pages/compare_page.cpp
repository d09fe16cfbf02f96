#include "ui/pages/compare_page.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>
#include <QTabWidget>

#include "data/csv_writer.hpp"
#include "ui/figures/lab_figures.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/plot/interactive_chart.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

QVBoxLayout* newTab() {
  auto* column = new QVBoxLayout(new QWidget);
  column->setContentsMargins(0, 6, 0, 0);
  return column;
}

}  // namespace

ComparePage::ComparePage(Session& session, Lab& lab, Files& files)
    : lab_(lab),
      files_(files),
      tabs_(named(new QTabWidget, "Experiments")),
      failure_(errorLabel("Compare failure")),
      compare_(button("Run on both",
                      "Fit, predict and take the gradient of the current model, on the CPU and on the GPU")),
      summary_(plainLabel("Comparison")),
      timelines_(new InteractiveChart),
      phases_(new InteractiveChart),
      varied_(comboBox("Varied", "What to vary. Streams apply to a GPU, and threads to the CPU.", 7)),
      workload_(comboBox(
          "Workload",
          "What to time: a fit; that and n predictions; their covariance too; the gradient; or n means alone",
          7)),
      rows_(spinBox("Sweep rows", "The rows to time, or the most of them. They are drawn from the data.", 64,
                    1'000'000)),
      sweep_(named(button("Sweep", "Time the current model on each device"), "Start sweep")),
      load_(button("Load…", "Show the sweeps of a CSV beside these, such as those of another machine")),
      export_(named(button("Export…", "Save every sweep as CSV"), "Export sweeps")),
      curves_(new InteractiveChart) {
  tabs_->setDocumentMode(true);
  tabs_->addTab(makeRunTab(), "One run");
  tabs_->addTab(makeSweepTab(), "Sweeps");
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(6, 6, 6, 6);
  column->addWidget(failure_);
  column->addWidget(tabs_, 1);
  connectFileButtons();
  session.watch([this] { refreshIfShown(); });
  lab.watch([this] { refreshIfShown(); });
}

Sheet ComparePage::sheet() const {
  if (tabs_->currentIndex() == 1) return {{curves_->figure()}};
  return {{timelines_->figure(), phases_->figure()},
          1,
          lab_.subject() + describeRuns(lab_.runs(), lab_.probes())};
}

QWidget* ComparePage::makeRunTab() {
  QVBoxLayout* column = newTab();
  QHBoxLayout* top = inRow({compare_, summary_});
  top->setStretch(1, 1);
  column->addLayout(top);
  column->addWidget(timelines_, 2);
  column->addWidget(phases_, 1);
  const auto zoom = [this](std::optional<Limits> range, std::optional<Limits>) {
    timelines_->setFigure(runsFigure(lab_.runs(), range_ = range));
  };
  timelines_->setGestures({.zoom = zoom});
  connect(compare_, &QPushButton::clicked, this, [this] {
    range_.reset();
    lab_.compare();
  });
  return column->parentWidget();
}

QWidget* ComparePage::makeSweepTab() {
  constexpr int kUsualRows = 4096;
  for (const std::string_view name : kVariedNames) varied_->addItem(toQt(name));
  for (const std::string_view name : kWorkloadNames) workload_->addItem(toQt(name));
  rows_->setValue(kUsualRows);
  QVBoxLayout* column = newTab();
  column->addLayout(inRow({new QLabel("Vary"), varied_, new QLabel("Time"), workload_, new QLabel("Rows"),
                           rows_, sweep_, nullptr, load_, export_}));
  column->addWidget(curves_, 1);
  for (const QComboBox* box : {varied_, workload_})
    connect(box, &QComboBox::currentIndexChanged, this, &ComparePage::showResults);
  connect(sweep_, &QPushButton::clicked, this, [this] { lab_.sweep(plan()); });
  return column->parentWidget();
}

void ComparePage::connectFileButtons() {
  connect(export_, &QPushButton::clicked, this, [this] {
    askForFileToWrite(this, {"CSV files", "csv", "-sweeps"}, files_.path(), [this](const std::string& path) {
      files_.exportFile(path, "csv", [sweeps = lab_.sweeps()] { return toCsv(sweepColumns(sweeps)); });
    });
  });
  const auto read = [this](const Table& table) -> Callback {
    return [this, sweeps = sweepsIn(table)] {
      lab_.addSweeps(sweeps);
      varied_->setCurrentIndex(static_cast<int>(sweeps.front().varied));
      workload_->setCurrentIndex(static_cast<int>(sweeps.front().workload));
    };
  };
  connect(load_, &QPushButton::clicked, this, [this, read] {
    askForFileToRead(this, "Load sweeps", files_.path(),
                     [this, read](const std::string& path) { files_.readAside(path, read); });
  });
}

SweepPlan ComparePage::plan() const {
  return {static_cast<Varied>(varied_->currentIndex()), static_cast<Workload>(workload_->currentIndex()),
          rows_->value()};
}

void ComparePage::refresh() {
  for (QPushButton* start : {compare_, sweep_}) start->setEnabled(lab_.isReady() && lab_.hasModel());
  export_->setEnabled(!lab_.sweeps().empty());
  showError(failure_, lab_.failure());
  if (changes(shownRevision_, lab_.revision())) showResults();
}

void ComparePage::showResults() {
  const bool hasGpu = lab_.whyNoGpu().empty();
  compare_->setText(hasGpu ? "Run on both" : "Run on the CPU");
  summary_->setText(toQt(lab_.subject() + describeRuns(lab_.runs(), lab_.probes()) + lab_.whyNoGpu()));
  timelines_->setFigure(
      orHint(runsFigure(lab_.runs(), range_), "Each device's tasks appear here, on one time axis."));
  phases_->setFigure(phaseFigure(lab_.runs()));
  const bool needsGpu = plan().varied == Varied::streams && !hasGpu;
  curves_->setFigure(
      orHint(sweepFigure(lab_.sweeps(), plan().varied, plan().workload),
             needsGpu ? lab_.whyNoGpu() : "Press Sweep, or load the sweeps of another machine."));
}

}  // namespace gpscope::ui
