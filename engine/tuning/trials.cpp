#include "tuning/trials.hpp"

#include <fmt/core.h>

#include "backends/cpu/cpu_backend.hpp"
#include "core/statistics.hpp"
#include "covariance/binding.hpp"
#include "covariance/parser.hpp"

namespace gpscope {
namespace {

constexpr double kNoise = 0.01;
constexpr double kFewestSeconds = 3e-4;

struct Recipe {
  std::string kernel;
  Index inputs;
};

std::string term(std::string_view kind, double length) {
  return fmt::format("{}(variance=1, length={})", kind, length);
}

Recipe randomRecipe(Random& random) {
  constexpr std::array<std::string_view, 3> kMaterns{"matern12", "matern32", "matern52"};
  const auto matern = [&](double length) { return term(kMaterns.at(random.below(3)), length); };
  const Index few = 1 + random.below(2);
  switch (random.below(8)) {
    case 0: return {matern(random.logUniform(1e-3, 1)) + (few == 1 ? "" : " + " + matern(1)), 1};
    case 1: return {term("rbf", random.logUniform(few == 1 ? 3e-3 : 0.06, 1)), few};
    case 2:
      return {term(random.below(2) == 0 ? "rbf" : "rq(variance=1, length=5, alpha=2) * rbf",
                   random.logUniform(0.3, 3)),
              1 + few};
    case 3:
      return {few == 1 ? term("rbf", random.logUniform(1e-4, 1e-2)) : matern(random.logUniform(1e-3, 2e-2)),
              few};
    case 4: return {term("rbf", random.logUniform(5e-3, 0.1)), 2};
    case 5: return {term("rbf", 1) + " + " + matern(1), 2 + random.below(8)};
    default: return {matern(1), std::lround(random.logUniform(2, 32))};
  }
}

Matrix uniformPoints(Index count, Index inputs, Random& random) {
  Matrix points(count, inputs);
  for (double& value : points.values()) value = random.uniform();
  return points;
}

}  // namespace

Trial Trial::random(const Hardware& hardware, double mostSeconds, Random& random) {
  const auto [expression, inputs] = randomRecipe(random);
  Trial trial{{},
              bindToCount(parseKernel(expression), inputs),
              inputs,
              std::array{Workload::fit, Workload::predict, Workload::gradient}.at(random.below(3))};
  DataShape shape(uniformPoints(64, inputs, random).view());
  shape.ranges.assign(inputs, 1);
  const CompiledKernel kernel(trial.kernel, shape.sample.view());
  Work work(requestFor(trial.workload, {}));
  for (;;) {
    shape.rows = std::lround(random.logUniform(200, 300'000));
    if (trial.workload == Workload::predict) work.points = std::lround(random.logUniform(100, 4000));
    trial.situation = {{shape, kernel, kNoise}, work, {}, hardware};
    const double seconds = fastestOf(contendersIn(trial.situation, nullptr)).seconds.total();
    if (seconds > std::min(kFewestSeconds, mostSeconds / 10) && seconds < mostSeconds) return trial;
  }
}

BenchmarkCase Trial::data(Random& random) const {
  BenchmarkCase data{uniformPoints(situation.structure.rows, inputs, random),
                     Matrix(situation.structure.rows, 1),
                     uniformPoints(situation.work.points, inputs, random), kernel, kNoise};
  for (Index row = 0; row < data.inputs.rows(); ++row)
    data.targets(row, 0) = std::sin(3 * data.inputs(row, 0)) + 0.3 * (random.uniform() - 0.5);
  return data;
}

Hardware thisMachine() {
  Hardware hardware{CpuBackend::defaultThreads()};
  try {
    if (!surveyGpus().gpus.empty() && openGpu(0)) hardware.gpu = surveyGpus().gpus.front();
  } catch (const DeviceError&) {
    hardware.gpu.reset();
  }
  return hardware;
}

std::optional<double> timeVariant(Regressor& regressor, const Variant& variant, const BenchmarkCase& data,
                                  Workload workload, const Repeats& repeats, Monitor& monitor) {
  regressor.pin(variant);
  try {
    return median(measure(regressor, data, workload, repeats, monitor).seconds);
  } catch (const DeviceError&) {
    throw;
  } catch (const ComputeError&) {
    return std::nullopt;
  }
}

}  // namespace gpscope
