#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/matrix.hpp"
#include "data/table.hpp"
#include "ui/state/limits.hpp"

// A plot as plain data: what it shows, with no word on how or where it is drawn.

namespace gpscope::ui {

enum class Mark {
  band,      ///< between `y` and `upper`, over ascending `x`
  line,      ///< over ascending `x`
  points,    ///< filled by the colour bar if they have `values`
  boxes,     ///< from each `x` and `y` to its `right` and `upper`, which may be infinite
  segments,  ///< likewise
  counts,    ///< `values` as text, on cells of one unit with the opacity in `upper`
  field,     ///< `values` at each `x` and `y`, the first running fastest; both are evenly spaced
};

/// What a layer means. The theme turns it into a colour and a stroke.
enum class Ink {
  data,
  dataOnField,  ///< in fixed colours, as the field is
  choiceOnField,
  heldOut,
  excluded,
  suggestion,
  prediction,
  secondPrediction,
  functionBand,
  observationBand,
  sample,
  extrapolation,
  guide,
  emphasis,
  marker,        ///< of a place that the user has chosen
  series,        ///< one of several alike, told apart by `hue`
  region,        ///< the same, paler
  task,          ///< whose `hue` is its kind
  finishedTask,  ///< the same, paler
  zeroTile,
};

struct Layer {
  Mark mark;
  Ink ink;
  std::string name;  ///< for the legend; empty to stay out of it
  std::vector<double> x{};
  std::vector<double> y{};
  std::vector<double> upper{};
  std::vector<Index> rows{};  ///< each point's row of the table, if it can be clicked
  std::vector<double> right{};
  std::vector<double> values{};
  int hue = 0;

  /// For boxes and segments.
  void add(Limits across, Limits up) {
    x.push_back(across.low);
    right.push_back(across.high);
    y.push_back(up.low);
    upper.push_back(up.high);
  }
};

constexpr Limits kEverywhere{-std::numeric_limits<double>::infinity(),
                             std::numeric_limits<double>::infinity()};

struct Axis {
  std::string title{};
  Limits limits{0, 1};
  ColumnType type = ColumnType::number;
  std::vector<std::string> categories{};  ///< if any, they label 0, 1, 2, ...
  bool isLog = false;                     ///< its limits and its layers' values are logarithms to base 10
  bool isDuration = false;                ///< in seconds
  bool hasGrid = true;
};

/// An axis for a column's values, with its unit in the title.
inline Axis axisFor(const Column& column, Limits limits = {0, 1}) {
  return {column.unit.empty() ? column.name : column.name + " (" + column.unit + ")", limits, column.type,
          column.categories};
}

enum class ColourScale { levels, amounts, signs };

struct ColourBar {
  Axis axis;
  ColourScale scale = ColourScale::levels;
};

/// All its text is plain.
struct Figure {
  std::string name{};  ///< for choosing it, and for screen readers; it is not drawn
  Axis x{};
  Axis y{};
  std::vector<Layer> layers{};
  std::string caption{};
  std::optional<ColourBar> colourBar{};
  bool hasLegend = true;
  bool hasEqualScales = false;
};

/// A figure without layers shows only its caption, in its middle.
inline Figure orHint(Figure figure, const std::string& hint) {
  if (figure.layers.empty()) figure.caption = hint;
  return figure;
}

/// Figures that belong together, in a grid.
struct Sheet {
  std::vector<Figure> figures{};
  int columns = 1;
  std::string caption{};

  int rows() const { return static_cast<int>(divideRoundingUp(std::ssize(figures), columns)); }
};

}  // namespace gpscope::ui
