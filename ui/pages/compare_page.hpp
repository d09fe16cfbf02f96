#pragma once

#include "ui/pages/page_widget.hpp"
#include "ui/state/files.hpp"
#include "ui/state/lab.hpp"

class QComboBox;
class QLabel;
class QPushButton;
class QSpinBox;
class QTabWidget;

namespace gpscope::ui {

class InteractiveChart;

/// The current model on the CPU and the GPU: one run of each, and sweeps.
class ComparePage : public PageWidget {
 public:
  ComparePage(Session& session, Lab& lab, Files& files);

  Sheet sheet() const override;

 private:
  QWidget* makeRunTab();
  QWidget* makeSweepTab();
  void connectFileButtons();
  SweepPlan plan() const;

  void refresh() override;
  void showResults();

  Lab& lab_;
  Files& files_;
  std::optional<std::uint64_t> shownRevision_;
  std::optional<Limits> range_;

  QTabWidget* tabs_;
  QLabel* failure_;
  QPushButton* compare_;
  QLabel* summary_;
  InteractiveChart* timelines_;
  InteractiveChart* phases_;
  QComboBox* varied_;
  QComboBox* workload_;
  QSpinBox* rows_;
  QPushButton* sweep_;
  QPushButton* load_;
  QPushButton* export_;
  InteractiveChart* curves_;
};

}  // namespace gpscope::ui
