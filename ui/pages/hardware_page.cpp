#include "ui/pages/hardware_page.hpp"

#include <fmt/core.h>

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>

#include "core/text.hpp"
#include "data/csv_writer.hpp"
#include "ui/figures/lab_figures.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/plot/interactive_chart.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

/// The table has a row for each probe in each precision.
int rowOf(const ProbeSetting& setting) {
  return 2 * static_cast<int>(setting.probe) + static_cast<int>(setting.precision);
}

}  // namespace

HardwarePage::HardwarePage(Session& session, Lab& lab, Files& files)
    : lab_(lab),
      devices_(plainLabel("Devices")),
      failure_(errorLabel("Hardware failure")),
      tune_(button("Tune",
                   "Learn which solver, device and tiles are fastest on this machine. It takes 100 seconds, "
                   "and changes only speed.")),
      measure_(button(
          "Measure",
          "Time each device, after a run to warm it up. Runs are then shown as a share of its GEMM rate.")),
      export_(named(button("Export…", "Save the measurements as CSV"), "Export probes")),
      table_(readOnlyTable("Probes")),
      memory_(new InteractiveChart),
      arithmetic_(new InteractiveChart),
      histogram_(new InteractiveChart) {
  table_->setSelectionBehavior(QTableWidget::SelectRows);
  table_->setSelectionMode(QTableWidget::SingleSelection);
  table_->setToolTip(
      "Select a row for the histogram of its times. On the CPU, a transfer is a copy within memory.");
  QHBoxLayout* top = inRow({devices_, tune_, measure_, export_});
  top->setStretch(0, 1);
  auto* grid = new QGridLayout;
  grid->addWidget(table_, 0, 0);
  grid->addWidget(memory_, 0, 1);
  grid->addWidget(histogram_, 1, 0);
  grid->addWidget(arithmetic_, 1, 1);
  for (const int i : {0, 1}) {
    grid->setColumnStretch(i, 1);
    grid->setRowStretch(i, 8 - 3 * i);
  }
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(6, 6, 6, 6);
  column->addLayout(top);
  column->addWidget(failure_);
  column->addLayout(grid, 1);

  connect(tune_, &QPushButton::clicked, this, [this] { lab_.tune(kUsualTuningSeconds); });
  connect(measure_, &QPushButton::clicked, this, [this] { lab_.probe(); });
  connect(table_, &QTableWidget::currentCellChanged, this, &HardwarePage::showHistogram);
  connect(export_, &QPushButton::clicked, this, [this, &files] {
    askForFileToWrite(
        this, {"CSV files", "csv", "-hardware"}, files.path(), [this, &files](const std::string& path) {
          files.exportFile(path, "csv", [probes = lab_.probes()] { return toCsv(probeColumns(probes)); });
        });
  });
  session.watch([this] { refreshIfShown(); });
  lab.watch([this] { refreshIfShown(); });
}

Sheet HardwarePage::sheet() const {
  return {{memory_->figure(), arithmetic_->figure(), histogram_->figure()}, 2};
}

void HardwarePage::refresh() {
  tune_->setEnabled(lab_.isReady());
  measure_->setEnabled(lab_.isReady());
  export_->setEnabled(!lab_.probes().empty());
  showError(failure_, lab_.failure());
  if (!changes(shownRevision_, lab_.revision())) return;
  QStringList lines;
  for (const DeviceInfo& device : lab_.devices()) {
    lines.push_back(toQt(fmt::format("{}: {}, {}; {}", device.id.name(), device.name,
                                     formatBytes(static_cast<double>(device.memoryBytes)), device.details)));
  }
  if (!lab_.whyNoGpu().empty()) lines.push_back(toQt(lab_.whyNoGpu()));
  lines.push_back(lab_.tuning()
                      ? toQt("Tuned with " + countOf(lab_.tuning()->measurements(), "measurement") + ".")
                      : "Not tuned: the choice of solver and device rests on built-in estimates.");
  devices_->setText(lines.join('\n'));
  memory_->setFigure(
      orHint(rateFigure(lab_.probes(), false), "Press Measure. It takes about ten seconds a device."));
  arithmetic_->setFigure(rateFigure(lab_.probes(), true));
  showTable();
  showHistogram();
}

void HardwarePage::showTable() {
  QStringList headings{"Probe"};
  for (const DeviceInfo& device : lab_.devices()) headings.push_back(toQt(device.id.name()));
  QList<QStringList> rows;
  for (const std::string_view probe : kProbeNames) {
    for (const std::string_view precision : kPrecisionNames)
      rows.emplace_back(headings.size())[0] = toQt(probe) + " " + toQt(precision);
  }
  for (const ProbeResult& result : lab_.probes()) {
    rows[rowOf(result.setting)][result.device.gpu + 2] =
        toQt(fmt::format("{:.{}f} {}", result.rate(), result.rate() < 100 ? 1 : 0, result.unit()));
  }
  fillTable(table_, headings, rows);
  if (table_->currentRow() < 0) table_->selectRow(rowOf({Probe::dot, Precision::fp64, 0}));
}

void HardwarePage::showHistogram() {
  const int row = std::max(0, table_->currentRow());
  histogram_->setFigure(
      histogramFigure(lab_.probes(), static_cast<Probe>(row / 2), static_cast<Precision>(row % 2)));
}

}  // namespace gpscope::ui
