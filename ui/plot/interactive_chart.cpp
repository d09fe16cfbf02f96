#include "ui/plot/interactive_chart.hpp"

#include <fmt/core.h>

#include <QPainter>

#include "ui/plot/readout.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

constexpr double kPickRadius = 7;
constexpr double kShortestDrag = 4;
constexpr double kAnglePerNotch = QWheelEvent::DefaultDeltasPerStep;
constexpr double kZoomPerNotch = 1.25;
constexpr double kSharePerKey = 0.05;
constexpr double kFar = std::numeric_limits<double>::infinity();

}  // namespace

/// The crosshair, its readout, the box being drawn and the focus frame. None of them is exported.
class InteractiveChart::Overlay : public QWidget {
 public:
  explicit Overlay(InteractiveChart& chart) : QWidget(&chart), chart_(chart) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    const QRectF area = chart_.frame().area();
    painter.setPen(palette().highlight().color());
    if (chart_.hasFocus()) painter.drawRect(area);
    if (!chart_.crosshair_) return;
    const QPointF at = *chart_.crosshair_;
    if (chart_.press_ && chart_.press_->drawsBox) return painter.drawRect(QRectF(chart_.press_->pixel, at));
    const QString text = toQt(chart_.readoutText());
    if (text.isEmpty()) return;
    painter.setPen(faintText(palette(), 0.35F));
    painter.drawLine(QLineF(at.x(), area.top(), at.x(), area.bottom()));
    painter.drawLine(QLineF(area.left(), at.y(), area.right(), at.y()));
    paintReadout(painter, at, text);
  }

 private:
  /// Beside the crosshair, on whichever side has room.
  void paintReadout(QPainter& painter, QPointF at, const QString& text) const {
    constexpr double kClearance = 12;
    const QMarginsF padding(5, 3, 5, 3);
    QRectF box = painter.boundingRect(QRectF(rect()) - padding, Qt::TextWordWrap, text) + padding;
    const auto place = [](double from, double length, double room) {
      return std::max(0.0,
                      from + kClearance + length < room ? from + kClearance : from - kClearance - length);
    };
    box.moveTo(place(at.x(), box.width(), width()), place(at.y(), box.height(), height()));
    painter.setBrush(palette().window());
    painter.drawRect(box);
    painter.setPen(palette().text().color());
    painter.drawText(box - padding, Qt::TextWordWrap, text);
  }

  const InteractiveChart& chart_;
};

InteractiveChart::InteractiveChart() : overlay_(new Overlay(*this)) {
  setMouseTracking(true);
  setFocusPolicy(Qt::TabFocus);
}

std::string InteractiveChart::readoutText() const {
  if (!crosshair_ || !frame().area().contains(*crosshair_) || figure().layers.empty()) return {};
  const double x = frame().xAt(crosshair_->x());
  const double y = frame().yAt(crosshair_->y());
  if (gestures_.describe) return gestures_.describe(x, y);
  const std::optional<DataPoint> point = pointNear(*crosshair_);
  if (!point) return readout(figure(), x, y);
  return fmt::format("{}\nRow {}: {}. Click to {} it.", readout(figure(), point->x, point->y), point->row + 1,
                     formatValue(point->y, figure().y), point->isExcluded ? "restore" : "exclude");
}

void InteractiveChart::resizeEvent(QResizeEvent* event) {
  Chart::resizeEvent(event);
  overlay_->setGeometry(rect());
}

void InteractiveChart::leaveEvent(QEvent* /*event*/) { moveCrosshair({}); }

void InteractiveChart::focusInEvent(QFocusEvent* /*event*/) { overlay_->update(); }

void InteractiveChart::focusOutEvent(QFocusEvent* /*event*/) { moveCrosshair({}); }

void InteractiveChart::wheelEvent(QWheelEvent* event) {
  zoomAbout(event->position(), std::pow(kZoomPerNotch, -event->angleDelta().y() / kAnglePerNotch));
}

void InteractiveChart::mousePressEvent(QMouseEvent* event) {
  const bool wantsBox = event->button() == Qt::RightButton || event->modifiers().testFlag(Qt::ShiftModifier);
  press_ = Press{event->position(), figure().x.limits, figure().y.limits, wantsBox && gestures_.zoom};
  if (gestures_.drag) gestures_.drag(frame().xAt(event->position().x()));
}

void InteractiveChart::mouseMoveEvent(QMouseEvent* event) {
  const QPointF at = event->position();
  moveCrosshair(at);
  if (!press_)
    return setCursor(pointNear(at)    ? Qt::PointingHandCursor
                     : gestures_.drag ? Qt::SizeHorCursor
                                      : Qt::CrossCursor);
  press_->hasMoved = press_->hasMoved || (at - press_->pixel).manhattanLength() >= kShortestDrag;
  if (gestures_.drag) return gestures_.drag(frame().xAt(at.x()));
  if (press_->hasMoved && !press_->drawsBox) pan(*press_, at - press_->pixel);
}

