#include "ui/plot/rendering.hpp"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "core/errors.hpp"
#include "ui/plot/chart.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

constexpr double kMillimetresInInch = 25.4;
constexpr int kFontUnits = 12;

/// Figures are laid out in these units. Their text is then 8 points high, unless it would crowd them.
int unitsInInch(const Sheet& sheet, const ImageOptions& options) {
  constexpr QSizeF kLeastRoom(230, 150);
  const double perMm = std::max(sheet.columns * kLeastRoom.width() / options.widthMm,
                                sheet.rows() * kLeastRoom.height() / options.heightMm);
  return std::max(108, qRound(perMm * kMillimetresInInch));
}

QSize sizeAt(const ImageOptions& options, double dotsPerInch) {
  return (QSizeF(options.widthMm, options.heightMm) * dotsPerInch / kMillimetresInInch).toSize();
}

void paint(const Sheet& sheet, QSize size, QPaintDevice& device, double scale = 1) {
  constexpr int kMargin = 14;
  Chart chart;
  QFont font = chart.font();
  font.setPixelSize(kFontUnits);
  font.setHintingPreference(QFont::PreferNoHinting);
  chart.setFont(font);
  chart.setPalette(paletteOf(Theme::light));

  QPainter painter(&device);
  painter.scale(scale, scale);
  painter.setFont(font);
  const QRect room = QRect({}, size).adjusted(kMargin, 0, -kMargin, -4);
  const int flags = Qt::TextWordWrap | Qt::AlignBottom;
  painter.fillRect(QRect({}, size + QSize(1, 1)), Qt::white);
  painter.drawText(room, flags, toQt(sheet.caption));
  const int captionHeight =
      sheet.caption.empty() ? 0 : painter.boundingRect(room, flags, toQt(sheet.caption)).height() + 4;
  chart.resize(size.width() / sheet.columns, (size.height() - captionHeight) / std::max(1, sheet.rows()));
  for (int i = 0; i < std::ssize(sheet.figures); ++i) {
    chart.setFigure(sheet.figures[i]);
    painter.save();
    painter.translate(QPoint(i % sheet.columns * chart.width(), i / sheet.columns * chart.height()));
    chart.paintOnto(painter);
    painter.restore();
  }
}

std::string renderPng(const Sheet& sheet, const ImageOptions& options) {
  constexpr double kMostPixels = 100e6;
  const QSize pixels = sizeAt(options, options.dotsPerInch);
  if (static_cast<double>(pixels.width()) * pixels.height() > kMostPixels) {
    throw InputError("A PNG is limited to 100 million pixels. Lower its resolution, or use PDF or SVG.");
  }
  QImage image(pixels, QImage::Format_RGB32);
  paint(sheet, sizeAt(options, unitsInInch(sheet, options)), image,
        options.dotsPerInch / unitsInInch(sheet, options));
  const int dotsPerMetre = qRound(options.dotsPerInch * 1000 / kMillimetresInInch);
  image.setDotsPerMeterX(dotsPerMetre);
  image.setDotsPerMeterY(dotsPerMetre);
  return toPng(image);
}

}  // namespace

std::optional<ImageFormat> findImageFormat(std::string_view name) {
  const auto* found = std::ranges::find(kImageFormatNames, name);
  if (found == kImageFormatNames.end()) return std::nullopt;
  return static_cast<ImageFormat>(found - kImageFormatNames.begin());
}

std::string render(const Sheet& sheet, const ImageOptions& options) {
  if (options.format == ImageFormat::png) return renderPng(sheet, options);
  const QSize size = sizeAt(options, unitsInInch(sheet, options));
  QBuffer buffer;
  buffer.open(QBuffer::WriteOnly);
  if (options.format == ImageFormat::svg) {
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(unitsInInch(sheet, options));
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    svg.setTitle("GPScope");
    paint(sheet, size, svg);
  } else {
    QPdfWriter pdf(&buffer);
    pdf.setCreator("GPScope");
    pdf.setResolution(unitsInInch(sheet, options));
    pdf.setPageSize(
        QPageSize({options.widthMm, options.heightMm}, QPageSize::Millimeter, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paint(sheet, size, pdf);
  }
  return buffer.data().toStdString();
}

}  // namespace gpscope::ui
