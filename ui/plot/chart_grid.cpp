#include "ui/plot/chart_grid.hpp"

#include <QBoxLayout>
#include <QLabel>

#include "ui/widgets.hpp"

namespace gpscope::ui {

ChartGrid::ChartGrid() : grid_(new QGridLayout), caption_(plainLabel()) {
  setAutoFillBackground(true);
  setBackgroundRole(QPalette::Base);
  grid_->setSpacing(0);
  caption_->setContentsMargins(12, 0, 12, 4);
  caption_->hide();
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addLayout(grid_, 1);
  column->addWidget(caption_);
}

void ChartGrid::setSheet(Sheet sheet) {
  const bool hasNewShape = std::pair(inUse_, columns_) != std::pair(sheet.figures.size(), sheet.columns);
  inUse_ = sheet.figures.size();
  columns_ = sheet.columns;
  while (charts_.size() < inUse_) charts_.push_back(new InteractiveChart);
  for (int i = 0; hasNewShape && i < std::ssize(charts_); ++i) {
    grid_->removeWidget(charts_[i]);
    if (std::cmp_less(i, inUse_)) grid_->addWidget(charts_[i], i / columns_, i % columns_);
    charts_[i]->setVisible(std::cmp_less(i, inUse_));
    charts_[i]->setObjectName({});
  }
  for (std::size_t i = 0; i < inUse_; ++i) charts_[i]->setFigure(std::move(sheet.figures[i]));
  caption_->setText(toQt(sheet.caption));
  caption_->setVisible(!sheet.caption.empty());
}

Sheet ChartGrid::sheet() const {
  Sheet sheet{{}, columns_, caption_->text().toStdString()};
  for (const InteractiveChart* chart : charts()) sheet.figures.push_back(chart->figure());
  return sheet;
}

}  // namespace gpscope::ui
