#include "choice/ranking.hpp"
#include "core/even_sample.hpp"
#include "core/files.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "covariance/parser.hpp"
#include "engine/structured/agreement.hpp"
#include "gp/regressor.hpp"
#include "gp/sampling.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"
#include "tuning/trials.hpp"
#include "tuning/tuner.hpp"

namespace gpscope::test {
namespace {

using enum SolverKind;

constexpr auto kMatern = "matern52(variance=1, length=0.2)";
constexpr auto kSmooth = "rbf(variance=1, length=0.3)";
constexpr auto kShort = "matern32(variance=1, length=0.002)";
constexpr auto kCpu = DeviceChoice::Kind::cpu;

struct Conditioned {
  Conditioned(const std::string& kernel, Index rows, Index inputs, const RunOptions& options,
              double noise = 0.01)
      : problem(unevenProblem(kernel, rows, inputs, noise, random)), regressor(options) {
    regressor.condition({problem.inputs, problem.targets, problem.noise},
                        {problem.kernel, {0}, PriorMean::zero});
  }

  double likelihood() { return regressor.solve({}, monitor).logLikelihood; }
  SolverKind solver() {
    likelihood();
    return regressor.method().solver();
  }

  Random random{1};
  OwnedProblem problem;
  Regressor regressor;
  Monitor monitor;
};

Situation situationOf(const std::string& kernel, Index rows, Index inputs, const Hardware& hardware) {
  Random random(1);
  const OwnedProblem problem = unevenProblem(kernel, 64, inputs, 0.01, random);
  DataShape shape(problem.inputs.view());
  shape.rows = rows;
  return {{shape, problem.view().kernel, 0.01}, {}, {}, hardware};
}

TEST_CASE("Untuned, each structure gets its solver, and the result is the dense one's") {
  const auto [kernel, inputs, expected] =
      GENERATE(table<std::string, Index, SolverKind>({{kMatern, 1, stateSpace},
                                                      {kSmooth, 1, lowRank},
                                                      {kSmooth, 2, lowRank},
                                                      {kShort, 2, sparseTiles},
                                                      {kMatern, 3, dense}}));
  Conditioned chosen(kernel, 3000, inputs, {.device = {kCpu}, .cpu = {.lanes = 2}});
  CHECK(chosen.solver() == expected);
  CHECK_THAT(chosen.regressor.method().reason, mentions(std::string(nameOf(expected))));
  CHECK(error(chosen.likelihood(),
              Conditioned(kernel, 3000, inputs, {.device = {kCpu}, .solver = dense}).likelihood()) < 1e-8);
}

TEST_CASE("Tiles, or a named GPU, leave only the tiled solvers", "[model]") {
  Conditioned tiled(kMatern, 200, 1, runOptions({.count = 4}));
  CHECK(tiled.solver() == dense);
  CHECK(tiled.regressor.method().tiling.value().count() == 4);
  CHECK(Conditioned(kMatern, 200, 1, runOptions()).solver() ==
        (deviceUnderTest() == "cpu" ? stateSpace : dense));
  CHECK_THROWS_WITH(Conditioned(kMatern, 9, 1, {.tiles = {2}, .solver = stateSpace}).solver(),
                    mentions("has no tiles"));
  CHECK_THROWS_WITH(Conditioned(kSmooth, 9, 1, {.device = parseDevice("gpu"), .solver = lowRank}).solver(),
                    mentions("only on the CPU"));
}

TEST_CASE("A named solver that does not suit hands over to the dense one, and says so") {
  const auto [named, kernel, noise, cause] = GENERATE(
      table<SolverKind, std::string, double, std::string>({{stateSpace, kSmooth, 0.01, "a sum of Matérn"},
                                                           {stateSpace, kShort, 8e-12, "noise is too small"},
                                                           {lowRank, kSmooth, 1e-9, "noise is too small"},
                                                           {sparseTiles, kMatern, 0.01, "no two rows"}}));
  Conditioned model(kernel, 150, 1, {.device = {kCpu}, .solver = named}, noise);
  CHECK(model.solver() == dense);
  CHECK_THAT(model.regressor.method().handover, mentions(cause));
}

TEST_CASE("Where the dense solver cannot take over, the refusal says why the others could not") {
  const RunOptions cramped{.device = {kCpu}, .cpu = {.memoryLimit = 1'000'000}};
  CHECK(Conditioned(kSmooth, 2000, 1, cramped).solver() == lowRank);
  CHECK_THROWS_WITH(Conditioned(kSmooth, 2000, 1, cramped, 1e-10).solver(),
                    mentions("which is enough for") && mentions("low-rank solver does not apply: the noise"));
}

TEST_CASE("A long series is optimised without room for a dense matrix") {
  Random random(1);
  const Values x = uniformValues(20'000, 10, random);
  const Table series = tableOf({x, noisy(mapped(x, [](double u) { return std::sin(3 * u); }), 0.1, 2)});
  const auto [kernel, solver] =
      GENERATE(table<std::string, SolverKind>({{"matern52", stateSpace}, {"rbf", lowRank}}));
  Regressor regressor({.device = {kCpu}, .cpu = {.memoryLimit = 50'000'000}});
  Monitor monitor;
  const Fit result = fit(regressor, makeDataset(series, {}), {parseKernel(kernel)}, {}, monitor);
  CHECK(result.method.solver() == solver);
  CHECK_THAT(result.model.noise.value.value(), WithinRel(0.01, 0.04));
  CHECK(result.notes.empty());
}

TEST_CASE("Noise-free data that only the low-rank solver has room for are fitted, with a note") {
  const Values x = evenlySpaced(0, 10, 5000);
  Regressor regressor({.device = {kCpu}, .cpu = {.memoryLimit = 20'000'000}});
  Monitor monitor;
  const Fit result =
      fit(regressor, makeDataset(tableOf({x, mapped(x, [](double u) { return std::sin(u); })}), {}),
          {parseKernel("rbf")}, {}, monitor);
  CHECK_THAT(listOf(result.notes), mentions("The noise is held at 2e-07"));
  // Beyond the data, the band must still reach the wave.
  CHECK(result.model.kernel.terms[0].variance.value > 0.1);
  CHECK_THAT(posteriorAt(regressor, Matrix(1, 1, 4.321), Spread::none, monitor).mean[0],
             WithinAbs(std::sin(4.321), 1e-5));
}

TEST_CASE("Another solver takes over from one that finds itself inexact") {
  // A few rows lie far beyond the others, where the sample that the rank is estimated from misses them.
  Conditioned model(kSmooth, 2000, 1, {.device = {kCpu}});
  Observations rows = model.regressor.observations();
  const std::vector<Index> sampled = evenSample(2000, 64);
  for (Index row = 0; row < 400; ++row) {
    if (!std::ranges::contains(sampled, row)) rows.inputs(row, 0) = static_cast<double>(row);
  }
  const Model smooth = model.regressor.model();
  model.regressor.condition(rows, smooth);
  Regressor reference({.device = {kCpu}, .solver = dense});
  reference.condition(rows, smooth);
  CHECK(error(model.likelihood(), reference.solve({}, model.monitor).logLikelihood) < 1e-8);
  CHECK(model.regressor.method().solver() != lowRank);
}

TEST_CASE("Seeded samples on a grid are the same from every solver") {
  const Values x = evenlySpaced(0, 10, 300);
  const auto drawWith = [&](SolverKind solver) {
    Regressor regressor({.device = {kCpu}, .solver = solver});
    regressor.condition({Matrix(asColumn(x)), Matrix(asColumn(x))},
                        {boundKernel("matern52(variance=1, length=1)", 1), {0.01}});
    Monitor monitor;
    return drawSamples(regressor, Matrix(asColumn(evenlySpaced(0, 10, 50))), Belief::posterior, 2, 1,
                       monitor);
  };
  CHECK(error(drawWith(stateSpace).values(), drawWith(dense).values()) < 1e-8);
}

TEST_CASE("The built-in estimates give large dense work to a fast GPU, and not to a slow one") {
  const auto choiceWith = [](double flopsPerSecond, const std::string& kernel, Index inputs) {
    const Hardware hardware{16, GpuInfo{.name = "card", .flopsPerSecond = flopsPerSecond}};
    return fastestOf(contendersIn(situationOf(kernel, 20'000, inputs, hardware), nullptr)).variant;
  };
  CHECK(choiceWith(50e12, kMatern, 4) == Variant{dense, true});
  CHECK(choiceWith(0.2e12, kMatern, 4) == Variant{dense, false});
  CHECK(choiceWith(50e12, kMatern, 1) == Variant{stateSpace, false});
}

TEST_CASE("The CPU joins a GPU only if that is asked for, or has been measured to win") {
  Situation situation = situationOf(kMatern, 6000, 8, {16, GpuInfo{.name = "slow", .flopsPerSecond = 1e12}});
  const auto isHybrid = [&](const Tuning* tuning) {
    return fastestOf(contendersIn(situation, tuning)).variant.isHybrid;
  };
  CHECK(!isHybrid(nullptr));
  for (const double logRatio : {-1.0, 1.0}) {
    const Correction measured{{.onGpu = true, .isHybrid = true},
                              boundKernel("rbf(variance=1, length=1)", kDescriptorSize),
                              logRatio,
                              Matrix(1, kDescriptorSize),
                              Matrix(1, 1)};
    const Tuning tuning{"any", 16, "slow", {measured}};
    CHECK(isHybrid(&tuning) == (logRatio < 0));
  }
  situation.options.device = parseDevice("hybrid");
  CHECK(isHybrid(nullptr));
}

TEST_CASE("Each named team gives the likelihood of one card, under its own name", "[.cuda]") {
  const auto [device, limit] = GENERATE(table<std::string, std::size_t>(
      {{"gpu:0", 30e6}, {"gpu:0,0", 1e9}, {"hybrid", 1e9}, {"hybrid:0,0", 30e6}}));
  Conditioned team(kMatern, 4100, 3, {.device = parseDevice(device), .gpu = {.memoryLimit = limit}});
  CHECK(error(team.likelihood(), Conditioned(kMatern, 4100, 3, runOptions()).likelihood()) < 1e-10);
  CHECK(team.regressor.method().lanes.device == device);
  CHECK(team.regressor.method().isStreamed == (device != "gpu:0,0"));
}

TEST_CASE("A tuning changes the choice on its own hardware alone, and survives its file") {
  const Situation situation = situationOf(kMatern, 3000, 4, {2});
  const Variant larger{.solver = dense, .tileStep = 2};
  Correction correction{larger.usual(), boundKernel("rbf(variance=1, length=1)", kDescriptorSize), 0,
                        Matrix(1, kDescriptorSize), Matrix(1, 1, -0.5)};
  std::ranges::copy(descriptorOf(larger, situation.structure, situation.work),
                    correction.descriptors.values().begin());
  const ScratchFolder folder;
  const std::string path = folder.path("tuning");
  writeTuning(path, {CpuBackend::processorName(), 2, "", {correction}});
  const auto tuning = readTuning(path);
  REQUIRE(tuning);

  const Contender untuned = fastestOf(contendersIn(situation, nullptr));
  const Contender tuned = fastestOf(contendersIn(situation, tuning.get()));
  CHECK(untuned.variant == larger.usual());
  CHECK(tuned.variant == larger);
  CHECK_THAT(tuned.seconds.total() / untuned.seconds.total(), WithinRel(std::exp(-0.5), 0.02));
  CHECK_FALSE(fastestOf(contendersIn(situationOf(kMatern, 3000, 4, {8}), tuning.get())).isLearned);

  const std::string text = readFile(path);
  for (std::size_t place = 0; place < text.size(); place += 7) {
    std::string damaged = text;
    damaged[place] ^= 1;
    CHECK_FALSE(readTuning(folder.write("damaged", damaged)));
    CHECK_FALSE(readTuning(folder.write("cut", text.substr(0, place))));
  }
  writeTuning(path, {"another processor", 2, "", {correction}});
  CHECK_FALSE(readTuning(path));
}

TEST_CASE("Every variant that a tuning can choose gives the same likelihood", "[model]") {
  Random random(GENERATE(1, 2, 3, 4, 5, 6));
  const Trial trial = Trial::random(thisMachine(), 0.004, random);
  const BenchmarkCase data = trial.data(random);
  Monitor monitor;
  Regressor regressor;
  std::vector<double> likelihoods;
  for (const Contender& each : contendersIn(trial.situation, nullptr, true)) {
    if (each.seconds.total() > 0.05) continue;
    regressor.pin(each.variant);
    likelihoods.push_back(measure(regressor, data, Workload::fit, {}, monitor).value);
    CHECK(regressor.method().solver() == each.variant.solver);
  }
  CHECK(error(likelihoods, Values(likelihoods.size(), likelihoods.at(0))) < 1e-8);
}

TEST_CASE("Tuning can be cancelled") {
  Monitor monitor;
  monitor.cancel();
  CHECK_THROWS_AS(tune(1000, monitor), Cancelled);
}

TEST_CASE("The time left starts at what was expected, and ends at nothing") {
  Monitor monitor;
  CHECK(monitor.secondsLeft() == 0);
  monitor.expect(1e6);
  monitor.plan(10);
  CHECK_THAT(monitor.secondsLeft(), WithinRel(1e6, 1e-3));
  monitor.advance(10);
  CHECK(monitor.secondsLeft() == 0);
}

}  // namespace
}  // namespace gpscope::test
