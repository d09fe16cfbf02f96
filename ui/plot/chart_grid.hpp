#pragma once

#include "ui/plot/interactive_chart.hpp"

class QGridLayout;
class QLabel;

namespace gpscope::ui {

/// Shows a sheet. Its charts are made as they are first needed, and then kept.
class ChartGrid : public QWidget {
 public:
  ChartGrid();

  void setSheet(Sheet sheet);
  Sheet sheet() const;
  std::span<InteractiveChart* const> charts() const { return std::span(charts_).first(inUse_); }

 private:
  QGridLayout* grid_;
  QLabel* caption_;
  std::vector<InteractiveChart*> charts_;
  std::size_t inUse_ = 0;
  int columns_ = 1;
};

}  // namespace gpscope::ui
