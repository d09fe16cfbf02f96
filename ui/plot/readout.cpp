#include "ui/plot/readout.hpp"

#include <fmt/core.h>

#include "ui/plot/ticks.hpp"

namespace gpscope::ui {
namespace {

/// The interval of an even grid that holds a value, and how far along it that lies.
std::pair<std::size_t, double> placeIn(std::span<const double> grid, double value) {
  const double place =
      Limits{grid.front(), grid.back()}.shareOf(value) * static_cast<double>(grid.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), grid.size() - 2);
  return {below, place - static_cast<double>(below)};
}

double valueAt(std::span<const double> xs, std::span<const double> ys, double x) {
  const std::size_t above = std::ranges::lower_bound(xs, x) - xs.begin();
  if (above == xs.size() || xs[above] == x) return above == xs.size() ? kMissing : ys[above];
  return above == 0 ? kMissing
                    : std::lerp(ys[above - 1], ys[above], Limits{xs[above - 1], xs[above]}.shareOf(x));
}

std::string describe(const Figure& figure, const Layer& layer, double x, double y) {
  if (layer.mark == Mark::field) {
    const Axis& bar = figure.colourBar->axis;
    return fmt::format("\n{}: {}\n{}: {}", figure.y.title, formatValue(y, figure.y), bar.title,
                       formatValue(fieldAt(layer, x, y), bar));
  }
  if (layer.name.empty() || layer.ink == Ink::sample ||
      (layer.mark != Mark::line && layer.mark != Mark::band))
    return {};
  const double value = valueAt(layer.x, layer.y, x);
  if (std::isnan(value)) return {};
  const std::string text = fmt::format("\n{}: {}", layer.name, formatValue(value, figure.y));
  return layer.mark == Mark::band ? text + " to " + formatValue(valueAt(layer.x, layer.upper, x), figure.y)
                                  : text;
}

}  // namespace

double fieldAt(const Layer& field, double x, double y) {
  if (!Limits{field.x.front(), field.x.back()}.contains(x) ||
      !Limits{field.y.front(), field.y.back()}.contains(y))
    return kMissing;
  const auto [column, across] = placeIn(field.x, x);
  const auto [row, up] = placeIn(field.y, y);
  const double* lower = &field.values[column + row * field.x.size()];
  const double* higher = lower + field.x.size();
  return (1 - up) * (lower[0] + across * (lower[1] - lower[0])) +
         up * (higher[0] + across * (higher[1] - higher[0]));
}

std::string readout(const Figure& figure, double x, double y) {
  std::string values;
  for (const Layer& layer : figure.layers) values += describe(figure, layer, x, y);
  const auto labelled = [](const Axis& axis, double value) {
    return (axis.title.empty() ? "" : axis.title + ": ") + formatValue(value, axis);
  };
  return labelled(figure.x, x) + (values.empty() ? '\n' + labelled(figure.y, y) : values);
}

}  // namespace gpscope::ui
