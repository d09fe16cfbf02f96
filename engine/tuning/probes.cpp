#include "tuning/probes.hpp"

#include <cmath>
#include <numbers>

#include "backends/cpu/cpu_backend.hpp"
#include "core/errors.hpp"
#include "core/host_memory.hpp"
#include "core/statistics.hpp"

namespace gpscope {
namespace {

/// Arrays are well past any cache, and matrices large enough to reach the device's rate in a moment.
Index sizeFor(Probe probe, DeviceId device) {
  if (probe != Probe::gemm && probe != Probe::cholesky) return 1 << 24;
  if (device.isGpu()) return probe == Probe::cholesky ? 8192 : 4096;
  return CpuBackend::defaultThreads() < 8 ? 2304 : 4608;  // powers of two would thrash the caches
}

ProbeResult measure(DeviceId device, const ProbeSetting& setting, double budgetSeconds,
                    const Monitor& monitor) {
  requireHostMemory(5.0 * static_cast<double>(setting.entries()) * sizeof(double), "A hardware probe");
  const auto [x, y] = probeInputs(setting);
  const std::unique_ptr<ProbeRig> rig = makeRig(device, setting, x, y);
  const auto prepare = [&] {
    if (monitor.cancelled()) throw Cancelled();
    rig->prepare();
  };
  return {device, setting, timeRuns({budgetSeconds, 5, 200}, prepare, [&] { rig->run(); })};
}

}  // namespace

double ProbeResult::rate() const {
  constexpr std::array<double, kProbeNames.size()> kArraysMoved{2, 3, 3, 0, 0, 1, 1};
  const auto size = static_cast<double>(setting.size);
  const double flops = std::pow(size, 3) * (setting.probe == Probe::gemm ? 2 : 1.0 / 3);
  const double bytes = kArraysMoved.at(static_cast<std::size_t>(setting.probe)) * size *
                       (setting.precision == Precision::fp32 ? 4 : 8);
  return (setting.isOnMatrices() ? flops : bytes) / median(seconds) / 1e9;
}

std::pair<std::vector<double>, std::vector<double>> probeInputs(const ProbeSetting& setting) {
  std::pair<std::vector<double>, std::vector<double>> inputs;
  auto& [x, y] = inputs;
  reserveLarge(x, setting.entries());
  reserveLarge(y, setting.entries());
  // Steps of the golden ratio spread as well as random numbers do, at a fraction of the cost.
  for (double value = 0; std::ssize(x) < setting.entries();
       value += std::numbers::phi - (value < 2 - std::numbers::phi ? 1 : 2)) {
    x.push_back(value);
    y.push_back(2 - value * value);
  }
  for (Index i = 0; setting.probe == Probe::cholesky && i < setting.size; ++i)
    x[i * (setting.size + 1)] += static_cast<double>(setting.size);
  return inputs;
}

void runProbes(std::span<const DeviceId> devices, Monitor& monitor,
               const std::function<void(ProbeResult)>& report, double scale) {
  constexpr double kSecondsEach = 0.3;
  monitor.plan(static_cast<double>(kProbeNames.size() * kPrecisionNames.size() * devices.size()));
  for (std::size_t index = 0; index < kProbeNames.size(); ++index) {
    for (const Precision precision : {Precision::fp32, Precision::fp64}) {
      for (const DeviceId device : devices) {
        const auto probe = static_cast<Probe>(index);
        const auto size = static_cast<Index>(std::ceil(scale * static_cast<double>(sizeFor(probe, device))));
        report(measure(device, {probe, precision, size}, scale * kSecondsEach, monitor));
        monitor.advance(1);
      }
    }
  }
}

std::vector<Column> probeColumns(std::span<const ProbeResult> results) {
  RowWriter rows;
  for (const ProbeResult& result : results) {
    const auto& [probe, precision, size] = result.setting;
    const bool isOnMatrices = result.setting.isOnMatrices();
    rows.add({{"device", result.device.name()},
              {"probe", kProbeNames.at(static_cast<std::size_t>(probe))},
              {"precision", kPrecisionNames.at(static_cast<std::size_t>(precision))},
              {"size", static_cast<double>(size)},
              {"runs", static_cast<double>(result.seconds.size())},
              {"median_s", median(result.seconds)},
              {"fastest_s", std::ranges::min(result.seconds)},
              {"slowest_s", std::ranges::max(result.seconds)},
              {"gflop_per_s", isOnMatrices ? result.rate() : kMissing},
              {"gb_per_s", isOnMatrices ? kMissing : result.rate()}});
  }
  return rows.columns();
}

std::optional<double> ceilingOf(std::span<const ProbeResult> results, DeviceId device) {
  for (const ProbeResult& result : results) {
    if (result.device == device && result.setting.probe == Probe::gemm &&
        result.setting.precision == Precision::fp64)
      return result.rate();
  }
  return std::nullopt;
}

}  // namespace gpscope
