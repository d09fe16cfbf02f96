#pragma once

#include <string>

namespace gpscope {

/// The CPU, or one card.
struct DeviceId {
  int gpu = -1;

  bool isGpu() const { return gpu >= 0; }
  /// "cpu" or "gpu:0".
  std::string name() const { return isGpu() ? "gpu:" + std::to_string(gpu) : "cpu"; }
  auto operator<=>(const DeviceId&) const = default;
};

}  // namespace gpscope
