#include "ui/import/import_dialog.hpp"

#include <fmt/core.h>

#include <QComboBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/import/column_list.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

constexpr Index kMostRowsShown = 50;
constexpr std::size_t kMostSuspectsShown = 4;

struct SuspectedCode {
  std::vector<std::string> columnNames;
  Index cost = 0;  ///< the most complete rows that it would cost in any one column
};

std::map<double, SuspectedCode> suspectsIn(const Table& table, const Inspection& inspection) {
  std::map<double, SuspectedCode> suspects;
  for (Index i = 0; i < table.columnCount(); ++i) {
    const ColumnFindings& column = inspection.columns[i];
    if (!column.suspectedCode) continue;
    SuspectedCode& suspect = suspects[column.suspectedCode->value];
    suspect.columnNames.push_back(table.columns[i].name);
    if (column.role != ColumnRole::unused) suspect.cost = std::max(suspect.cost, column.suspectedCost);
  }
  return suspects;
}

QPushButton* dialogButton(const QString& text, const QString& toolTip) {
  QPushButton* made = button(text, toolTip);
  made->setAutoDefault(false);  // Enter in a box is for that box
  return made;
}

}  // namespace

ImportDialog::ImportDialog(Importer& importer, QWidget* parent)
    : QDialog(parent),
      importer_(importer),
      form_(new QFormLayout),
      missing_(named(new QLineEdit, "Missing codes", "Values that mean missing, separated by semicolons")),
      suspects_(new QVBoxLayout),
      columns_(named(new ColumnList(importer), "Columns")),
      rows_(readOnlyTable("Preview")),
      findings_(named(new QPlainTextEdit, "Findings")),
      problem_(errorLabel("Import problem")),
      summary_(plainLabel("Import summary")),
      progress_(progressBar("Import progress")),
      open_(dialogButton("Open", "Fit a model to this table")) {
  setObjectName("Import");
  setWindowModality(Qt::WindowModal);
  findings_->setReadOnly(true);
  rows_->verticalHeader()->show();
  QPushButton* cancel = named(dialogButton("Cancel", {}), "Cancel import");

  auto* tables = new QVBoxLayout;
  tables->addWidget(heading("Columns"));
  tables->addWidget(columns_, 5);
  tables->addWidget(heading("The first rows, by line, as they are read"));
  tables->addWidget(rows_, 4);
  tables->addWidget(findings_, 2);
  QHBoxLayout* body = inRow({makeSettings()});
  body->addLayout(tables, 1);
  QHBoxLayout* buttons = inRow({summary_, progress_, cancel, open_});
  buttons->setStretch(0, 1);
  auto* column = new QVBoxLayout(this);
  column->addLayout(body, 1);
  column->addWidget(problem_);
  column->addLayout(buttons);
  resize(1060, 640);

  connect(cancel, &QPushButton::clicked, this, &ImportDialog::reject);
  connect(open_, &QPushButton::clicked, this, &ImportDialog::accept);
  auto* ticker = new QTimer(this);
  ticker->callOnTimeout(this, [this, ticker] {
    showProgress(progress_, importer_.progress(), importer_.isBusy());
    if (!importer_.isBusy()) ticker->stop();
  });
  importer.watch([this, ticker] {
    if (importer_.isBusy()) ticker->start(100);
    refresh();
  });
}

QWidget* ImportDialog::makeSettings() {
  for (const ImportSetting& setting : importSettings()) {
    QComboBox* box = settings_.emplace_back(
        comboBox(toQt(setting.label), toQt(fmt::format("{} (--{})", setting.help, setting.name)), 18));
    box->setEditable(setting.takesOthers && !setting.choices.empty());
    box->setInsertPolicy(QComboBox::NoInsert);
    if (box->isEditable()) box->setCompleter(nullptr);
    const auto take = [this, &setting, box] { takeSetting(setting, *box); };
    connect(box, &QComboBox::activated, this, take);
    if (box->isEditable()) connect(box->lineEdit(), &QLineEdit::editingFinished, this, take);
    form_->addRow(toQt(setting.label), box);
  }
  missing_->setPlaceholderText("such as -999; lost; depth=0");
  form_->addRow("Missing values", missing_);
  connect(missing_, &QLineEdit::editingFinished, this, [this] {
    if (!importer_.draft()) return;
    DataOptions data = importer_.draft()->data;
    data.missing = codesIn(missing_->text());
    importer_.setData(data);
  });

  QPushButton* targets =
      named(dialogButton("Choose…", "If the targets are in a file of their own (--targets)"), "Targets file");
  form_->addRow("Targets file", targets);
  connect(targets, &QPushButton::clicked, this, [this] {
    const std::string near = importer_.draft()->source.path();
    askForFileToRead(this, "Open a file with a target for each row", near,
                     [this](const std::string& path) { importer_.setTargets(path); });
  });

  auto* settings = new QWidget;
  auto* column = new QVBoxLayout(settings);
  column->setContentsMargins(0, 0, 6, 0);
  column->addWidget(heading("Settings"));
  column->addLayout(form_);
  column->addLayout(suspects_);
  column->addStretch(1);
  return settings;
}

