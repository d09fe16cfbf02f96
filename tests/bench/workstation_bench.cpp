// workstation_bench mean DEVICE TRAIN.csv [POINTS]: mean-only work in mixed precision, beside full precision.
// workstation_bench batch DEVICE TRAIN.csv: 1,024 likelihoods, as batched_peer.py computes them.
// The files are those of `peers.py --write-data`.

#include <fmt/core.h>

#include "core/statistics.hpp"
#include "core/text.hpp"
#include "gp/benchmark.hpp"
#include "gp/likelihood_map.hpp"
#include "import/reader.hpp"

namespace gpscope {
namespace {

void timeMeans(Regressor& regressor, const Observations& rows, const Model& model, Index pointCount) {
  Random random(kDefaultSeed);
  const Matrix points = random.normalMatrix(pointCount, rows.inputs.columns());
  Monitor monitor;
  regressor.condition(rows, model);
  std::array<Solution, 2> solutions;
  std::array<std::vector<double>, 2> seconds;
  for (const std::size_t isMixed : {0, 1, 0, 1}) {
    const Request request{Inverse::weights, points.view(), Spread::none, {}, isMixed == 0};
    std::ranges::copy(timeRuns(
                          {.fewest = 3}, [&] { regressor.discardFactor(); },
                          [&] { solutions.at(isMixed) = regressor.solve(request, monitor); }),
                      std::back_inserter(seconds.at(isMixed)));
  }
  double difference = 0;
  for (Index i = 0; i < pointCount; ++i)
    difference = std::max(difference, std::abs(solutions[0].mean(i, 0) - solutions[1].mean(i, 0)));
  fmt::print("{} and {}: full {}, mixed {} with {}, ratio {:.2f}. The means differ by at most {:.1e}.\n",
             countOf(rows.count(), "row"), countOf(pointCount, "point"), formatDuration(median(seconds[0])),
             formatDuration(median(seconds[1])), countOf(solutions[1].refinements, "refinement"),
             median(seconds[0]) / median(seconds[1]), difference);
}

std::vector<double> logSpaced(double first, double last) {
  std::vector<double> values = evenlySpaced(std::log(first), std::log(last), 32);
  for (double& value : values) value = std::exp(value);
  return values;
}

void timeBatch(Regressor& regressor, const Observations& rows, Model model) {
  model.kernel.terms[0].sharedLength = true;
  model.kernel.terms[0].lengths.resize(1);
  const std::array<MapAxis, 2> axes{{{1, logSpaced(0.5, 8)}, {2, logSpaced(1e-3, 1)}}};
  Monitor monitor;
  Matrix map;
  const double seconds =
      median(timeRuns({1}, [] {}, [&] { map = mapLikelihood(regressor, rows, model, axes, monitor); }));
  Monitor traced(Tracing::on);
  mapLikelihood(regressor, rows, model, axes, traced);
  const std::vector<TraceEvent> events = traced.drain();
  const double inTasks = std::ranges::max(events, {}, &TraceEvent::end).end -
                         std::ranges::min(events, {}, &TraceEvent::start).start;
  fmt::print("gpscope: {:.3f} ms ({:.3f} in tasks), mean likelihood {:.12g}\n", 1e3 * seconds, 1e3 * inTasks,
             summarise(map.values()).mean);
}

void run(std::span<char*> arguments) {
  if (arguments.size() < 3) return fmt::print("Give mean or batch, a device, and a table.\n");
  const Observations rows = makeDataset(readTable(arguments[2]), {}).training;
  const Model model{benchmarkKernel(rows.inputs.columns()), {0.01}, PriorMean::zero};
  Regressor regressor({.device = parseDevice(arguments[1]), .solver = SolverKind::dense});
  if (std::string_view(arguments[0]) == "batch") return timeBatch(regressor, rows, model);
  timeMeans(regressor, rows, model, parseInteger(arguments.size() > 3 ? arguments[3] : "").value_or(1000));
}

}  // namespace
}  // namespace gpscope

int main(int argc, char** argv) { gpscope::run(std::span(argv, argc).subspan(1)); }
