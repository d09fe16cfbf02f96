#include "ui/pages/baselines_page.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTableWidget>

#include "baselines/standings.hpp"
#include "core/text.hpp"
#include "data/csv_writer.hpp"
#include "ui/figures/lab_figures.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/plot/interactive_chart.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

QLineEdit* optionalText(const QString& name, const QString& toolTip) {
  auto* box = named(new QLineEdit, name, toolTip);
  box->setPlaceholderText("auto");
  box->setMaximumWidth(9 * box->fontMetrics().horizontalAdvance('0'));
  return box;
}

std::optional<Index> countIn(const QSpinBox& box) {
  return box.value() > 0 ? std::optional<Index>(box.value()) : std::nullopt;
}

QString statusOf(const ContestEntry& entry, bool isBusy) {
  if (!entry.isFinished) return isBusy ? "Training…" : "Stopped";
  return entry.failure.empty() ? "Done" : toQt(entry.failure);
}

}  // namespace

BaselinesPage::BaselinesPage(Session& session, Lab& lab, Files& files)
    : session_(session),
      lab_(lab),
      hidden_(optionalText("Hidden", "The units of each hidden layer, such as 400 or 64, 64")),
      batch_(countBox("Batch", "Rows in a step", 1'000'000)),
      epochs_(countBox("Epochs", "Passes over the rows. With auto, the network keeps its best weights.",
                       1'000'000)),
      rate_(optionalText("Baseline rate",
                         "A constant learning rate. With auto, it is found and then lowered.")),
      train_(button("Train all", "Train each model on each device, and score it on held-out rows")),
      export_(named(button("Export…", "Save the table as CSV"), "Export baselines")),
      failure_(errorLabel("Baselines failure")),
      subject_(plainLabel("Split")),
      table_(readOnlyTable("Standings")),
      notes_(plainLabel("Baselines notes")),
      losses_(new InteractiveChart) {
  table_->setToolTip("NLL also judges how well a model knows its own errors; lower is better.");
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(6, 6, 6, 6);
  column->addLayout(inRow({train_, new QLabel("Hidden"), hidden_, new QLabel("Batch"), batch_,
                           new QLabel("Epochs"), epochs_, new QLabel("Rate"), rate_, nullptr, export_}));
  for (QWidget* widget : std::initializer_list<QWidget*>{failure_, subject_, table_, notes_})
    column->addWidget(widget);
  column->addWidget(losses_, 1);
  connect(train_, &QPushButton::clicked, this, &BaselinesPage::start);
  connect(export_, &QPushButton::clicked, this, [this, &files] {
    askForFileToWrite(this, {"CSV files", "csv", "-baselines"}, files.path(),
                      [this, &files](const std::string& path) {
                        files.exportFile(path, "csv", [standings = lab_.standings()] {
                          return toCsv(contestColumns(standings.entries, standings.hasClasses));
                        });
                      });
  });
  session.watch([this] { refreshIfShown(); });
  lab.watch([this] { refreshIfShown(); });
}

Sheet BaselinesPage::sheet() const { return {{losses_->figure()}, 1, lab_.standings().subject}; }

BaselineOptions BaselinesPage::options() const {
  BaselineOptions options{
      .batch = countIn(*batch_), .epochs = countIn(*epochs_), .seed = session_.optimiser().seed};
  for (const QString& item : hidden_->text().replace(',', ' ').split(' ', Qt::SkipEmptyParts)) {
    const std::optional<Index> units = parseInteger(item.toStdString());
    if (!units) throw InputError(quote(item.toStdString()) + " is not a number of units.");
    (options.hidden ? *options.hidden : options.hidden.emplace()).push_back(*units);
  }
  if (const std::string text = rate_->text().trimmed().toStdString(); !text.empty()) {
    options.rate = parseNumber(text).value_or(0);
    if (options.rate <= 0) throw InputError(quote(text) + " is not a positive rate.");
  }
  return options;
}

void BaselinesPage::start() {
  try {
    lab_.contest(options());
  } catch (const InputError& error) {
    showError(failure_, error.what());
  }
}

void BaselinesPage::refresh() {
  const auto& [subject, hasClasses, entries, notes] = lab_.standings();
  train_->setEnabled(lab_.isReady() && session_.document().table != nullptr);
  export_->setEnabled(!entries.empty() && !lab_.isBusy());
  if (!changes(shown_, std::pair(lab_.revision(), lab_.isBusy()))) return;
  showError(failure_, lab_.failure());
  subject_->setText(toQt(subject));
  QList<QStringList> rows;
  for (const ContestEntry& entry : entries) {
    rows.push_back(
        QStringList(toQt(titleOf(entry.contestant, hasClasses))) + toQt(standingsOf(entry, hasClasses))
        << statusOf(entry, lab_.isBusy()));
  }
  fillTable(table_, QStringList("Model") + toQt(standingsHeadings(hasClasses)) << "Status", rows);
  notes_->setText(toQt(notes).join(' '));
  notes_->setVisible(!notes.empty());
  fitHeightToRows(table_);
  table_->setVisible(!entries.empty());
  losses_->setFigure(
      orHint(trainingFigure(entries, hasClasses),
             "Train all sets the Gaussian process beside a linear model and a neural network."));
}

}  // namespace gpscope::ui