void InteractiveChart::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<Press> press = std::exchange(press_, std::nullopt);
  overlay_->update();
  if (!press) return;
  if (!press->hasMoved) return press->drawsBox ? gestures_.zoom({}, {}) : clickAt(event->position());
  if (!press->drawsBox) return;
  const QRectF box = QRectF(press->pixel, event->position()).normalized();
  const Limits height{frame().yAt(box.bottom()), frame().yAt(box.top())};
  choose({frame().xAt(box.left()), frame().xAt(box.right())},
         box.height() > 2 * kShortestDrag ? std::optional(height) : std::nullopt);
}

void InteractiveChart::keyPressEvent(QKeyEvent* event) {
  const QSizeF step = frame().area().size() * kSharePerKey;
  const auto panBy = [&](double x, double y) { pan({{}, figure().x.limits, figure().y.limits}, {x, y}); };
  const auto move = [&](int direction) {
    if (!gestures_.drag && !event->modifiers().testFlag(Qt::ShiftModifier))
      return panBy(-direction * step.width(), 0);
    stepCrosshair(direction);
  };
  switch (event->key()) {
    case Qt::Key_Left: return move(-1);
    case Qt::Key_Right: return move(1);
    case Qt::Key_Up: return panBy(0, step.height());
    case Qt::Key_Down: return panBy(0, -step.height());
    case Qt::Key_Plus: return zoom(1 / kZoomPerNotch);
    case Qt::Key_Minus: return zoom(kZoomPerNotch);
    case Qt::Key_Home: return gestures_.zoom ? gestures_.zoom({}, {}) : void();
    case Qt::Key_Space: return crosshair_ ? clickAt(*crosshair_) : void();
    default: event->ignore();
  }
}

std::optional<InteractiveChart::DataPoint> InteractiveChart::nearestPoint(
    const std::function<double(QPointF)>& distance, QPointF from) const {
  std::optional<DataPoint> nearest;
  double least = kFar;
  for (const Layer& layer : figure().layers) {
    for (std::size_t i = 0; gestures_.clickPoint && i < layer.rows.size(); ++i) {
      const QPointF pixel = frame().toPixel(layer.x[i], layer.y[i]);
      if (const double own = distance(pixel - from); own < least && frame().area().contains(pixel)) {
        least = own;
        nearest = {layer.rows[i], pixel, layer.x[i], layer.y[i], layer.ink == Ink::excluded};
      }
    }
  }
  return nearest;
}

std::optional<InteractiveChart::DataPoint> InteractiveChart::pointNear(QPointF pixel) const {
  const auto ifNear = [](QPointF offset) {
    const double square = QPointF::dotProduct(offset, offset);
    return square <= kPickRadius * kPickRadius ? square : kFar;
  };
  return nearestPoint(ifNear, pixel);
}

void InteractiveChart::moveCrosshair(std::optional<QPointF> pixel) {
  crosshair_ = pixel;
  overlay_->update();
}

/// To the next point, in order of x and then of y; or by a small step, where there are none.
void InteractiveChart::stepCrosshair(int direction) {
  const QRectF area = frame().area();
  const QPointF from = crosshair_.value_or(area.center());
  const auto ifAhead = [&](QPointF offset) {
    const double ahead = direction * (offset.x() + 1e-6 * offset.y());
    return ahead > 0 ? ahead : kFar;
  };
  const std::optional<DataPoint> next = nearestPoint(ifAhead, from);
  const double x =
      std::clamp(from.x() + direction * area.width() * kSharePerKey / 2, area.left(), area.right());
  moveCrosshair(next ? next->pixel : QPointF(x, from.y()));
  if (gestures_.drag) gestures_.drag(frame().xAt(x));
}

void InteractiveChart::clickAt(QPointF pixel) {
  if (const std::optional<DataPoint> point = pointNear(pixel)) return gestures_.clickPoint(point->row);
  if (gestures_.click) gestures_.click(frame().xAt(pixel.x()), frame().yAt(pixel.y()));
}

void InteractiveChart::zoomAbout(QPointF pixel, double factor) {
  const Limits height = figure().y.limits.scaled(factor, frame().yAt(pixel.y()));
  choose(figure().x.limits.scaled(factor, frame().xAt(pixel.x())),
         gestures_.movesBothAxes ? std::optional(height) : std::nullopt);
}

void InteractiveChart::pan(const Press& from, QPointF by) {
  const auto shifted = [](Limits limits, double share) {
    return Limits{limits.at(share), limits.at(1 + share)};
  };
  const Limits height = shifted(from.height, by.y() / frame().area().height());
  choose(shifted(from.range, -by.x() / frame().area().width()),
         gestures_.movesBothAxes ? std::optional(height) : std::nullopt);
}

void InteractiveChart::choose(Limits range, std::optional<Limits> height) const {
  if (gestures_.zoom && range.isDrawable() && height.value_or(range).isDrawable() && !figure().layers.empty())
    gestures_.zoom(range, height);
}

}  // namespace gpscope::ui
