#pragma once

#include "choice/features.hpp"
#include "choice/variant.hpp"

namespace gpscope {

struct Hardware {
  int threads = 1;
  std::optional<GpuInfo> gpu{};  ///< if one is being considered
  int cards = 1;                 ///< like that one

  bool operator==(const Hardware&) const = default;
};

struct Seconds {
  double factor = 0;  ///< saved if the variant has been used on this problem already
  double rest = 0;

  double total() const { return factor + rest; }
};

/// From counts of operations, and the rates of a typical machine. They are the same for all settings of a
/// solver on a device, and decide until GPScope has been tuned.
Seconds builtInSeconds(const Variant& variant, const Structure& structure, const Work& work,
                       const Hardware& hardware);

/// For each member of a batch.
double secondsInBatch(bool onGpu, const Structure& structure, const Work& work, const Hardware& hardware);

/// For a tiled variant.
Index tileSizeOf(const Variant& variant, const Structure& structure, const Work& work,
                 const Backend& backend);

}  // namespace gpscope
