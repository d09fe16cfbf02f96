#include "tuning/sweeps.hpp"

#include <fmt/core.h>

#include <cmath>

#include "backends/cpu/cpu_backend.hpp"
#include "core/errors.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "tuning/comparison.hpp"

namespace gpscope {
namespace {

constexpr double kMaxPointSeconds = 2;

/// 1, 2, 3, 4, 6, 8, 12, ... from `least`, and then `most` itself.
std::vector<Index> stepsBetween(Index least, Index most) {
  std::vector<Index> steps;
  for (Index power = 1; power < most; power *= 2) {
    for (const Index step : {power, power > 1 ? power + power / 2 : most}) {
      if (step >= least && step < most) steps.push_back(step);
    }
  }
  steps.push_back(most);
  return steps;
}

std::vector<Index> valuesFor(const SweepPlan& plan, DeviceId device) {
  constexpr Index kSmallestTile = 32;
  switch (plan.varied) {
    case Varied::rows: return stepsBetween(64, plan.rows);
    case Varied::tiles: return stepsBetween(1, std::clamp<Index>(plan.rows / kSmallestTile, 1, 64));
    case Varied::streams: return device.isGpu() ? stepsBetween(1, 32) : std::vector<Index>();
    case Varied::threads:
      return device.isGpu() ? std::vector<Index>() : stepsBetween(1, CpuBackend::defaultThreads());
  }
  return {};
}

/// The values do not affect the time, so rows may repeat; the noise is raised enough to bear that.
BenchmarkCase caseOf(const Observations& data, const Model& model, Index count) {
  Random random(kDefaultSeed);
  std::vector<Index> places(count);
  for (Index& place : places) place = random.below(data.count());
  const Observations rows = data.subset(places);
  return {rows.inputs, rows.targets, rows.inputs, model.kernel,
          std::max(*model.noise.value, 1e-6 * averagePriorVariance(model.kernel).total)};
}

template <class Enum>
Enum named(std::span<const std::string_view> names, const std::string& name, const Table& table) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw InputError(fmt::format("{} has a sweep of an unknown kind, {}.", table.source, quote(name)));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

void runSweep(const SweepPlan& plan, const DeviceInfo& device, const Observations& data, const Model& model,
              const RunOptions& options, Monitor& monitor, const std::function<void(const Sweep&)>& report) {
  Sweep sweep{device.id.name(), device.name, plan.varied, plan.workload};
  for (const Index value : valuesFor(plan, device.id)) {
    RunOptions varied = denseOn(device.id, options);
    if (plan.varied == Varied::streams) varied.gpu.lanes = static_cast<int>(value);
    if (plan.varied == Varied::threads) varied.cpu.lanes = static_cast<int>(value);
    if (plan.varied == Varied::tiles) varied.tiles = {value};
    if (plan.varied == Varied::rows) varied.tiles = {};
    const Index rows = plan.varied == Varied::rows ? value : plan.rows;
    Regressor regressor(varied);
    try {
      const auto [seconds, result, flops, joules] =
          measure(regressor, caseOf(data, model, rows), plan.workload, {0.1, 3}, monitor, Energy::measured);
      sweep.points.push_back({value, rows, std::ssize(seconds), median(seconds), std::ranges::min(seconds),
                              std::ranges::max(seconds), flops, joules});
    } catch (const ComputeError&) {
      if (plan.varied != Varied::rows || sweep.points.empty()) throw;
      return;
    }
    report(sweep);
    if (plan.varied == Varied::rows && sweep.points.back().median > kMaxPointSeconds) return;
  }
}

std::optional<double> crossover(const Sweep& incumbent, const Sweep& challenger) {
  std::optional<double> crossing;
  std::optional<std::pair<double, double>>
      lastLoss;  // the logarithms of a value, and of the ratio of times there
  for (const SweepPoint& point : challenger.points) {
    const auto same = std::ranges::find(incumbent.points, point.value, &SweepPoint::value);
    if (same == incumbent.points.end()) continue;
    const double place = std::log(point.value);
    const double ratio = std::log(point.median / same->median);
    if (ratio >= 0) {
      lastLoss = {place, ratio};
      crossing.reset();
    } else if (lastLoss && !crossing) {
      crossing = std::exp(std::lerp(lastLoss->first, place, lastLoss->second / (lastLoss->second - ratio)));
    }
  }
  return crossing;
}

std::vector<Column> sweepColumns(std::span<const Sweep> sweeps) {
  RowWriter rows;
  for (const Sweep& sweep : sweeps) {
    for (const SweepPoint& point : sweep.points) {
      rows.add({{"device", sweep.device},
                {"hardware", sweep.hardware},
                {"workload", kWorkloadNames.at(static_cast<std::size_t>(sweep.workload))},
                {"varied", kVariedNames.at(static_cast<std::size_t>(sweep.varied))},
                {"value", static_cast<double>(point.value)},
                {"rows", static_cast<double>(point.rows)},
                {"runs", static_cast<double>(point.runs)},
                {"median_s", point.median},
                {"fastest_s", point.fastest},
                {"slowest_s", point.slowest},
                {"flop", point.flops},
                {"gflop_per_s", point.flops / point.median / 1e9},
                {"joules", point.joules.value_or(kMissing)},
                {"gflop_per_joule", point.flops / 1e9 / point.joules.value_or(kMissing)}});
    }
  }
  return rows.columns();
}

std::vector<Sweep> sweepsIn(const Table& table) {
  std::vector<Sweep> sweeps;
  const bool hasJoules = std::ranges::contains(table.columns, "joules", &Column::name);
  for (Index row = 0; row < table.rowCount(); ++row) {
    const auto text = [&](const char* name) {
      const Column& column = table.columns[table.resolve(name)];
      return column.format(column.values[row]);
    };
    const auto number = [&](const char* name) {
      const double value = parseNumber(text(name)).value_or(0);
      if (value > 0 && value < 1e18) return value;
      throw InputError(
          fmt::format("{}, line {}: {} must be a positive number.", table.source, table.lines[row], name));
    };
    const auto count = [&](const char* name) { return static_cast<Index>(std::ceil(number(name))); };
    const Sweep heading{text("device"), text("hardware"), named<Varied>(kVariedNames, text("varied"), table),
                        named<Workload>(kWorkloadNames, text("workload"), table)};
    const SweepPoint point{count("value"),      count("rows"),
                           count("runs"),       number("median_s"),
                           number("fastest_s"), number("slowest_s"),
                           number("flop"),      hasJoules ? parseNumber(text("joules")) : std::nullopt};
    const auto continues = [&](const Sweep& last) {
      return Sweep{last.device, last.hardware, last.varied, last.workload} == heading &&
             last.points.back().value < point.value;
    };
    if (sweeps.empty() || !continues(sweeps.back())) sweeps.push_back(heading);
    sweeps.back().points.push_back(point);
  }
  return sweeps;
}

}  // namespace gpscope
