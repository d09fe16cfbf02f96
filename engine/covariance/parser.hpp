#pragma once

#include <string_view>

#include "covariance/kernel.hpp"

namespace gpscope {

constexpr Index kMostTerms = 24;

/// Values stay within these so that their squares and products are representable.
constexpr double kSmallestParameter = 1e-100;
constexpr double kLargestParameter = 1e100;

/// Reads an expression such as `rbf(length=2) * periodic(period=fixed(1)) + linear`.
/// Throws InputError, whose message shows the text with a caret under the fault.
Kernel parseKernel(std::string_view text);

/// Reads a noise variance: `0.01` or `fixed(0.01)`. Unlike a kernel's parameters, it may be zero.
Parameter parseNoise(std::string_view text);

}  // namespace gpscope
