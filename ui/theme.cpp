#include "ui/theme.hpp"

#include <QApplication>
#include <QPalette>
#include <QPen>
#include <array>

namespace gpscope::ui {
namespace {

constexpr QRgb kOrange = 0xe69f00;
constexpr QRgb kSkyBlue = 0x56b4e9;
constexpr QRgb kGreen = 0x009e73;
constexpr QRgb kYellow = 0xf0e442;
constexpr QRgb kBlue = 0x0072b2;
constexpr QRgb kVermilion = 0xd55e00;
constexpr QRgb kPurple = 0xcc79a7;
constexpr QRgb kGrey = 0x999999;

QColor thinned(QColor colour, float opacity) {
  colour.setAlphaF(opacity);
  return colour;
}

QColor seriesColour(int hue, bool isDark) {
  const std::array<QRgb, 10> colours{isDark ? kSkyBlue : kBlue,
                                     kVermilion,
                                     kGreen,
                                     kOrange,
                                     kPurple,
                                     isDark ? kYellow : kSkyBlue,
                                     kGrey,
                                     isDark ? 0x8877eeU : 0x332288U,
                                     0x999933,
                                     isDark ? 0xcc3377U : 0x882255U};
  if (hue < std::ssize(colours)) return colours.at(hue);
  constexpr int kGoldenAngle = 137;
  return QColor::fromHsl(hue * kGoldenAngle % 360, 170, 90 + 40 * (hue % 3));
}

}  // namespace

QPalette paletteOf(Theme theme) {
  static const QPalette system = QApplication::palette();
  if (theme == Theme::system) return system;
  const bool isDark = theme == Theme::dark;
  QPalette palette(QColor(isDark ? 0x414348 : 0xefefef));
  palette.setColor(QPalette::Base, isDark ? 0x1b1c1f : 0xffffff);
  palette.setColor(QPalette::Highlight, isDark ? 0x3d8fc4 : kBlue);
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::PlaceholderText, isDark ? 0xb0b0b0 : 0x707070);
  for (const QPalette::ColorRole role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
    palette.setColor(role, isDark ? 0xe8e8e8 : 0x000000);
    palette.setColor(QPalette::Disabled, role, isDark ? 0x808080 : kGrey);
  }
  return palette;
}

QColor colourOf(const Layer& layer, const QPalette& palette) {
  const bool isDark = palette.base().color().lightness() < palette.text().color().lightness();
  const QColor blue = isDark ? kSkyBlue : kBlue;
  // Kinds that share a colour belong to different solvers.
  constexpr std::array<QRgb, 10> kTasks{kGrey,   kGreen,  kVermilion, kOrange, kSkyBlue,
                                        kYellow, kPurple, kBlue,      kBlue,   kVermilion};
  switch (layer.ink) {
    case Ink::data: return faintText(palette, 0.7F);
    case Ink::dataOnField: return Qt::black;
    case Ink::choiceOnField: return kVermilion;
    case Ink::heldOut: return kOrange;
    case Ink::excluded: return kVermilion;
    case Ink::suggestion: return kGreen;
    case Ink::prediction: return blue;
    case Ink::secondPrediction: return kVermilion;
    case Ink::functionBand: return thinned(blue, 0.3F);
    case Ink::observationBand: return thinned(kSkyBlue, isDark ? 0.16F : 0.25F);
    case Ink::sample: return kPurple;
    case Ink::extrapolation: return faintText(palette, 0.07F);
    case Ink::guide: return kGrey;
    case Ink::marker: return faintText(palette, 0.6F);
    case Ink::emphasis: return palette.text().color();
    case Ink::series: return seriesColour(layer.hue, isDark);
    case Ink::region: return thinned(seriesColour(layer.hue, isDark), 0.25F);
    case Ink::zeroTile: return thinned(kGrey, 0.2F);
    case Ink::task: return kTasks.at(layer.hue);
    case Ink::finishedTask: return thinned(kTasks.at(layer.hue), 0.4F);
  }
  return {};
}

QPen penOf(const Layer& layer, const QPalette& palette) {
  const Ink ink = layer.ink;
  const bool isDashed = ink == Ink::guide || ink == Ink::secondPrediction;
  const bool isBold = ink == Ink::prediction || ink == Ink::series || ink == Ink::emphasis;
  return {colourOf(layer, palette), isBold ? 1.5 : 1, isDashed ? Qt::DashLine : Qt::SolidLine, Qt::RoundCap};
}

QColor colourAt(ColourScale scale, double share) {
  constexpr std::array<std::array<QRgb, 5>, 3> kAnchors{{{0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725},
                                                         {0xfff5e0, 0xfdc27c, 0xee7b3e, 0xb0304f, 0x451055},
                                                         {0x10508c, 0x74add1, 0xf7f7f7, 0xf0a15c, 0x9c3a06}}};
  const auto& anchors = kAnchors.at(static_cast<std::size_t>(scale));
  const double place = std::clamp(std::isnan(share) ? 0 : share, 0.0, 1.0) * (anchors.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), anchors.size() - 2);
  const auto mixed = [&](int (*channel)(QRgb)) {
    return qRound(
        std::lerp(channel(anchors[below]), channel(anchors[below + 1]), place - static_cast<double>(below)));
  };
  return {mixed(qRed), mixed(qGreen), mixed(qBlue)};
}

QColor faintText(const QPalette& palette, float opacity) { return thinned(palette.text().color(), opacity); }

}  // namespace gpscope::ui
