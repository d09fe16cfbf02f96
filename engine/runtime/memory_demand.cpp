#include "runtime/memory_demand.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace gpscope {
namespace {

/// The next smaller number of two significant digits.
Index roundNumberBelow(Index count) {
  Index unit = 1;
  while ((count - 1) / unit >= 100) unit *= 10;
  return (count - 1) / unit * unit;
}

}  // namespace

void MemoryDemand::refuse(const std::string& device, double available, double held) const {
  Index fitting = count;
  while (fitting > 0 && bytesFor(fitting) > available) fitting = roundNumberBelow(fitting);
  throw MemoryShortage(fmt::format("{} needs {} of memory on {}, but {} is available{}.", job,
                                   formatBytes(held + bytes()), device, formatBytes(held + available),
                                   fitting > 0 ? ", which is enough for " + countOf(fitting, noun) : ""));
}

}  // namespace gpscope
