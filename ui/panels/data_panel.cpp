#include "ui/panels/data_panel.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QSpinBox>
#include <QToolButton>

#include "core/text.hpp"
#include "ui/state/roles.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

constexpr int kMostVisibleInputs = 6;

std::vector<std::string> tickedIn(const QListWidget& list) {
  std::vector<std::string> ticked;
  for (int row = 0; row < list.count(); ++row) {
    if (list.item(row)->checkState() == Qt::Checked) ticked.push_back(list.item(row)->text().toStdString());
  }
  return ticked;
}

void showTicks(QListWidget& list, const QStringList& columns, std::span<const std::string> ticked,
               int mostVisible) {
  const QSignalBlocker blocker(list);
  while (list.count() > columns.size()) delete list.item(list.count() - 1);
  for (int row = 0; row < columns.size(); ++row) {
    QListWidgetItem* item = row < list.count() ? list.item(row) : new QListWidgetItem(&list);
    item->setText(columns[row]);
    item->setCheckState(std::ranges::contains(ticked, columns[row].toStdString()) ? Qt::Checked
                                                                                  : Qt::Unchecked);
  }
  const int rowHeight = std::max(list.sizeHintForRow(0), list.fontMetrics().height());
  list.setFixedHeight(std::clamp(list.count(), 1, mostVisible) * rowHeight + 2 * list.frameWidth() + 2);
}

}  // namespace

DataPanel::DataPanel(Session& session, Files& files)
    : session_(session),
      files_(files),
      target_(comboBox("Target", "The column to predict")),
      classify_(checkBox("Classes", "The target's values are labels of classes, not amounts")),
      otherTargets_(plainLabel("Other targets")),
      inputs_(
          named(new QListWidget, "Inputs", "The columns to predict from. Double-click one to use it alone.")),
      moreTargets_(named(new QListWidget, "More targets",
                         "Columns that share the target's kernel. Choose one as the target to see it.")),
      logTarget_(named(new QCheckBox("Model the logarithm"), "Log target",
                       "For a positive target whose scatter grows with its size")),
      noise_(comboBox("Known noise", "A column with each row's standard deviation, in the target's units")),
      lags_(spinBox("Lags", "Each input also brings its values from the rows before", 1, kMostInputs)),
      lagOrder_(comboBox("Lag order", "The column of times that lags follow")),
      padZeros_(named(new QCheckBox("Pad with zeros"), "Pad with zeros",
                      "Keep the first rows, with zeros for their history")),
      missing_(named(new QLineEdit, "Missing", "Values that mean missing, separated by semicolons")),
      heldOutPercent_(
          spinBox("Hold out", "The share of the rows to keep from the fit, and score it on", 0, 99)),
      heldOutPart_(comboBox("Held-out part", "For a forecast, hold out the last part", 8)) {
  auto* more = named(new QToolButton, "More options");
  more->setText("More options");
  more->setCheckable(true);
  more->setAutoRaise(true);
  QWidget* options = makeOptions();
  options->hide();
  connect(more, &QToolButton::toggled, options, &QWidget::setVisible);

  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  form->addRow(inRow({heading("Data"), nullptr, more}));
  QHBoxLayout* targetRow = inRow({target_, classify_});
  targetRow->setStretch(0, 1);
  form->addRow("Target", targetRow);
  form->addRow("", otherTargets_);
  form->setRowVisible(otherTargets_, false);
  form->addRow("Inputs", inputs_);
  form->addRow(options);
  for (QListWidget* list : {inputs_, moreTargets_}) {
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    list->setFixedHeight(target_->sizeHint().height());
  }

  connectColumns();
  connectOptions();
  session.watch([this] { refresh(); });
}

QWidget* DataPanel::makeOptions() {
  missing_->setPlaceholderText("such as -999; depth=0");
  heldOutPercent_->setSuffix(" %");
  heldOutPart_->addItems({"at random", "the last part"});
  auto* options = new QWidget;
  auto* form = new QFormLayout(options);
  form->setContentsMargins({});
  form->addRow("More targets", moreTargets_);
  form->addRow("Scale", logTarget_);
  form->addRow("Known noise", noise_);
  form->addRow("Lags", inRow({lags_, padZeros_}));
  form->addRow("Lag order", lagOrder_);
  form->addRow("Missing", missing_);
  form->addRow("Hold out", inRow({heldOutPercent_, heldOutPart_}));
  return options;
}

void DataPanel::connectColumns() {
  connect(target_, &QComboBox::textActivated, this,
          [this](const QString& name) { assignColumn(ColumnRole::target, name); });
  connect(noise_, &QComboBox::activated, this,
          [this](int index) { assignColumn(ColumnRole::noise, index == 0 ? "" : noise_->currentText()); });
  connect(classify_, &QCheckBox::clicked, this, [this](bool isOn) {
    session_.setData(withClasses(namedAsFarAsPossible(shown_.second, *shown_.first), isOn));
  });
  connect(moreTargets_, &QListWidget::itemChanged, this, [this] {
    setIfInputsRemain(withMoreTargets(shown_.second, *shown_.first, tickedIn(*moreTargets_)));
  });
  connect(inputs_, &QListWidget::itemChanged, this, &DataPanel::takeTickedInputs);
  connect(inputs_, &QListWidget::itemDoubleClicked, this, [this](const QListWidgetItem* item) {
    edit([&](DataOptions& data) { data.inputs = {item->text().toStdString()}; });
  });
}

