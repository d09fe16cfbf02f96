#pragma once

#include "ui/pages/page_widget.hpp"
#include "ui/state/files.hpp"
#include "ui/state/lab.hpp"

class QLabel;
class QPushButton;
class QTableWidget;

namespace gpscope::ui {

class InteractiveChart;

/// The devices, and what they can do at best.
class HardwarePage : public PageWidget {
 public:
  HardwarePage(Session& session, Lab& lab, Files& files);

  Sheet sheet() const override;

 private:
  void refresh() override;
  void showTable();
  void showHistogram();

  Lab& lab_;
  std::optional<std::uint64_t> shownRevision_;
  QLabel* devices_;
  QLabel* failure_;
  QPushButton* tune_;
  QPushButton* measure_;
  QPushButton* export_;
  QTableWidget* table_;
  InteractiveChart* memory_;
  InteractiveChart* arithmetic_;
  InteractiveChart* histogram_;
};

}  // namespace gpscope::ui
