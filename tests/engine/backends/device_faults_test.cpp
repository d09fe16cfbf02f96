#include "backends/cpu/cpu_backend.hpp"
#include "core/host_memory.hpp"
#include "engine/tiles/solver_fixture.hpp"
#include "runtime/streams.hpp"

namespace gpscope::test {
namespace {

/// The device under test, which can be made to fail at one task.
class FailingBackend : public Backend {
 public:
  explicit FailingBackend(std::unique_ptr<Backend> real)
      : Backend(real->device(), std::numeric_limits<std::size_t>::max()), real_(std::move(real)) {}

  void failAfter(int tasks) { tasksLeft_ = tasks; }

  int laneCount() const override { return real_->laneCount(); }
  Index preferredTileSize(Index rows) const override { return real_->preferredTileSize(rows); }
  TaskShape taskShape(Index tileSize) const override { return real_->taskShape(tileSize); }
  double preferredBatchBytes() const override { return real_->preferredBatchBytes(); }
  double estimateSeconds(const Cost& cost) const override { return real_->estimateSeconds(cost); }
  Streams* streams() override { return real_->streams(); }
  void execute(const Operation& operation, int lane) override {
    if (tasksLeft_-- == 0) throw DeviceError("The device failed.");
    real_->execute(operation, lane);
  }

 private:
  Buffer allocateBytes(std::size_t bytes, Memory memory) override {
    return real_->allocate(static_cast<Index>(bytes / sizeof(double)), memory);
  }
  std::size_t freeDeviceBytes() const override { return static_cast<std::size_t>(real_->availableBytes()); }

  std::unique_ptr<Backend> real_;
  std::atomic<int> tasksLeft_ = -1;
};

/// A model that has been fitted on a GPU, and the likelihood that it must keep.
struct FittedOnGpu {
  FittedOnGpu() {
    regressor.condition(rows, model);
    checkLikelihood();
  }

  void checkLikelihood() { CHECK(error(regressor.solve({}, monitor).logLikelihood, expected) < 1e-11); }
  Backend& gpu() const { return *other; }

