#include "ui/state/choices.hpp"

namespace gpscope::ui {

double allowedValue(const Variable& variable, double value) {
  return variable.isCategorical()
             ? std::clamp(std::round(value), 0.0, static_cast<double>(variable.inputs.size() - 1))
             : value;
}

Index axisOf(const CurveChoice& choice, const Prepared& data) {
  if (choice.axis >= kRowAxis && choice.axis < std::ssize(data.dataset.variables)) return *choice.axis;
  return data.options.lags > 1 ? kRowAxis : 0;
}

Mode modeOf(const CurveChoice& choice, const Prepared& data) {
  const std::size_t count = data.dataset.variables.size();
  if (count == 1) return Mode::slice;
  return choice.mode.value_or(data.options.lags > 1 ? Mode::slice : count == 2 ? Mode::map : Mode::profiler);
}

std::pair<Index, Index> mapAxesOf(const CurveChoice& choice, const Prepared& data) {
  const Index count = std::ssize(data.dataset.variables);
  const Index first = std::max<Index>(0, axisOf(choice, data));
  if (choice.secondAxis >= 0 && choice.secondAxis < count && choice.secondAxis != first)
    return {first, *choice.secondAxis};
  return first + 1 < count ? std::pair(first, first + 1) : std::pair(first - 1, first);
}

Range profiledVariables(const CurveChoice& choice, const Prepared& data) {
  constexpr Index kMostProfiles = 12;
  const Index count = std::ssize(data.dataset.variables);
  const Index first = std::clamp<Index>(axisOf(choice, data) - kMostProfiles / 2, 0,
                                        std::max<Index>(0, count - kMostProfiles));
  return {first, std::min(first + kMostProfiles, count)};
}

std::vector<double> pointOf(const CurveChoice& choice, const Prepared& data) {
  if (choice.point.size() != data.typical.size()) return data.typical;
  std::vector<double> point(choice.point.size());
  std::ranges::transform(data.dataset.variables, choice.point, point.begin(), allowedValue);
  return point;
}

Limits rangeOf(const CurveChoice& choice, const Prepared& data) {
  return choice.range ? *choice.range : extentOf(data, axisOf(choice, data));
}

Limits extentOf(const Prepared& data, Index axis) {
  Limits range;
  for (const Observations* rows : {&data.dataset.training, &data.dataset.heldOut, &data.excluded}) {
    range.include(positionsOf(data, *rows, axis));
  }
  if (axis != kRowAxis && data.dataset.variables[axis].isCategorical())
    return {range.low - 0.5, range.high + 0.5};
  return range.padded(axis == kRowAxis ? 0.01 : 0.05);
}

std::optional<Index> componentOf(const CurveChoice& choice, const Kernel& kernel) {
  const Index count = std::ssize(components(kernel));
  return count > 1 && choice.component >= 0 && choice.component < count ? choice.component : std::nullopt;
}

std::vector<double> positionsOf(const Prepared& data, const Observations& rows, Index axis) {
  if (axis != kRowAxis) return inputColumns({&data.dataset.variables[axis], 1}, rows.inputs).front().values;
  std::vector<double> positions(rows.rows.size());
  std::ranges::transform(rows.rows, positions.begin(),
                         [](Index row) { return static_cast<double>(row + 1); });
  return positions;
}

}  // namespace gpscope::ui
