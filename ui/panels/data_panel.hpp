#pragma once

#include <QWidget>

#include "ui/state/files.hpp"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QSpinBox;

namespace gpscope::ui {

/// The choice of columns, with the rarer data options folded away.
class DataPanel : public QWidget {
 public:
  DataPanel(Session& session, Files& files);

 private:
  QWidget* makeOptions();
  void connectColumns();
  void connectOptions();
  void edit(const std::function<void(DataOptions&)>& change);
  /// Takes the column from any other role that it has.
  void assignColumn(ColumnRole role, const QString& column);
  void takeTickedInputs();
  void setIfInputsRemain(const DataOptions& data);

  void refresh();
  void showColumns(const Table& table, const DataOptions& data);
  void showOptions(const DataOptions& data);

  Session& session_;
  Files& files_;
  std::pair<std::shared_ptr<const Table>, DataOptions> shown_;

  QComboBox* target_;
  QCheckBox* classify_;
  QLabel* otherTargets_;
  QListWidget* inputs_;
  QListWidget* moreTargets_;
  QCheckBox* logTarget_;
  QComboBox* noise_;
  QSpinBox* lags_;
  QComboBox* lagOrder_;
  QCheckBox* padZeros_;
  QLineEdit* missing_;
  QSpinBox* heldOutPercent_;
  QComboBox* heldOutPart_;
};

}  // namespace gpscope::ui