  Random random{5};
  OwnedProblem problem = OwnedProblem::random(kRbf, 200, 2, random);
  Observations rows{problem.inputs, problem.targets, problem.noise};
  Model model{problem.kernel, {0}, PriorMean::zero};
  double expected = problem.reference().logLikelihood();
  Regressor regressor{{.device = runOptions().device, .gpu = {.lanes = 1}}};
  Monitor monitor;
  std::unique_ptr<Backend> other = openBackend({.lanes = 1});
};

TEST_CASE("A device's failure ends that run with its message, and the next run is right", "[solver]") {
  Random random(5);
  Monitor monitor;
  FailingBackend backend(openBackend({.lanes = 4}));
  TiledSolver solver(backend);
  const auto problem = OwnedProblem::random(kRbf, 120, 2, random);
  solver.load(problem.view(), {.size = 12});
  backend.failAfter(GENERATE(0, 30, 150));
  CHECK_THROWS_WITH(solver.solve({Inverse::gradient}, monitor), "The device failed.");
  CHECK(error(problem.gradientIn(solver.solve({Inverse::gradient}, monitor)),
              problem.reference().gradient()) < 1e-9);
}

TEST_CASE("Memory that is allocated but not yet touched is known to be so") {
  constexpr Index kValues = 8 << 20;
  CpuBackend backend;
  const Buffer buffer = backend.allocate(kValues, Memory::device);
  CHECK(untouchedBytes(buffer.get(), kValues * sizeof(double)) > kValues * sizeof(double) / 2);
  std::fill_n(buffer.get(), kValues, 1.0);
  CHECK(untouchedBytes(buffer.get(), kValues * sizeof(double)) == 0);
}

TEST_CASE_METHOD(FittedOnGpu,
                 "A card that is nearly full streams, a full one refuses, and the next run works",
                 "[.cuda]") {
  const Matrix points = random.normalMatrix(12'000, 2);
  const Request covariance{.points = points.view(), .spread = Spread::covariance};
  const auto takeAllBut = [&](double bytes) {
    return other->allocate(static_cast<Index>((other->availableBytes() - bytes) / sizeof(double)),
                           Memory::device);
  };
  {
    const Buffer hog = takeAllBut(-2.4e8);  // also what `other` reserves for its unused stream
    CHECK_THROWS_WITH(regressor.solve(covariance, monitor), mentions("of memory on gpu:"));
  }
  checkLikelihood();
  const Buffer hog = takeAllBut(2e8);
  CHECK(regressor.solve(covariance, monitor).variance.size() == 12'000);
  CHECK(regressor.method().isStreamed);
}

TEST_CASE("The memory that a GPU reserves is enough for the libraries of all its streams", "[.cuda]") {
  SolverFixture fixture({.lanes = GENERATE(8, 32)});
  const double unreservedBytes = fixture.backend->availableBytes();
  const Buffer hog =
      fixture.backend->allocate(static_cast<Index>((unreservedBytes - 5e7) / sizeof(double)), Memory::device);
  const auto problem = OwnedProblem::random(kRbf, 600, 2, fixture.random);
  fixture.solver.load(problem.view(), {.size = 15});  // cuSOLVER factors tiles of an odd size
  fixture.checkEverything(problem, fixture.random.normalMatrix(30, 2));
}

TEST_CASE("A product of residues without an INT8 algorithm is computed in double precision", "[.cuda]") {
  const std::unique_ptr<Backend> backend = openBackend();
  const Buffer buffer = backend->allocate(1024, Memory::shared);
  std::fill_n(buffer.get(), 1024, 0.0);
  std::ranges::copy(std::array{100.0, 100.0, 1.0, 2.0, 10.0}, buffer.get());
  const View c{buffer.get(), 2, 1, 2};
  const View a{buffer.get() + 2, 2, 1, 2};
  const View b{buffer.get() + 4, 1, 1, 1};
  // cuBLASLt has no integer product for a leading dimension that is not a multiple of 4.
  const int moduli = kMostModuli;
  const ResidueView misaligned{reinterpret_cast<std::int8_t*>(buffer.get() + 64), 3, 3, 9, a.data, &moduli};
  const ResidueProduct residues{
      misaligned, misaligned, {reinterpret_cast<std::int32_t*>(buffer.get() + 512), 3, 3, 3}};
  backend->execute(Update{c, a, b, Transposed::yes, residues}, 0);
  backend->streams()->settle();
  CHECK(c(0, 0) == 90);
  CHECK(c(1, 0) == 80);
}

TEST_CASE_METHOD(FittedOnGpu, "A call that CUDA refuses is reported, and the next run works", "[.cuda]") {
  const Buffer buffer = gpu().allocate(16, Memory::device);
  const View overlappingColumns{buffer.get(), 4, 2, 1};
  CHECK_THROWS_WITH(gpu().execute(Copy{overlappingColumns, overlappingColumns}, 0),
                    mentions("The GPU failed: invalid") && !mentions("again"));
  CHECK(error(regressor.solve({Inverse::weights}, monitor).weights.values(), problem.reference().weights()) <
        1e-10);
}

// CUDA is of no more use to the process after this, so it has a process to itself.
TEST_CASE_METHOD(FittedOnGpu, "A fault inside a kernel is reported, and the CPU takes over", "[.lost]") {
  gpu().execute(FillIdentity{{nullptr, 1, 1, 1}}, 0);
  gpu().streams()->settle();
  CHECK_THROWS_WITH(regressor.solve({Inverse::weights}, monitor),
                    mentions("illegal memory access") && mentions("Use the CPU, or start GPScope again"));
  regressor.configure({});
  checkLikelihood();
  CHECK(regressor.method().lanes.device == "cpu");
}

}  // namespace
}  // namespace gpscope::test
