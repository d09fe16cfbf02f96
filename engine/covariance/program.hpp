#pragma once

#include <cstdint>

// A kernel flattened into plain data, which SIMD lanes and CUDA threads read alike.
// A "slot" is a parameter's place in the gradient.

namespace gpscope {

enum class TermKind : std::int32_t { rbf, matern12, matern32, matern52, rq, periodic, linear, constant };

/// One input of one term.
struct KernelAxis {
  std::int32_t input;
  std::int32_t slot;  ///< of the length
  double scale;       ///< one over the length; for `linear`, over the input's deviation
  double centre;      ///< for `linear`
};

/// One term of one product.
struct KernelFactor {
  TermKind kind;
  std::int32_t productEnd;  ///< how many factors on the next product starts
  std::int32_t firstAxis;
  std::int32_t axisCount;
  std::int32_t varianceSlot;
  std::int32_t shapeSlot;
  double variance;
  double shape;  ///< `rq`: alpha; `periodic`: one over the period
};

/// A sum of products of factors, in the memory of the device that evaluates it.
struct KernelProgram {
  const KernelFactor* factors = nullptr;
  const KernelAxis* axes = nullptr;
  std::int32_t factorCount = 0;
  std::int32_t slotCount = 0;
};

}  // namespace gpscope
