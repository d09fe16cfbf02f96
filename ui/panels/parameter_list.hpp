#pragma once

#include <QWidget>

#include "ui/state/parameters.hpp"
#include "ui/state/session.hpp"

class QAbstractButton;
class QGridLayout;
class QLabel;
class QLineEdit;
class QSlider;

namespace gpscope::ui {

/// A log slider, a number box and a lock for each of the model's parameters.
class ParameterList : public QWidget {
 public:
  /// Tab reaches it just after `previous`.
  ParameterList(Session& session, QWidget* previous);

 private:
  struct Row {
    QSlider* slider = nullptr;
    QLineEdit* box = nullptr;
    QAbstractButton* lock = nullptr;
    QLabel* error = nullptr;
    Interval range;
    Parameter shown{};
  };

  void refresh();
  void rebuild(const std::vector<ParameterInfo>& parameters);
  Row addRow(QGridLayout& grid, const ParameterInfo& info);
  void connectRow(Index index);
  static void showValue(Row& row, const Parameter& parameter, Interval usualRange);
  void takeText(Index index);
  void edit(Index index, const std::function<void(Parameter&)>& change);

  Session& session_;
  QWidget* previous_;
  std::vector<std::string> shownLabels_;
  QWidget* body_ = nullptr;
  std::vector<Row> rows_;
};

}  // namespace gpscope::ui
