#pragma once

#include "ui/pages/page_widget.hpp"
#include "ui/state/session.hpp"

class QPushButton;
class QTableWidget;

namespace gpscope::ui {

class InteractiveChart;

/// The models that have been fitted, side by side, to return to any of them.
class HistoryPage : public PageWidget {
 public:
  explicit HistoryPage(Session& session);

  Sheet sheet() const override;

 private:
  void refresh() override;
  void returnToSelected();

  Session& session_;
  std::optional<std::pair<std::uint64_t, std::shared_ptr<const Curve>>> shown_;
  QTableWidget* table_;
  QPushButton* keep_;
  QPushButton* return_;
  InteractiveChart* chart_;
};

}  // namespace gpscope::ui
