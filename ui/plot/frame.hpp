#pragma once

#include <QFontMetricsF>
#include <QRectF>

#include "ui/plot/ticks.hpp"

class QPainter;
class QPalette;

namespace gpscope::ui {

/// Where the parts of a figure go, and all that surrounds its layers: legend, axes, grid and caption.
class Frame {
 public:
  /// The figure outlives the frame.
  Frame(const Figure& figure, QSizeF size, const QFont& font);

  /// Where the layers go.
  QRectF area() const { return area_; }
  QPointF toPixel(double x, double y) const {
    return {area_.left() + figure_.x.limits.shareOf(x) * area_.width(),
            area_.bottom() - figure_.y.limits.shareOf(y) * area_.height()};
  }
  double xAt(double pixel) const { return figure_.x.limits.at((pixel - area_.left()) / area_.width()); }
  double yAt(double pixel) const { return figure_.y.limits.at((area_.bottom() - pixel) / area_.height()); }
  const Figure& figure() const { return figure_; }

  void paint(QPainter& painter, const QPalette& palette) const;

 private:
  struct LegendEntry {
    const Layer* layer = nullptr;
    QRectF box;
  };

  double widthOf(const std::vector<Tick>& ticks) const;
  /// Returns its height.
  double layOutLegend();
  void chooseXTicks();
  double xTickSpacing() const;
  void paintAxes(QPainter& painter, const QPalette& palette) const;
  void paintColourBar(QPainter& painter, const QPalette& palette) const;
  /// Along the area's height, reading upwards.
  void paintUpright(QPainter& painter, double left, const std::string& text) const;
  void paintTitles(QPainter& painter) const;
  void paintText(QPainter& painter, const QRectF& box, Qt::Alignment alignment,
                 const std::string& text) const;

  const Figure& figure_;
  QSizeF size_;
  QFontMetricsF metrics_;
  QRectF area_;
  QRectF captionBox_;
  std::vector<LegendEntry> legend_;
  std::vector<Tick> xTicks_;
  std::vector<Tick> yTicks_;
  std::vector<Tick> colourTicks_;
};

}  // namespace gpscope::ui
