#include "core/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace gpscope {

// Without branches, which random values would mispredict.
std::pair<double, double> boundsOf(std::span<const double> values) {
  std::pair bounds(values.front(), values.front());
  for (const double value : values) bounds = {std::min(bounds.first, value), std::max(bounds.second, value)};
  return bounds;
}

Summary summarise(std::span<const double> values) {
  if (values.empty()) return {};
  const auto [minimum, maximum] = boundsOf(values);
  const auto count = static_cast<double>(values.size());
  // Sums are taken from the minimum, so that a large offset costs no digits.
  double sum = 0;
  for (const double value : values) sum += value - minimum;
  const double mean = minimum + sum / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {minimum, maximum, mean, std::sqrt(squares / count)};
}

double quantile(std::vector<double> values, double share) {
  const auto at = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

double median(std::span<const double> values) { return quantile({values.begin(), values.end()}, 0.5); }

std::vector<double> evenlySpaced(double first, double last, Index count) {
  std::vector<double> values(count);
  const auto intervals = static_cast<double>(std::max<Index>(count - 1, 1));
  for (Index i = 0; i < count; ++i) values[i] = std::lerp(first, last, static_cast<double>(i) / intervals);
  return values;
}

}  // namespace gpscope
