#pragma once

#include <functional>
#include <optional>

#include "ui/plot/chart.hpp"

namespace gpscope::ui {

/// What a chart's owner lets the user do. The chart only asks: its owner answers with a new figure.
struct Gestures {
  /// After the wheel, a drag, a box or a key. No range means all there is; no height, whatever suits.
  std::function<void(std::optional<Limits> range, std::optional<Limits> height)> zoom{};
  /// Whether the vertical axis goes along with the wheel and a drag. A box always sets it.
  bool movesBothAxes = false;
  /// Takes the place of panning.
  std::function<void(double x)> drag{};
  std::function<void(Index row)> clickPoint{};
  std::function<void(double x, double y)> click{};
  /// Takes the place of the usual readout.
  std::function<std::string(double x, double y)> describe{};
};

/// A chart with a crosshair and a readout, which the mouse and the keyboard can work.
class InteractiveChart : public Chart {
 public:
  InteractiveChart();

  void setGestures(Gestures gestures) { gestures_ = std::move(gestures); }
  /// Makes the range `factor` times as wide, about its middle.
  void zoom(double factor) { zoomAbout(frame().area().center(), factor); }
  /// At the crosshair, if there is one.
  std::string readoutText() const;

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;

 private:
  class Overlay;
  struct DataPoint {
    Index row = 0;
    QPointF pixel;
    double x = 0;
    double y = 0;
    bool isExcluded = false;
  };
  struct Press {
    QPointF pixel;
    Limits range;
    Limits height;
    bool drawsBox = false;
    bool hasMoved = false;
  };

  /// Of the clickable points in view, the one for which `distance` is least, if it is finite.
  std::optional<DataPoint> nearestPoint(const std::function<double(QPointF offset)>& distance,
                                        QPointF from) const;
  std::optional<DataPoint> pointNear(QPointF pixel) const;
  void moveCrosshair(std::optional<QPointF> pixel);
  void stepCrosshair(int direction);
  void clickAt(QPointF pixel);
  void zoomAbout(QPointF pixel, double factor);
  void pan(const Press& from, QPointF by);
  void choose(Limits range, std::optional<Limits> height) const;

  Gestures gestures_;
  std::optional<Press> press_;
  std::optional<QPointF> crosshair_;
  Overlay* overlay_;
};

}  // namespace gpscope::ui
