#pragma once

#include <QWidget>

#include "ui/state/session.hpp"

class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;

namespace gpscope::ui {

/// The kernel, the prior mean, the optimiser and the parameters.
class ModelPanel : public QWidget {
 public:
  explicit ModelPanel(Session& session);

  /// Takes what has been typed, and optimises; or stops, if that is under way.
  void fitOrStop();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void layOut();
  void connectControls();
  void choosePreset(int index);
  /// Returns false if the text has a fault, which is then shown.
  bool takeKernelText();
  bool takeOptimiser();
  void showFault(const std::string& message);
  void refresh();

  Session& session_;
  std::string shownKernel_;
  std::pair<std::uint64_t, std::shared_ptr<Origin>> shownVersion_;  // the edit count and the document
  double shownRate_ = 0;

  QComboBox* preset_;
  QPlainTextEdit* kernel_;
  QLabel* kernelError_;
  QComboBox* mean_;
  QComboBox* optimiser_;
  QWidget* adamOptions_;
  QSpinBox* steps_;
  QLineEdit* rate_;
  QLabel* rateError_;
  QPushButton* fit_;
};

}  // namespace gpscope::ui
