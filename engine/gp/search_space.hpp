#pragma once

#include <span>
#include <vector>

#include "gp/scales.hpp"

namespace gpscope {

/// The free parameters of a model as a point in a box. A coordinate is the logarithm of a value over its
/// value at the start, so the start is the origin and units do not matter.
class SearchSpace {
 public:
  struct Coordinate {
    Index parameter = 0;  ///< its place in parametersOf()
    double origin = 0;
    Interval bounds;
    /// A period is stretched by the number of cycles in the data, since its optimum is that much sharper.
    double stretch = 1;

    double of(double value) const;
  };

  /// The bounds are widened to take in the values in `given`.
  SearchSpace(Model start, const Model& given, const DataScales& scales);

  const std::vector<Coordinate>& coordinates() const { return coordinates_; }
  Model modelAt(std::span<const double> point) const;
  /// From a gradient by each of the model's parameters itself.
  void toCoordinates(const Model& model, std::span<const double> byValue,
                     std::span<double> byCoordinate) const;

 private:
  Model start_;
  std::vector<Coordinate> coordinates_;
};

}  // namespace gpscope
