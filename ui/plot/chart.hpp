#pragma once

#include <QWidget>
#include <memory>

#include "ui/plot/frame.hpp"

namespace gpscope::ui {

/// Draws a figure. This is the only class that knows of Qt Charts.
class Chart : public QWidget {
 public:
  Chart();
  ~Chart() override;

  const Figure& figure() const { return figure_; }
  const Frame& frame() const { return *frame_; }
  /// The widget takes the figure's name, if it has one.
  void setFigure(Figure figure);

  /// At the widget's size, from the painter's origin. Any paint device will do, and it need not be shown.
  void paintOnto(QPainter& painter);

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  class Canvas;

  void layOut();

  Figure figure_;
  std::unique_ptr<Frame> frame_;
  Canvas* canvas_;
};

}  // namespace gpscope::ui
