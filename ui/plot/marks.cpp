#include "ui/plot/marks.hpp"

#include <QImage>
#include <QPainter>
#include <QPalette>

#include "ui/plot/geometry.hpp"
#include "ui/plot/readout.hpp"
#include "ui/theme.hpp"

namespace gpscope::ui {
namespace {

constexpr double kLargestRadius = 3;
/// More points than this are single dots, written straight into an image.
constexpr std::size_t kMostShapes = 5000;

/// Each kind of point has a shape of its own, so that colour is never the only difference.
void paintPoint(QPainter& painter, QPointF centre, double radius, Ink ink) {
  const QPointF right(radius, 0);
  const QPointF down(0, radius);
  if (ink == Ink::excluded) {
    painter.drawLine(centre - right - down, centre + right + down);
    painter.drawLine(centre - right + down, centre + right - down);
  } else if (ink == Ink::suggestion || ink == Ink::choiceOnField) {
    painter.drawPolygon(
        QPolygonF{centre - 2 * right, centre - 2 * down, centre + 2 * right, centre + 2 * down});
  } else if (ink == Ink::heldOut) {
    painter.drawRect(QRectF(centre - right - down, centre + right + down));
  } else {
    painter.drawEllipse(centre, radius, radius);
  }
}

void pickUpInk(QPainter& painter, const Layer& layer, const QPalette& palette) {
  const QColor colour = colourOf(layer, palette);
  const bool isStroked =
      layer.mark == Mark::segments || layer.mark == Mark::line || layer.ink == Ink::emphasis;
  painter.setRenderHint(QPainter::Antialiasing, layer.mark != Mark::boxes);
  painter.setPen(isStroked                    ? penOf(layer, palette)
                 : layer.ink == Ink::excluded ? QPen(colour, 1.8)
                                              : Qt::NoPen);
  if (layer.mark == Mark::points && (layer.ink == Ink::dataOnField || layer.ink == Ink::choiceOnField))
    painter.setPen(QPen(QColor(255, 255, 255, 200), 0.8));
  painter.setBrush(isStroked ? Qt::NoBrush : QBrush(colour));
}

void paintDots(QPainter& painter, std::span<const QPointF> points, const QRectF& area) {
  constexpr double kDotSize = 2;
  QImage dots((area.size() / kDotSize).toSize() + QSize(1, 1), QImage::Format_ARGB32_Premultiplied);
  dots.fill(Qt::transparent);
  QColor faint = painter.brush().color();
  faint.setAlphaF(faint.alphaF() * 0.6F);
  const QRgb colour = qPremultiply(faint.rgba());
  const std::span pixels(reinterpret_cast<QRgb*>(dots.bits()), dots.sizeInBytes() / sizeof(QRgb));
  const Index width = dots.width();
  for (const QPointF& point : points) {
    const QPointF place = (point - area.topLeft()) / kDotSize;
    pixels[static_cast<Index>(place.y()) * width + static_cast<Index>(place.x())] = colour;
  }
  painter.drawImage(QRectF(area.topLeft(), dots.size().toSizeF() * kDotSize), dots);
}

QColor colourFor(double value, const Frame& frame) {
  const ColourBar& bar = frame.figure().colourBar.value();
  return colourAt(bar.scale, bar.axis.limits.shareOf(value));
}

void paintPoints(QPainter& painter, const Layer& layer, const Frame& frame) {
  const QRectF area = frame.area();
  const Limits across{area.left(), area.right()};
  const Limits down{area.top(), area.bottom()};
  std::vector<QPointF> visible;
  visible.reserve(layer.x.size());
  std::vector<double> values;
  for (std::size_t i = 0; i < layer.x.size(); ++i) {
    const QPointF point = frame.toPixel(layer.x[i], layer.y[i]);
    if (!across.contains(point.x()) || !down.contains(point.y())) continue;
    visible.push_back(point);
    if (!layer.values.empty()) values.push_back(layer.values[i]);
  }
  if (visible.size() > kMostShapes) return paintDots(painter, visible, area);
  const double radius = std::clamp(area.width() / 20 / std::sqrt(visible.size() + 1), 1.4, kLargestRadius);
  for (std::size_t i = 0; i < visible.size(); ++i) {
    if (!values.empty()) painter.setBrush(colourFor(values[i], frame));
    paintPoint(painter, visible[i], radius, layer.ink);
  }
}

void paintBoxes(QPainter& painter, const Layer& layer, const Frame& frame) {
  const auto& [left, right] = frame.figure().x.limits;
  const auto& [bottom, top] = frame.figure().y.limits;
  const auto corner = [&](double x, double y) {
    return frame.toPixel(std::clamp(x, left, right), std::clamp(y, bottom, top));
  };
  QList<QRectF> boxes;
  for (std::size_t i = 0; i < layer.x.size(); ++i) {
    const QRectF box =
        QRectF(corner(layer.x[i], layer.y[i]), corner(layer.right[i], layer.upper[i])).normalized();
    if (!box.isEmpty()) boxes.push_back(box);
  }
  painter.drawRects(boxes);
}

void paintCounts(QPainter& painter, const Layer& layer, const Frame& frame, const QPalette& palette) {
  for (std::size_t i = 0; i < layer.x.size(); ++i) {
    const QRectF cell(frame.toPixel(layer.x[i] - 0.5, layer.y[i] + 0.5),
                      frame.toPixel(layer.x[i] + 0.5, layer.y[i] - 0.5));
    QColor fill = colourOf(layer, palette);
    fill.setAlphaF(static_cast<float>(std::lerp(0.08, 1, layer.upper[i])));
    painter.fillRect(cell, fill);
    const QString text = QString::number(std::lround(layer.values[i]));
    const QSizeF size = painter.fontMetrics().size(0, text);
    painter.setPen(layer.upper[i] > 0.7 ? palette.base().color() : palette.text().color());
    if (size.width() < cell.width() && size.height() < 1.2 * cell.height())
      painter.drawText(cell, Qt::AlignCenter, text);
  }
}

void paintSegments(QPainter& painter, const Layer& layer, const Frame& frame) {
  constexpr double kReach = 1e6;
  const Figure& figure = frame.figure();
  const auto inSquare = [&](double x, double y) {
    return Point{std::clamp(figure.x.limits.shareOf(x), -kReach, kReach),
                 std::clamp(figure.y.limits.shareOf(y), -kReach, kReach)};
  };
  const auto toPixel = [&](Point point) {
    return frame.toPixel(figure.x.limits.at(point.x), figure.y.limits.at(point.y));
  };
  for (std::size_t i = 0; i < layer.x.size(); ++i) {
    if (const auto inside =
            clipped(inSquare(layer.x[i], layer.y[i]), inSquare(layer.right[i], layer.upper[i]))) {
      painter.drawLine(toPixel(inside->first), toPixel(inside->second));
    }
  }
}

// The values are interpolated, and not their colours, so that a colour always means what the bar says.
void paintField(QPainter& painter, const Layer& layer, const Frame& frame) {
  constexpr int kLevels = 256;
  constexpr int kMostPixels = 360;
  const QRectF area = frame.area();
  std::array<QRgb, kLevels> colours{};
  for (int level = 0; level < kLevels; ++level)
    colours[level] = colourAt(frame.figure().colourBar->scale, level / (kLevels - 1.0)).rgb();
  QImage image(area.size().toSize().boundedTo({kMostPixels, kMostPixels}), QImage::Format_ARGB32);
  for (int row = 0; row < image.height(); ++row) {
    const double y = frame.figure().y.limits.at(1 - (row + 0.5) / image.height());
    auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(row));
    for (int column = 0; column < image.width(); ++column) {
      const double value = fieldAt(layer, frame.figure().x.limits.at((column + 0.5) / image.width()), y);
      const double share = std::clamp(frame.figure().colourBar->axis.limits.shareOf(value), 0.0, 1.0);
      pixels[column] = std::isnan(share) ? 0 : colours[static_cast<std::size_t>(share * (kLevels - 1))];
    }
  }
  painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::LosslessImageRendering);
  painter.drawImage(area, image);
}

}  // namespace

