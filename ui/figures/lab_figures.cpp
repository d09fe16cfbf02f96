#include "ui/figures/lab_figures.hpp"

#include <fmt/format.h>

#include "baselines/standings.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "ui/figures/timeline_figures.hpp"

namespace gpscope::ui {
namespace {

Layer seriesLayer(Mark mark, std::string name, int hue) {
  Layer layer{mark, Ink::series, std::move(name)};
  layer.hue = hue;
  return layer;
}

/// The place of one bar among several at a category, the first at the top.
Limits barAt(Index category, Index bar, Index bars) {
  const Limits group{static_cast<double>(category) + 0.4, static_cast<double>(category) - 0.4};
  return {group.at(static_cast<double>(bar + 1) / static_cast<double>(bars)),
          group.at(static_cast<double>(bar) / static_cast<double>(bars))};
}

Axis categoryAxis(std::vector<std::string> topFirst) {
  std::ranges::reverse(topFirst);
  return {
      .limits = {-0.5, static_cast<double>(topFirst.size()) - 0.5}, .categories = topFirst, .hasGrid = false};
}

std::string nameOf(const Sweep& sweep) {
  const std::string name = sweep.device + " " + sweep.hardware;
  return sweep.varied == Varied::rows ? name : name + ", " + countOf(sweep.points.front().rows, "row");
}

void addSweep(Figure& figure, const Sweep& sweep, int hue) {
  Layer line = seriesLayer(Mark::line, nameOf(sweep), hue);
  Layer spread = seriesLayer(Mark::segments, "", hue);
  for (const SweepPoint& point : sweep.points) {
    line.x.push_back(std::log10(point.value));
    line.y.push_back(std::log10(point.median));
    spread.add({line.x.back(), line.x.back()}, {std::log10(point.fastest), std::log10(point.slowest)});
  }
  figure.x.limits.include(line.x);
  figure.y.limits.include(spread.y);
  figure.y.limits.include(spread.upper);
  Layer points = line;
  points.mark = Mark::points;
  points.name.clear();
  figure.layers.insert(figure.layers.end(), {line, points, spread});
}

/// Marks the fastest value; or for rows, where a GPU overtakes the CPU before it.
std::string markFinding(Layer& guides, const Sweep& sweep, const Sweep* before) {
  const auto mark = [&](double value) { guides.add({std::log10(value), std::log10(value)}, kEverywhere); };
  if (sweep.varied != Varied::rows) {
    const SweepPoint best = std::ranges::min(sweep.points, {}, &SweepPoint::median);
    mark(static_cast<double>(best.value));
    std::string_view noun = kVariedNames.at(static_cast<std::size_t>(sweep.varied));
    noun.remove_suffix(1);
    return fmt::format("Best on {}: {}, {}. ", sweep.device, countOf(best.value, noun),
                       formatDuration(best.median));
  }
  if (before == nullptr || sweep.device == "cpu") return {};
  const std::optional<double> rows = crossover(*before, sweep);
  if (!rows) return fmt::format("{} and the CPU do not cross in this range. ", sweep.device);
  mark(*rows);
  return fmt::format("{} overtakes the CPU at about {}. ", sweep.device, countOf(std::lround(*rows), "row"));
}

}  // namespace

Figure runsFigure(std::span<const DeviceRun> runs, std::optional<Limits> range) {
  constexpr int kColumns = 1000;
  std::vector<Track> tracks;
  for (const DeviceRun& run : runs) tracks.push_back({run.events, run.lanes, {0, run.totalSeconds()}});
  Figure figure = timelineFigure(tracks, range, kColumns);
  figure.name = "Timelines";
  return figure;
}

Figure phaseFigure(std::span<const DeviceRun> runs) {
  Figure figure{"Phases",
                {.limits = {0, 0}, .isDuration = true},
                categoryAxis({kPhaseNames.begin(), kPhaseNames.end()})};
  for (Index i = 0; i < std::ssize(runs); ++i) {
    Layer& bars =
        figure.layers.emplace_back(seriesLayer(Mark::boxes, runs[i].device.name(), runs[i].device.gpu + 1));
    for (Index phase = 0; phase < std::ssize(kPhaseNames); ++phase) {
      bars.add({0, runs[i].seconds[phase]}, barAt(std::ssize(kPhaseNames) - 1 - phase, i, std::ssize(runs)));
      figure.x.limits.include(1.05 * runs[i].seconds[phase]);
    }
  }
  return figure;
}

std::string describeRuns(std::span<const DeviceRun> runs, std::span<const ProbeResult> probes) {
  std::string text;
  for (const DeviceRun& run : runs) {
    double flops = 0;
    for (const KindProfile& kind : profileOf(run.events)) flops += kind.flops;
    text += fmt::format(
        "{}: {}, {}{}. ", run.device.name(), formatDuration(run.totalSeconds()),
        describeRate(flops, run.totalSeconds(), ceilingOf(probes, run.device)),
        run.joules ? fmt::format(", {:.3g} J, {:.3g} GFLOP/J", *run.joules, flops / 1e9 / *run.joules) : "");
  }
  if (runs.size() < 2) return text;
  const auto [likelihood, mean, deviation] = disagreement(runs[0], runs[1]);
  std::array<std::string, kPhaseNames.size()> phases;
  for (std::size_t i = 0; i < kPhaseNames.size(); ++i)
    phases[i] = fmt::format("{} {:.3g}", kPhaseNames[i], runs[0].seconds[i] / runs[1].seconds[i]);
  return text + fmt::format(
                    "Speed-up {:.3g} ({}). Largest differences: mean {:.1e}, deviation {:.1e}, log "
                    "likelihood {:.1e}.",
                    runs[0].totalSeconds() / runs[1].totalSeconds(), fmt::join(phases, ", "), mean, deviation,
                    likelihood);
}

Figure trainingFigure(std::span<const ContestEntry> entries, bool hasClasses) {
  Figure figure{"Training",
                {"epoch", {0, 0}},
                {.title = hasClasses ? "cross-entropy" : "half the squared error, standardised",
                 .limits = {},
                 .isLog = true}};
  for (const ContestEntry& entry : entries) {
    if (entry.curve.losses.empty()) continue;
    const std::string name = fmt::format("{} on {}", titleOf(entry.contestant, hasClasses), entry.device);
    const Mark mark = entry.curve.losses.size() > 1 ? Mark::line : Mark::points;
    Layer& line = figure.layers.emplace_back(seriesLayer(mark, name, static_cast<int>(figure.layers.size())));
    line.x = entry.curve.epochs;
    for (const double loss : entry.curve.losses) line.y.push_back(std::log10(std::max(loss, 1e-15)));
    figure.x.limits.include(line.x);
    figure.y.limits.include(line.y);
  }
  figure.x.limits = figure.x.limits.padded(0);
  figure.y.limits = figure.y.limits.padded(0.05);
  return figure;
}

Figure sweepFigure(std::span<const Sweep> sweeps, Varied varied, Workload workload) {
  Figure figure{
      "Sweep",
      {.title = std::string(kVariedNames.at(static_cast<std::size_t>(varied))), .limits = {}, .isLog = true},
      {.title = std::string(kWorkloadNames.at(static_cast<std::size_t>(workload))),
       .limits = {},
       .isLog = true,
       .isDuration = true}};
  Layer guides{Mark::segments, Ink::guide, ""};
  const Sweep* lastCpu = nullptr;
  for (int hue = 0; const Sweep& sweep : sweeps) {
    if (sweep.varied != varied || sweep.workload != workload) continue;
    addSweep(figure, sweep, hue++);
    figure.caption += markFinding(guides, sweep, lastCpu);
    if (sweep.device == "cpu") lastCpu = &sweep;
  }
  if (figure.layers.empty()) return {.name = figure.name};
  figure.layers.push_back(std::move(guides));
  figure.caption += "Bars span the fastest and the slowest run.";
  figure.x.limits = figure.x.limits.padded(0.05);
  figure.y.limits = figure.y.limits.padded(0.15);
  return figure;
}

Figure rateFigure(std::span<const ProbeResult> probes, bool onMatrices) {
  std::vector<std::string> names;
  std::vector<ProbeResult> shown;
  const auto nameOf = [](const ProbeResult& result) {
    return fmt::format("{} {}", kProbeNames.at(static_cast<std::size_t>(result.setting.probe)),
                       kPrecisionNames.at(static_cast<std::size_t>(result.setting.precision)));
  };
  int devices = 0;
  for (const ProbeResult& result : probes) {
    if (result.setting.isOnMatrices() != onMatrices) continue;
    shown.push_back(result);
    if (!std::ranges::contains(names, nameOf(result))) names.push_back(nameOf(result));
    devices = std::max(devices, result.device.gpu + 2);
  }
  Figure figure{onMatrices ? "Arithmetic rates" : "Memory rates",
                {.title = onMatrices ? "GFLOP/s" : "GB/s", .limits = {}, .isLog = true},
                categoryAxis(names)};
  for (int hue = 0; hue < devices; ++hue)
    figure.layers.push_back(seriesLayer(Mark::boxes, DeviceId{hue - 1}.name(), hue));
  for (const ProbeResult& result : shown) {
    const Index category = names.end() - 1 - std::ranges::find(names, nameOf(result));
    figure.layers[result.device.gpu + 1].add({kEverywhere.low, std::log10(result.rate())},
                                             barAt(category, result.device.gpu + 1, devices));
    figure.x.limits.include(std::log10(result.rate()));
  }
  figure.x.limits = {std::floor(figure.x.limits.low - 0.2), figure.x.limits.high + 0.15};
  return shown.empty() ? Figure{.name = figure.name} : figure;
}

Figure histogramFigure(std::span<const ProbeResult> probes, Probe probe, Precision precision) {
  constexpr Index kBins = 30;
  Figure figure{"Histogram",
                {.title = "time over its median", .limits = {0.95, 1.05}},
                {.title = "runs (%)", .limits = {0, 0}}};
  std::vector<std::pair<DeviceId, std::vector<double>>> times;
  for (const ProbeResult& result : probes) {
    if (result.setting.probe != probe || result.setting.precision != precision) continue;
    const double usual = median(result.seconds);
    for (double& each : times.emplace_back(result.device, result.seconds).second)
      figure.x.limits.include(each /= usual);
  }
  figure.x.limits = figure.x.limits.padded(0.02);
  for (Index i = 0; i < std::ssize(times); ++i) {
    const auto& [device, ratios] = times[i];
    std::vector<double> shares(kBins);
    for (const double ratio : ratios)
      shares[static_cast<Index>(figure.x.limits.shareOf(ratio) * kBins)] +=
          100.0 / static_cast<double>(ratios.size());
    Layer& bars = figure.layers.emplace_back(
        seriesLayer(Mark::boxes, device.name() + ", " + countOf(std::ssize(ratios), "run"), device.gpu + 1));
    for (Index bin = 0; bin < kBins; ++bin) {
      const Limits place = barAt(bin, std::ssize(times) - 1 - i, std::ssize(times));
      bars.add(
          {figure.x.limits.at((place.low + 0.5) / kBins), figure.x.limits.at((place.high + 0.5) / kBins)},
          {0, shares[bin]});
      figure.y.limits.include(1.05 * shares[bin]);
    }
  }
  return figure;
}

std::string describeRate(double flops, double seconds, std::optional<double> ceiling) {
  const double rate = flops / seconds / 1e9;
  return fmt::format("{:.{}f} GFLOP/s", rate, rate < 100 ? 1 : 0) +
         (ceiling ? fmt::format(", {:.0f}% of its GEMM rate", 100 * rate / *ceiling) : "");
}

}  // namespace gpscope::ui
