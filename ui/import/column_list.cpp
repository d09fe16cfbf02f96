#include "ui/import/column_list.hpp"

#include <QComboBox>
#include <QHeaderView>

#include "ui/state/roles.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

enum Field { kName, kType, kRole, kMissingCount, kCost, kValues };

}  // namespace

ColumnList::ColumnList(Importer& importer) : importer_(importer) {
  makeReadOnly(this);
  setSelectionMode(NoSelection);
  setColumnCount(kValues + 1);
  setHorizontalHeaderLabels({"Name", "Type", "Role", "Missing", "Rows it costs", "Values"});
  horizontalHeaderItem(kCost)->setToolTip(
      "Rows that lack only this column's value, and so are lost if it is used");
  horizontalHeader()->setStretchLastSection(true);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 10);
  for (const auto& [field, characters] :
       {std::pair(kName, 20), {kType, 12}, {kRole, 12}, {kMissingCount, 9}, {kCost, 13}}) {
    setColumnWidth(field, characters * fontMetrics().horizontalAdvance('0'));
  }
}

// The controls stay from one draft to the next, so that the keyboard's place is kept.
void ColumnList::showDraft(const Draft& draft) {
  setRowCount(draft.inspection ? static_cast<int>(std::min(draft.table->columnCount(), kMostShown)) : 0);
  for (int row = 0; row < rowCount(); ++row) {
    const Column& column = draft.table->columns[row];
    const ColumnFindings& findings = draft.inspection->columns[row];
    if (cellWidget(row, kType) == nullptr) addControls(row);
    const auto select = [&](Field field, const char* what, auto choice) {
      auto* box = static_cast<QComboBox*>(cellWidget(row, field));
      named(box, toQt(column.name) + what)->setCurrentIndex(static_cast<int>(choice));
    };
    select(kType, " type", column.type);
    select(kRole, " role", findings.role);
    setItem(row, kName, new QTableWidgetItem(toQt(column.name)));
    setItem(row, kMissingCount, new QTableWidgetItem(QString::number(findings.missing)));
    setItem(row, kCost, new QTableWidgetItem(QString::number(findings.cost)));
    setItem(row, kValues, new QTableWidgetItem(toQt(describeValues(column, findings))));
    item(row, kName)->setToolTip(plainToolTip(column.name + "\n" + column.fault));
  }
}

void ColumnList::addControls(int row) {
  const auto add = [&](Field field, std::span<const std::string_view> names, auto choose) {
    QComboBox* box = comboBox({}, {}, 6);
    for (const std::string_view name : names) box->addItem(toQt(name));
    connect(box, &QComboBox::activated, this, choose);
    setCellWidget(row, field, box);
  };
  add(kType, kColumnTypeNames, [this, row](int index) { chooseType(row, static_cast<ColumnType>(index)); });
  add(kRole, kRoleNames, [this, row](int index) { chooseRole(row, static_cast<ColumnRole>(index)); });
}

void ColumnList::chooseType(int row, ColumnType type) {
  const Draft& draft = importer_.draft().value();
  if (draft.table->hasJoinedTarget && row + 1 == draft.table->columnCount()) return showDraft(draft);
  ImportOptions options = draft.options;
  options.types[draft.table->columns[row].name] = type;
  importer_.setOptions(options);
}

void ColumnList::chooseRole(int row, ColumnRole role) {
  const Draft& draft = importer_.draft().value();
  importer_.setData(withRole(draft.data, *draft.table, draft.table->columns[row].name, role));
}

}  // namespace gpscope::ui
