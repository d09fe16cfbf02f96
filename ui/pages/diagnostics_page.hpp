#pragma once

#include "ui/pages/page_widget.hpp"
#include "ui/state/session.hpp"

class QTableWidget;

namespace gpscope::ui {

class ChartGrid;

/// How well the model predicts rows that it has not seen, and which inputs it relies on.
class DiagnosticsPage : public PageWidget {
 public:
  explicit DiagnosticsPage(Session& session);

  Sheet sheet() const override;

 private:
  void refresh() override;
  void showScores(const Diagnostics& diagnostics);
  void showClasses(const ClassDiagnostics& diagnostics, const Dataset& dataset);

  Session& session_;
  std::shared_ptr<const Diagnostics> shown_;
  QTableWidget* scores_;
  ChartGrid* charts_;
  QTableWidget* doubtful_;
};

}  // namespace gpscope::ui
