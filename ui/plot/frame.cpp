#include "ui/plot/frame.hpp"

#include <QPainter>
#include <QPalette>

#include "core/statistics.hpp"
#include "ui/plot/marks.hpp"
#include "ui/theme.hpp"

namespace gpscope::ui {
namespace {

constexpr double kGap = 6;
constexpr double kEdge = 14;
constexpr double kBarWidth = 10;
constexpr int kMostCaptionLines = 3;

double keyWidthOf(const Layer& layer) {
  return layer.ink == Ink::task || layer.mark == Mark::points ? 8 : 18;
}

}  // namespace

Frame::Frame(const Figure& figure, QSizeF size, const QFont& font)
    : figure_(figure), size_(size), metrics_(font) {
  const double line = metrics_.height();
  const QRectF room(kEdge, 0, size.width() - 2 * kEdge, kMostCaptionLines * line);
  const double caption =
      figure.caption.empty()
          ? 0
          : metrics_.boundingRect(room, Qt::TextWordWrap, QString::fromStdString(figure.caption)).height();
  captionBox_ = {kEdge, 0, room.width(), std::min(caption, room.height())};
  captionBox_.moveBottom(size.height() - kGap);

  const double top = layOutLegend() + 1.5 * kGap;
  const double below = (figure.x.title.empty() ? line : 2 * line + kGap) + (caption > 0 ? kGap : 0);
  const double height = std::max(1.0, captionBox_.top() - below - top);
  const int most = std::max(4, static_cast<int>(height / (2.5 * line)));
  yTicks_ = ticksOf(
      figure.y, figure.y.categories.empty() ? most : std::max(1, static_cast<int>(height / (0.95 * line))));
  if (figure.colourBar) colourTicks_ = ticksOf(figure.colourBar->axis, most);
  const double title = figure.y.title.empty() ? 0 : line + kGap / 2;
  const double left = std::ceil(2 * kGap + title + std::min(widthOf(yTicks_), size.width() / 3));
  const double right =
      figure.colourBar ? std::ceil(kBarWidth + 3.5 * kGap + widthOf(colourTicks_) + line) : kEdge;
  area_ = {left, std::round(top), std::max(1.0, size.width() - left - right), std::round(height)};
  if (figure.hasEqualScales) {
    const QPointF centre = area_.center();
    area_.setSize(
        QSizeF(figure.x.limits.width(), figure.y.limits.width()).scaled(area_.size(), Qt::KeepAspectRatio));
    area_.moveCenter(centre);
  }
  chooseXTicks();
}

void Frame::paint(QPainter& painter, const QPalette& palette) const {
  painter.setPen(faintText(palette, 0.7F));
  if (figure_.layers.empty())
    return painter.drawText(QRectF({}, size_).adjusted(kEdge, 0, -kEdge, 0),
                            Qt::AlignCenter | Qt::TextWordWrap, QString::fromStdString(figure_.caption));
  paintAxes(painter, palette);
  if (figure_.colourBar) paintColourBar(painter, palette);
  painter.setPen(faintText(palette, 0.7F));
  painter.drawText(captionBox_, Qt::TextWordWrap, QString::fromStdString(figure_.caption));
  painter.setPen(palette.text().color());
  paintTitles(painter);
  for (const auto& [layer, box] : legend_) {
    paintKey(painter, {box.topLeft(), QSizeF(keyWidthOf(*layer), box.height())}, *layer, palette);
    paintText(painter, box.adjusted(keyWidthOf(*layer) + kGap / 2, 0, 0, 0), Qt::AlignLeft, layer->name);
  }
}

double Frame::widthOf(const std::vector<Tick>& ticks) const {
  double widest = 0;
  for (const Tick& tick : ticks) {
    widest = std::max(widest, metrics_.horizontalAdvance(QString::fromStdString(tick.label).simplified()));
  }
  return widest + 2;
}

double Frame::layOutLegend() {
  QPointF next(kEdge, kGap);
  for (const Layer& layer : figure_.layers) {
    if (layer.name.empty() || !figure_.hasLegend) continue;
    const double width =
        keyWidthOf(layer) + kGap + metrics_.horizontalAdvance(QString::fromStdString(layer.name)) + 2;
    if (next.x() > kEdge && next.x() + width > size_.width()) next = {kEdge, next.y() + metrics_.height()};
    legend_.push_back({&layer, {next, QSizeF(width, metrics_.height())}});
    next.rx() += width + kGap;
  }
  if (next.y() > size_.height() / 3) legend_.clear();  // or it would leave no room for the plot
  return legend_.empty() ? 0 : next.y() - kGap + metrics_.height();
}

void Frame::chooseXTicks() {
  // A category cannot be guessed from its neighbours, so it is shortened before it is left out.
  const double widest = figure_.x.categories.empty() ? HUGE_VAL : 2.5 * metrics_.height();
  const auto areCrowded = [&] { return xTickSpacing() < std::min(widthOf(xTicks_) + kEdge, widest); };
  int most = std::max(
      4, static_cast<int>(area_.width() / ((figure_.x.categories.empty() ? 4 : 1.5) * metrics_.height())));
  do {
    xTicks_ = ticksOf(figure_.x, most);
  } while (--most > 0 && areCrowded());
}

double Frame::xTickSpacing() const {
  return xTicks_.size() > 1 ? toPixel(xTicks_[1].value, 0).x() - toPixel(xTicks_[0].value, 0).x() : HUGE_VAL;
}

void Frame::paintAxes(QPainter& painter, const QPalette& palette) const {
  const double line = metrics_.height();
  const auto paintTick = [&](const Axis& axis, const QLineF& grid, const QRectF& box, Qt::Alignment alignment,
                             const Tick& tick) {
    painter.setPen(faintText(palette, 0.1F));
    if (axis.hasGrid) painter.drawLine(grid.toLine());
    painter.setPen(faintText(palette, 0.75F));
    paintText(painter, box, alignment, tick.label);
  };
  for (const Tick& tick : xTicks_) {
    const double x = toPixel(tick.value, 0).x();
    const double width = std::min(widthOf({tick}), xTickSpacing() - kGap / 2);
    const double left = std::max(0.0, std::min(x - width / 2, size_.width() - width));
    paintTick(figure_.x, {x, area_.top(), x, area_.bottom()}, {left, area_.bottom() + kGap / 2, width, line},
              Qt::AlignHCenter, tick);
  }
  for (const Tick& tick : yTicks_) {
    const double y = toPixel(0, tick.value).y();
    paintTick(figure_.y, {area_.left(), y, area_.right(), y}, {0, y - line / 2, area_.left() - kGap, line},
              Qt::AlignRight, tick);
  }
  painter.setPen(faintText(palette, 0.3F));
  painter.drawRect(area_.toRect());
}

void Frame::paintTitles(QPainter& painter) const {
  const double line = metrics_.height();
  paintText(painter, {area_.left(), area_.bottom() + line + kGap, area_.width(), line}, Qt::AlignHCenter,
            figure_.x.title);
  paintUpright(painter, std::max(kGap, area_.left() - widthOf(yTicks_) - line - 1.5 * kGap), figure_.y.title);
  if (figure_.colourBar)
    paintUpright(painter, area_.right() + kBarWidth + 2.5 * kGap + widthOf(colourTicks_),
                 figure_.colourBar->axis.title);
}

void Frame::paintColourBar(QPainter& painter, const QPalette& palette) const {
  const QRectF bar(area_.right() + 1.5 * kGap, area_.top(), kBarWidth, area_.height());
  const double line = metrics_.height();
  QLinearGradient gradient(bar.bottomLeft(), bar.topLeft());
  for (const double share : evenlySpaced(0, 1, 9))
    gradient.setColorAt(share, colourAt(figure_.colourBar->scale, share));
  painter.fillRect(bar, gradient);
  painter.setPen(faintText(palette, 0.75F));
  for (const Tick& tick : colourTicks_) {
    const double y = bar.bottom() - figure_.colourBar->axis.limits.shareOf(tick.value) * bar.height();
    paintText(painter, {bar.right() + kGap / 2, y - line / 2, widthOf(colourTicks_), line}, Qt::AlignLeft,
              tick.label);
  }
}

void Frame::paintUpright(QPainter& painter, double left, const std::string& text) const {
  // A long title may reach as far past the area as the nearer edge of the figure allows.
  const double reach = std::min(area_.center().y(), size_.height() - area_.center().y());
  painter.save();
  painter.rotate(-90);
  paintText(painter, {-area_.center().y() - reach, left, 2 * reach, metrics_.height()}, Qt::AlignHCenter,
            text);
  painter.restore();
}

void Frame::paintText(QPainter& painter, const QRectF& box, Qt::Alignment alignment,
                      const std::string& text) const {
  painter.drawText(
      box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine,
      metrics_.elidedText(QString::fromStdString(text).simplified(), Qt::ElideMiddle, box.width()));
}

}  // namespace gpscope::ui