void DataPanel::connectOptions() {
  const auto takeOptions = [this] {
    edit([this](DataOptions& data) {
      data.logTarget = logTarget_->isChecked();
      data.lags = lags_->value();
      data.padZeros = padZeros_->isChecked();
      if (changes(data.holdOut.fromEnd, heldOutPart_->currentIndex() == 1)) data.holdOut.rows.clear();
    });
  };
  connect(logTarget_, &QCheckBox::clicked, this, takeOptions);
  connect(lags_, &QSpinBox::valueChanged, this, takeOptions);
  connect(lagOrder_, &QComboBox::activated, this, [this](int index) {
    edit(
        [&](DataOptions& data) { data.lagOrder = index == 0 ? "" : lagOrder_->currentText().toStdString(); });
  });
  connect(padZeros_, &QCheckBox::clicked, this, takeOptions);
  connect(heldOutPart_, &QComboBox::activated, this, takeOptions);
  connect(heldOutPercent_, &QSpinBox::valueChanged, this, [this](int percent) {
    edit([&](DataOptions& data) {
      data.holdOut = {percent / 100.0, data.holdOut.fromEnd, data.holdOut.seed};
    });
  });
  connect(missing_, &QLineEdit::editingFinished, this,
          [this] { files_.setMissingCodes(codesIn(missing_->text())); });
}

void DataPanel::edit(const std::function<void(DataOptions&)>& change) {
  DataOptions data = session_.document().data;
  change(data);
  session_.setData(data);
}

void DataPanel::assignColumn(ColumnRole role, const QString& column) {
  const DataOptions data = withRole(shown_.second, *shown_.first, column.toStdString(), role);
  if (data != namedAsFarAsPossible(shown_.second, *shown_.first)) session_.setData(data);
}

void DataPanel::takeTickedInputs() {
  DataOptions data = session_.document().data;
  data.inputs = tickedIn(*inputs_);
  setIfInputsRemain(data);
}

// No inputs would mean the default ones, which is the opposite of what was asked.
void DataPanel::setIfInputsRemain(const DataOptions& data) {
  data.inputs.empty() ? showColumns(*shown_.first, shown_.second) : session_.setData(data);
}

void DataPanel::refresh() {
  const Document& document = session_.document();
  if (!changes(shown_, {document.table, document.data})) return;
  showColumns(*document.table, document.data);
  showOptions(document.data);
}

void DataPanel::showColumns(const Table& table, const DataOptions& data) {
  const DataOptions chosen = namedAsFarAsPossible(data, table);
  QStringList columns;
  for (const Column& column : table.columns) {
    if (column.type != ColumnType::text) columns.push_back(toQt(column.name));
  }
  QStringList inputs = columns;
  for (const Column& column : table.columns) {
    if (column.type == ColumnType::text && column.fault.empty()) inputs.push_back(toQt(column.name));
  }
  showChoices(target_, inputs, inputs.indexOf(toQt(chosen.target)));
  columns.removeOne(toQt(chosen.target));
  const QStringList lagOrders = QStringList{toQt(kFileOrder)} + columns;
  showChoices(lagOrder_, QStringList("automatic") + lagOrders, 1 + lagOrders.indexOf(toQt(data.lagOrder)));
  showChoices(noise_, QStringList("none") + columns, 1 + columns.indexOf(toQt(chosen.noiseSd)));
  otherTargets_->setText(toQt("with " + listOf(chosen.moreTargets)));
  qobject_cast<QFormLayout*>(layout())->setRowVisible(otherTargets_, !chosen.moreTargets.empty());
  showTicks(*moreTargets_, columns, chosen.moreTargets, kMostVisibleInputs / 2);
  for (const QString& taken :
       toQt(chosen.moreTargets) + QStringList{toQt(chosen.target), toQt(chosen.noiseSd)})
    inputs.removeOne(taken);
  showTicks(*inputs_, inputs, chosen.inputs, kMostVisibleInputs);
}

void DataPanel::showOptions(const DataOptions& data) {
  const QSignalBlocker lagsBlocker(lags_);
  const QSignalBlocker percentBlocker(heldOutPercent_);
  missing_->setText(joinedCodes(data.missing));
  classify_->setChecked(data.classify);
  moreTargets_->setEnabled(!data.classify && !data.logTarget && data.noiseSd.empty());
  for (QWidget* forOneNumber : std::initializer_list<QWidget*>{logTarget_, noise_})
    forOneNumber->setEnabled(!data.classify && data.moreTargets.empty());
  logTarget_->setChecked(data.logTarget);
  lags_->setValue(static_cast<int>(data.lags));
  padZeros_->setChecked(data.padZeros);
  padZeros_->setEnabled(data.lags > 1);
  lagOrder_->setEnabled(data.lags > 1);
  heldOutPercent_->setValue(qRound(100 * data.holdOut.share));
  heldOutPart_->setCurrentIndex(data.holdOut.fromEnd ? 1 : 0);
}

}  // namespace gpscope::ui
