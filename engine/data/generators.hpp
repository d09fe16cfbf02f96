#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/random.hpp"
#include "data/table.hpp"

namespace gpscope {

struct TestFunction {
  std::string_view name;
  std::string_view description;
  Index inputs;  ///< 0 for any number
  double (*drawInput)(Random& random, Index input);
  double (*evaluate)(std::span<const double> x);
};

std::span<const TestFunction> testFunctions();

/// Random points x1, x2, ... and the function's value y there. `inputs` applies where the function takes any
/// number. Throws InputError.
Table sampleFunction(std::string_view name, Index rows, std::optional<Index> inputs, Random& random);

/// Adds Gaussian noise to the last column.
void addNoise(Table& table, double deviation, Random& random);

}  // namespace gpscope