void ImportDialog::takeSetting(const ImportSetting& setting, const QComboBox& box) {
  if (!importer_.draft()) return;
  const bool isAutomatic = box.currentText().isEmpty() || box.currentText() == box.itemText(0);
  ImportOptions options = importer_.draft()->options;
  try {
    setting.set(options, isAutomatic ? std::string(kAutomatic) : box.currentText().toStdString());
    importer_.setOptions(options);
  } catch (const InputError& error) {
    showError(problem_, error.what());
  }
}

void ImportDialog::refresh() {
  const std::optional<Draft>& draft = importer_.draft();
  if (!draft) {
    shownInspection_.reset();
    return hide();
  }
  setWindowTitle("Import " + toQt(draft->source.name()));
  showSettings(*draft);
  showError(problem_, draft->problem());
  open_->setEnabled(importer_.canAccept());
  if (changes(shownInspection_, draft->inspection) || !draft->inspection) {
    const Table nothing;
    columns_->showDraft(*draft);
    showRows(draft->inspection ? *draft->table : nothing);
    showSuspects(*draft);
    showFindings(*draft);
  }
  show();
}

void ImportDialog::showSettings(const Draft& draft) {
  const Reading reading = draft.table ? draft.table->reading : Reading();
  for (std::size_t i = 0; i < settings_.size(); ++i) {
    const ImportSetting& setting = importSettings()[i];
    const std::string chosen = setting.get(draft.options);
    const std::string found = setting.get(reading.found);
    const bool isFound = chosen == kAutomatic && found != kAutomatic;
    QStringList items{isFound ? toQt(found) + " (found)" : toQt(kAutomatic)};
    for (const std::string_view choice : setting.choices) items.push_back(toQt(choice));
    if (setting.choices.empty()) items += toQt(reading.sheets);
    if (chosen != kAutomatic && !items.contains(toQt(chosen))) items.push_back(toQt(chosen));
    showChoices(settings_[i], items,
                chosen == kAutomatic ? 0 : static_cast<int>(items.lastIndexOf(toQt(chosen))));
    form_->setRowVisible(settings_[i], items.size() > 1);
  }
  if (codesIn(missing_->text()) != draft.data.missing) missing_->setText(joinedCodes(draft.data.missing));
}

void ImportDialog::showRows(const Table& table) {
  const Index columns = std::min(table.columnCount(), ColumnList::kMostShown);
  QStringList names;
  QStringList lines;
  QList<QStringList> rows(std::min(table.rowCount(), kMostRowsShown));
  for (const Column& column : std::span(table.columns).first(columns)) {
    names.push_back(toQt(column.name));
    for (Index row = 0; row < rows.size(); ++row)
      rows[row].push_back(toQt(column.format(column.values[row])));
  }
  for (Index row = 0; row < rows.size(); ++row) lines.push_back(QString::number(table.lines[row]));
  fillTable(rows_, names, rows);
  rows_->setVerticalHeaderLabels(lines);
}

void ImportDialog::showSuspects(const Draft& draft) {
  while (const std::unique_ptr<QLayoutItem> item{suspects_->takeAt(0)}) {
    item->widget()->hide();
    item->widget()->deleteLater();
  }
  if (!draft.inspection) return;
  for (const auto& [code, suspect] : suspectsIn(*draft.table, *draft.inspection)) {
    const auto& [columnNames, cost] = suspect;
    if (std::cmp_equal(suspects_->count(), kMostSuspectsShown)) break;
    const std::string text = fmt::format("{}", code);
    QPushButton* offer = dialogButton(toQt("Take " + text + " as missing"),
                                      "It stands apart from the other values of its column");
    if (cost > 0) offer->setText(offer->text() + toQt("\ncosts " + countOf(cost, "row") + " or more"));
    connect(offer, &QPushButton::clicked, this,
            [this, entries = suggestCodeEntries(*draft.table, code, columnNames)] {
              DataOptions data = importer_.draft()->data;
              data.missing.append_range(entries);
              importer_.setData(data);
            });
    suspects_->addWidget(offer);
  }
}

void ImportDialog::showFindings(const Draft& draft) {
  std::vector<std::string> lines;
  summary_->clear();
  if (draft.inspection) {
    const Table& table = *draft.table;
    for (const auto& [line, problem] : table.reading.rejections)
      lines.push_back(fmt::format("Line {}: {}", line, problem));
    lines.append_range(draft.inspection->notes);
    summary_->setText(toQt(fmt::format(
        "{} read, {} with every value that is used, {}", countOf(table.rowCount(), "row"),
        countOf(draft.inspection->completeRows, "row"), countOf(table.reading.rejectedRows, "bad row"))));
  }
  findings_->setPlainText(toQt(lines).join('\n'));
  findings_->setVisible(!lines.empty());
}

}  // namespace gpscope::ui
