#include "core/sorting.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>

#include "core/host_memory.hpp"
#include "core/matrix.hpp"

namespace gpscope {
namespace {

/// An integer that orders as the value does.
std::uint64_t keyOf(double value) {
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63U;
  const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);  // the sum has no negative zero
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

}  // namespace

void sortAscending(std::span<double> values) {
  hwy::Sorter()(values.data(), values.size(), hwy::SortAscending());
}

std::vector<Index> ascendingOrder(std::span<const double> values) {
  std::vector<Index> order = sequence(std::ssize(values));
  if (std::ranges::is_sorted(values)) return order;
  std::vector<hwy::uint128_t> records;
  reserveLarge(records, values.size());
  for (std::size_t i = 0; i < values.size(); ++i) records.push_back({.lo = i, .hi = keyOf(values[i])});
  hwy::Sorter()(records.data(), records.size(), hwy::SortAscending());
  std::ranges::transform(records, order.begin(),
                         [](const hwy::uint128_t& record) { return static_cast<Index>(record.lo); });
  return order;
}

}  // namespace gpscope
