#pragma once

#include "baselines/contest.hpp"
#include "tuning/comparison.hpp"
#include "tuning/probes.hpp"
#include "tuning/sweeps.hpp"
#include "ui/plot/figure.hpp"

namespace gpscope::ui {

/// Every device's timeline, on one time axis.
Figure runsFigure(std::span<const DeviceRun> runs, std::optional<Limits> range);
Figure phaseFigure(std::span<const DeviceRun> runs);
/// The speed-up, each device's share of its ceiling if that is known, and how far the results differ.
std::string describeRuns(std::span<const DeviceRun> runs, std::span<const ProbeResult> probes);

/// The baselines' training losses, each up to its latest step.
Figure trainingFigure(std::span<const ContestEntry> entries, bool hasClasses);

/// Of the sweeps of one kind: the median times with their spread, the best values and any crossover.
Figure sweepFigure(std::span<const Sweep> sweeps, Varied varied, Workload workload);

/// The rates of all probes in one unit, device beside device.
Figure rateFigure(std::span<const ProbeResult> probes, bool onMatrices);
/// Of one probe's times on each device.
Figure histogramFigure(std::span<const ProbeResult> probes, Probe probe, Precision precision);

/// "123 GFLOP/s", and what share of the device's GEMM rate that is if it has been measured.
std::string describeRate(double flops, double seconds, std::optional<double> ceiling);

}  // namespace gpscope::ui
