#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <vector>

namespace gpscope {

using Index = std::int64_t;

constexpr Index divideRoundingUp(Index value, Index divisor) { return (value + divisor - 1) / divisor; }
constexpr Index roundUp(Index value, Index multiple) { return divideRoundingUp(value, multiple) * multiple; }

/// The half-open interval [begin, end).
struct Range {
  Index begin = 0;
  Index end = 0;

  constexpr Index size() const { return end - begin; }
  constexpr bool empty() const { return end <= begin; }
  constexpr auto operator<=>(const Range&) const = default;
};

constexpr Range only(Index index) { return {index, index + 1}; }

/// Cuts a range at the multiples of `step`, so that pieces of different ranges line up.
inline std::vector<Range> split(Range range, Index step) {
  std::vector<Range> pieces;
  for (Index begin = range.begin; begin < range.end; begin = pieces.back().end) {
    pieces.push_back({begin, std::min(range.end, roundUp(begin + 1, step))});
  }
  return pieces;
}

}  // namespace gpscope