bool liesBehindBands(const Layer& layer) {
  constexpr std::size_t kCrowd = 1500;
  return layer.mark == Mark::field || (layer.mark == Mark::boxes && layer.ink != Ink::emphasis) ||
         (layer.ink == Ink::data && layer.x.size() > kCrowd);
}

void paintMarks(QPainter& painter, const Layer& layer, const Frame& frame, const QPalette& palette) {
  painter.save();
  pickUpInk(painter, layer, palette);
  if (layer.mark == Mark::points) paintPoints(painter, layer, frame);
  if (layer.mark == Mark::boxes) paintBoxes(painter, layer, frame);
  if (layer.mark == Mark::segments) paintSegments(painter, layer, frame);
  if (layer.mark == Mark::counts) paintCounts(painter, layer, frame, palette);
  if (layer.mark == Mark::field) paintField(painter, layer, frame);
  painter.restore();
}

void paintKey(QPainter& painter, const QRectF& box, const Layer& layer, const QPalette& palette) {
  painter.save();
  pickUpInk(painter, layer, palette);
  const QRectF swatch = box.adjusted(0, 2, 0, -2);
  if (layer.mark == Mark::points) {
    paintPoint(painter, box.center(), kLargestRadius, layer.ink);
  } else if (layer.mark == Mark::line || layer.mark == Mark::segments) {
    painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()));
  } else {
    // In the plot, the inner band lies on the outer one.
    if (layer.ink == Ink::functionBand)
      painter.fillRect(swatch, colourOf({Mark::band, Ink::observationBand, ""}, palette));
    painter.drawRect(swatch);
  }
  painter.restore();
}

}  // namespace gpscope::ui
