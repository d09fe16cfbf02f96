#pragma once

#include "runtime/team.hpp"

namespace gpscope {

/// Equal stretches of memory on each device of a team, each for one band that lives elsewhere.
class Slots {
 public:
  /// Two for the bands that a product's rows and its result are in, and two that take turns at arriving.
  static constexpr Index kFewest = 4;

  Slots(const Team& team, Index valuesEach, Index count) : valuesEach_(valuesEach), count_(count) {
    for (Backend* device : team.devices)
      buffers_.push_back(device->allocate(valuesEach * count, Memory::device));
  }

  Index valuesEach() const { return valuesEach_; }
  Index count() const { return count_; }
  double bytes() const { return static_cast<double>(valuesEach_ * count_) * sizeof(double); }
  double* at(int device, Index slot) const { return buffers_[device].get() + slot * valuesEach_; }

 private:
  Index valuesEach_;
  Index count_;
  std::vector<Buffer> buffers_;
};

}  // namespace gpscope
