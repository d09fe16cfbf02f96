#include "gp/search_space.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gpscope {

double SearchSpace::Coordinate::of(double value) const { return stretch * std::log(value / origin); }

SearchSpace::SearchSpace(Model start, const Model& given, const DataScales& scales)
    : start_(std::move(start)) {
  constexpr double kRoomAroundGiven = 100;
  const Kernel& kernel = start_.kernel;
  const std::vector<ParameterId> ids = parameterIds(kernel);
  const std::vector<Parameter> parameters = parametersOf(std::as_const(start_));
  const std::vector<Parameter> givenParameters = parametersOf(given);
  for (Index i = 0; i < std::ssize(parameters); ++i) {
    if (parameters[i].fixed) continue;
    const bool isNoise = i == std::ssize(ids);
    Interval bounds = isNoise ? scales.noiseBounds() : scales.bounds(kernel, ids[i]);
    const bool isFirm = isNoise && scales.areNoiseBoundsFirm();
    if (const double value = givenParameters[i].value.value_or(0); value > 0 && !isFirm) {
      // A value that an earlier fit left at a bound must not push it further each time.
      bounds.low = value < bounds.low / 2 ? value / kRoomAroundGiven : std::min(bounds.low, value);
      bounds.high = value > bounds.high * 2 ? value * kRoomAroundGiven : std::max(bounds.high, value);
    }
    const double origin = std::clamp(parameters[i].value.value(), bounds.low, bounds.high);
    const bool isPeriod =
        !isNoise && ids[i].role == Role::shape && kernel.terms[ids[i].term].kind == TermKind::periodic;
    const double cycles = isPeriod ? scales.plausible(kernel, ids[i]).high / origin : 0;
    coordinates_.push_back({i, origin, bounds, std::max(1.0, 5 * cycles)});
  }
}

Model SearchSpace::modelAt(std::span<const double> point) const {
  Model model = start_;
  const std::vector<Parameter*> parameters = parametersOf(model);
  for (std::size_t i = 0; i < coordinates_.size(); ++i) {
    const Coordinate& coordinate = coordinates_[i];
    parameters[coordinate.parameter]->value = coordinate.origin * std::exp(point[i] / coordinate.stretch);
  }
  return model;
}

void SearchSpace::toCoordinates(const Model& model, std::span<const double> byValue,
                                std::span<double> byCoordinate) const {
  const std::vector<Parameter> parameters = parametersOf(model);
  for (std::size_t i = 0; i < coordinates_.size(); ++i) {
    const Coordinate& coordinate = coordinates_[i];
    byCoordinate[i] =
        byValue[coordinate.parameter] * parameters[coordinate.parameter].value.value() / coordinate.stretch;
  }
}

}  // namespace gpscope
