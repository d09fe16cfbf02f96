#include "ui/plot/chart.hpp"

#include <QAreaSeries>
#include <QChartView>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>
#include <array>

#include "ui/plot/geometry.hpp"
#include "ui/plot/marks.hpp"
#include "ui/theme.hpp"

namespace gpscope::ui {
namespace {

/// Lines that would need more are so often out of view that the rest would not be missed.
constexpr std::size_t kMostStretches = 300;

QList<QPointF> pointsOf(const Polyline& line) {
  QList<QPointF> points;
  for (const auto& [x, y] : line) points.emplace_back(x, y);
  return points;
}

/// All that is not a line or a band. A scatter series would make an item of each point, and take a hundred
/// times as long.
class MarksItem : public QGraphicsItem {
 public:
  MarksItem(const Chart& owner, bool isBackdrop, QGraphicsItem* parent)
      : QGraphicsItem(parent), owner_(owner), isBackdrop_(isBackdrop) {}

  QRectF boundingRect() const override { return {0, 0, QWIDGETSIZE_MAX, QWIDGETSIZE_MAX}; }

  void paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) override {
    if (isBackdrop_) {
      painter->setRenderHint(QPainter::Antialiasing, false);
      painter->setFont(owner_.font());
      painter->fillRect(owner_.rect(), owner_.palette().base());
      owner_.frame().paint(*painter, owner_.palette());
    }
    for (const Layer& layer : owner_.figure().layers) {
      if (liesBehindBands(layer) == isBackdrop_)
        paintMarks(*painter, layer, owner_.frame(), owner_.palette());
    }
  }

 private:
  const Chart& owner_;
  bool isBackdrop_;
};

}  // namespace

/// From the back: the frame and large marks, bands, small marks, lines. Series are reused, since adding one
/// is slow. Their axes are always the unit square: Qt Charts takes very small or very close limits for equal.
class Chart::Canvas : public QChartView {
 public:
  explicit Canvas(Chart& owner) : QChartView(&owner), owner_(owner) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setFocusPolicy(Qt::NoFocus);
    setAcceptDrops(false);
    setRenderHint(QPainter::Antialiasing);
    setViewportUpdateMode(FullViewportUpdate);
    scene()->setItemIndexMethod(QGraphicsScene::NoIndex);
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->setMargins({});
    for (const Qt::Alignment side : {Qt::AlignBottom, Qt::AlignLeft}) {
      auto* axis = new QValueAxis;
      axis->setRange(0, 1);
      axis->hide();
      chart()->addAxis(axis, side);
    }
    for (QAreaSeries*& band : bands_)
      band = added(new QAreaSeries(new QLineSeries(this), new QLineSeries(this)));
    (new MarksItem(owner, true, chart()))->setZValue(-10);
    // Series lie one level below the legend, in the order in which they were added.
    (new MarksItem(owner, false, chart()))->setZValue(chart()->legend()->zValue() - 1);
  }

  void refresh() {
    chart()->setPlotArea(owner_.frame().area());
    bandsInUse_ = linesInUse_ = 0;
    // Backwards, so that the layers that the legend names first are on top.
    for (Index i = std::ssize(owner_.figure().layers) - 1; i >= 0; --i) {
      const Layer& layer = owner_.figure().layers[i];
      if (layer.mark == Mark::band) showBand(layer);
      if (layer.mark == Mark::line) showLine(layer);
    }
    for (std::size_t i = 0; i < bands_.size(); ++i) bands_[i]->setVisible(i < bandsInUse_);
    for (std::size_t i = 0; i < lines_.size(); ++i) lines_[i]->setVisible(i < linesInUse_);
    viewport()->update();
  }

  void paintOnto(QPainter& painter) {
    chart()->resize(owner_.size());
    chart()->layout()->activate();
    painter.setRenderHint(QPainter::Antialiasing);
    scene()->render(&painter, owner_.rect(), owner_.rect());
  }

 private:
  template <class Series>
  Series* added(Series* series) {
    chart()->addSeries(series);
    for (QAbstractAxis* axis : chart()->axes()) series->attachAxis(axis);
    return series;
  }

  void showBand(const Layer& layer) {
    QAreaSeries& band = *bands_.at(bandsInUse_++);
    band.setPen(Qt::NoPen);
    band.setBrush(colourOf(layer, owner_.palette()));
    band.lowerSeries()->replace(pointsOf(clippedEdge(owner_.figure(), layer.x, layer.y)));
    band.upperSeries()->replace(pointsOf(clippedEdge(owner_.figure(), layer.x, layer.upper)));
  }

  void showLine(const Layer& layer) {
    for (const Polyline& stretch : clippedLine(owner_.figure(), layer.x, layer.y)) {
      if (linesInUse_ == kMostStretches) return;
      if (linesInUse_ == lines_.size()) lines_.push_back(added(new QLineSeries));
      QLineSeries& line = *lines_[linesInUse_++];
      line.setPen(penOf(layer, owner_.palette()));
      line.replace(pointsOf(stretch));
    }
  }

  const Chart& owner_;
  std::array<QAreaSeries*, 2> bands_{};
  std::vector<QLineSeries*> lines_;
  std::size_t bandsInUse_ = 0;
  std::size_t linesInUse_ = 0;
};

Chart::Chart() : canvas_(new Canvas(*this)) { layOut(); }

Chart::~Chart() = default;

void Chart::setFigure(Figure figure) {
  figure_ = std::move(figure);
  if (const QString name = QString::fromStdString(figure_.name); !name.isEmpty() && name != objectName()) {
    setObjectName(name);
    setAccessibleName(name);
  }
  layOut();
}

void Chart::paintOnto(QPainter& painter) {
  layOut();
  canvas_->paintOnto(painter);
}

void Chart::resizeEvent(QResizeEvent* /*event*/) {
  canvas_->setGeometry(rect());
  layOut();
}

void Chart::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) layOut();
}

void Chart::layOut() {
  frame_ = std::make_unique<Frame>(figure_, size(), font());
  canvas_->refresh();
}

}  // namespace gpscope::ui
