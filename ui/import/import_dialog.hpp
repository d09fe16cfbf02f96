#pragma once

#include <QDialog>

#include "ui/state/importer.hpp"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;
class QTableWidget;
class QVBoxLayout;

namespace gpscope::ui {

class ColumnList;

/// Shows the importer's draft whenever it has one: the settings, the columns, the first rows, and what is
/// wrong.
class ImportDialog : public QDialog {
 public:
  ImportDialog(Importer& importer, QWidget* parent);

  void accept() override { importer_.accept(); }
  void reject() override { importer_.drop(); }

 private:
  QWidget* makeSettings();
  void takeSetting(const ImportSetting& setting, const QComboBox& box);

  void refresh();
  void showSettings(const Draft& draft);
  void showRows(const Table& table);
  void showSuspects(const Draft& draft);
  void showFindings(const Draft& draft);

  Importer& importer_;
  std::shared_ptr<const Inspection> shownInspection_;

  QFormLayout* form_;
  std::vector<QComboBox*> settings_;
  QLineEdit* missing_;
  QVBoxLayout* suspects_;
  ColumnList* columns_;
  QTableWidget* rows_;
  QPlainTextEdit* findings_;
  QLabel* problem_;
  QLabel* summary_;
  QProgressBar* progress_;
  QPushButton* open_;
};

}  // namespace gpscope::ui
