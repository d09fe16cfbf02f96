#pragma once

#include <span>
#include <string>

#include "covariance/kernel.hpp"

namespace gpscope {

/// With more inputs than this, a length that was left out is shared.
constexpr Index kMostSeparateLengths = 32;

/// How a kernel can refer to one input.
struct InputName {
  std::string name;      ///< "force[-2]"
  std::string column{};  ///< "force", which selects all of that column's lags
  bool setAside = false;
  bool isFurtherCategory = false;  ///< it and the input before it are categories of one column
};

/// Resolves each term's `on` and gives it the right number of lengths. Inputs that are set aside are
/// not numbered in the result, and lose any length written for them. Throws InputError.
Kernel bindToInputs(Kernel kernel, std::span<const InputName> inputs);

/// Replaces each 1-based number in a term's `on` with that input's name. Throws InputError.
Kernel replaceInputNumbers(Kernel kernel, std::span<const InputName> inputs);

/// To inputs without names, none of which is set aside.
Kernel bindToCount(Kernel kernel, Index inputs);

}  // namespace gpscope
