#include "data/generators.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/errors.hpp"
#include "core/host_memory.hpp"
#include "core/text.hpp"

namespace gpscope {
namespace {

using std::numbers::pi;
using Point = std::span<const double>;

double square(double value) { return value * value; }

double onUnitInterval(Random& random, Index /*input*/) { return random.uniform(); }
double standardNormal(Random& random, Index /*input*/) { return random.normal(); }
double inBraninBox(Random& random, Index input) {
  return input == 0 ? random.uniform(-5, 10) : random.uniform(0, 15);
}

double sine(Point x) { return std::sin(4 * pi * x[0]); }
double forrester(Point x) { return square(6 * x[0] - 2) * std::sin(12 * x[0] - 4); }

double branin(Point x) {
  return square(x[1] - 5.1 / (4 * pi * pi) * x[0] * x[0] + 5 / pi * x[0] - 6) +
         10 * (1 - 1 / (8 * pi)) * std::cos(x[0]) + 10;
}

double friedman(Point x) {
  return 10 * std::sin(pi * x[0] * x[1]) + 20 * square(x[2] - 0.5) + 10 * x[3] + 5 * x[4];
}
double ridge(Point x) { return std::sin(2 * std::accumulate(x.begin(), x.end(), 0.0) / std::sqrt(x.size())); }

constexpr std::array<TestFunction, 5> kFunctions{{
    {"sine", "sin(4πx) on [0, 1]", 1, onUnitInterval, sine},
    {"forrester", "(6x - 2)² sin(12x - 4) on [0, 1]", 1, onUnitInterval, forrester},
    {"branin", "Branin's function on [-5, 10] × [0, 15]", 2, inBraninBox, branin},
    {"friedman", "Friedman's first function on [0, 1]⁵", 5, onUnitInterval, friedman},
    {"ridge", "sin(2 Σx / √d) of d standard normal inputs: the benchmark's data", 0, standardNormal, ridge},
}};

}  // namespace

std::span<const TestFunction> testFunctions() { return kFunctions; }

Table sampleFunction(std::string_view name, Index rows, std::optional<Index> inputs, Random& random) {
  constexpr Index kDefaultInputs = 8;
  const auto* function = std::ranges::find(kFunctions, name, &TestFunction::name);
  if (function == kFunctions.end()) throw InputError(fmt::format("{} is not a test function.", quote(name)));
  const Index width = function->inputs > 0 ? function->inputs : inputs.value_or(kDefaultInputs);
  if (inputs.value_or(width) != width)
    throw InputError(fmt::format("{} has {}.", name, countOf(width, "input")));
  constexpr double kBytesAsNumberAndText = 32;
  requireHostMemory(static_cast<double>(rows * (width + 1)) * kBytesAsNumberAndText,
                    "Generating " + countOf(rows, "row"));

  Table table{std::string(name), true, {}, sequence(rows)};
  for (Index i = 0; i < width; ++i) table.columns.push_back({width == 1 ? "x" : fmt::format("x{}", i + 1)});
  table.columns.push_back({"y"});
  std::vector<double> point(width);
  for (Index row = 0; row < rows; ++row) {
    for (Index i = 0; i < width; ++i)
      table.columns[i].values.push_back(point[i] = function->drawInput(random, i));
    table.columns.back().values.push_back(function->evaluate(point));
  }
  return table;
}

void addNoise(Table& table, double deviation, Random& random) {
  for (double& value : table.columns.back().values) value += deviation * random.normal();
}

}  // namespace gpscope
