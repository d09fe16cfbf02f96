#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/errors.hpp"
#include "core/index.hpp"

namespace gpscope {

/// A job was refused before it began.
struct MemoryShortage : ComputeError {
  using ComputeError::ComputeError;
};

/// The memory of a job, as it depends on how many rows or points the job has.
struct MemoryDemand {
  std::string job;  ///< "A fit of 100 rows"
  Index count = 0;
  std::string_view noun;
  std::function<double(Index)> bytesFor;

  double bytes() const { return bytesFor(count); }
  /// Throws MemoryShortage, with the size needed and how many would fit. `held` is taken by the job's other
  /// parts.
  [[noreturn]] void refuse(const std::string& device, double available, double held = 0) const;
};

}  // namespace gpscope
