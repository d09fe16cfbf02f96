#include <hwy/targets.h>

#include "backends/cpu/cpu_backend.hpp"
#include "backends/devices.hpp"
#include "core/errors.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/problems.hpp"
#include "tiles/tiled_solver.hpp"

namespace gpscope::test {
namespace {

void checkAgainstReference(Backend& backend, const OwnedProblem& problem, const Matrix& points) {
  TiledSolver solver(backend);
  Monitor monitor;
  solver.load(problem.view(), {.count = 2});
  const Solution solution = solver.solve({Inverse::gradient, points.view()}, monitor);
  const Reference reference = problem.reference();
  REQUIRE(solution.outcome == Outcome::done);
  CHECK(error(solution.mean.values(), reference.mean(points)) < 1e-9);
  CHECK(error(solution.variance, reference.variance(points)) < 1e-9);
  CHECK(error(problem.gradientIn(solution), reference.gradient()) < 1e-8);
}

struct InstructionSetOverride {
  explicit InstructionSetOverride(std::int64_t targets) { hwy::SetSupportedTargetsForTest(targets); }
  InstructionSetOverride(const InstructionSetOverride&) = delete;
  InstructionSetOverride& operator=(const InstructionSetOverride&) = delete;
  ~InstructionSetOverride() { hwy::SetSupportedTargetsForTest(0); }
};

}  // namespace

TEST_CASE("Every instruction set that this processor has gives the same results") {
  Random random(1);
  const auto problem = OwnedProblem::random(
      "rq(variance=1, length=2, alpha=1) * periodic(length=1, period=2) + matern52(variance=1, length=1)",
      213, 2, random);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const InstructionSetOverride only(target);
    CAPTURE(CpuBackend::libraries());
    CpuBackend backend;
    checkAgainstReference(backend, problem, random.normalMatrix(37, 2));
  }
}

TEST_CASE("Extreme scales neither overflow nor lose their phase", "[solver]") {
  const std::string kernel = GENERATE(
      "rbf(variance=1, length=1e-9)", "matern12(variance=1, length=1e-90)",
      "matern52(variance=1, length=1e90)", "rq(variance=1, length=1e-30, alpha=0.01)",
      "rq(variance=1, length=1, alpha=1e6)", "periodic(variance=1, length=1, period=0.00000762939453125)");
  CAPTURE(kernel);
  Random random(2);
  auto problem = OwnedProblem::random(kernel, 40, 1, random);
  Matrix points = random.normalMatrix(9, 1);
  // With exact differences, the phase after 100,000 periods is still defined to the last digit.
  for (Matrix* matrix : {&problem.inputs, &points}) {
    for (double& value : matrix->values()) value = static_cast<float>(value);
  }
  checkAgainstReference(*openBackend(), problem, points);
}

TEST_CASE("Large tiles of odd extent give what small ones do on the CPU", "[model]") {
  Random random(3);
  const auto problem = OwnedProblem::random("matern52(variance=1, length=1)", 2949, 3, random);
  const Matrix points = random.normalMatrix(1501, 3);
  const auto solveOn = [&](Backend& backend, Index tileSize) {
    Monitor monitor;
    TiledSolver solver(backend);
    solver.load(problem.view(), {.size = tileSize});
    return solver.solve({Inverse::gradient, points.view()}, monitor);
  };
  CpuBackend cpu;
  const Solution expected = solveOn(cpu, 96);
  const Solution actual = solveOn(*openBackend(), 1024);
  CHECK(error(actual.mean.values(), expected.mean.values()) < 1e-10);
  CHECK(error(actual.variance, expected.variance) < 1e-10);
  CHECK(error(actual.kernelGradient, expected.kernelGradient) < 1e-9);
}

TEST_CASE("OpenBLAS uses kernels as wide as the processor's") {
  if (__builtin_cpu_supports("avx512vl")) {
    CHECK_THAT(CpuBackend::libraries(), mentions("SkylakeX"));
  } else {
    CHECK(CpuBackend::libraries().contains("Haswell") == (__builtin_cpu_supports("avx2") != 0));
  }
}

TEST_CASE("A device that is absent or misnamed is an error with the reason") {
  CHECK(parseDevice("gpu:3") == DeviceChoice{DeviceChoice::Kind::gpu, {3}});
  CHECK(parseDevice("gpu:2,0").gpus == std::vector{2, 0});
  for (const char* name : {"auto", "cpu", "gpu:0,0", "hybrid", "hybrid:1,2"})
    CHECK(toString(parseDevice(name)) == name);
  for (const char* name : {"cuda", "gpu:", "gpu:0,", "gpu:0,-1", "cpu:0", "hybrid:x"})
    CHECK_THROWS_WITH(parseDevice(name), mentions("\"" + std::string(name) + "\" is not a device"));
  CHECK_THROWS_WITH(openGpu(1000),
                    mentions(surveyGpus().gpus.empty() ? surveyGpus().whyNone : "no gpu:1000"));
  CHECK(surveyGpus().gpus.empty() != surveyGpus().whyNone.empty());
  CHECK_THROWS_AS(CpuBackend({.lanes = 128}), InputError);
}

}  // namespace gpscope::test
