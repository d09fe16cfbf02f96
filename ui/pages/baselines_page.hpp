#pragma once

#include "ui/pages/page_widget.hpp"
#include "ui/state/files.hpp"
#include "ui/state/lab.hpp"

class QLabel;
class QLineEdit;
class QPushButton;
class QSpinBox;
class QTableWidget;

namespace gpscope::ui {

class InteractiveChart;

/// The Gaussian process beside a linear model and a neural network.
class BaselinesPage : public PageWidget {
 public:
  BaselinesPage(Session& session, Lab& lab, Files& files);

  Sheet sheet() const override;

 private:
  /// Throws InputError.
  BaselineOptions options() const;
  void start();
  void refresh() override;

  Session& session_;
  Lab& lab_;
  std::optional<std::pair<std::uint64_t, bool>> shown_;

  QLineEdit* hidden_;
  QSpinBox* batch_;
  QSpinBox* epochs_;
  QLineEdit* rate_;
  QPushButton* train_;
  QPushButton* export_;
  QLabel* failure_;
  QLabel* subject_;
  QTableWidget* table_;
  QLabel* notes_;
  InteractiveChart* losses_;
};

}  // namespace gpscope::ui
