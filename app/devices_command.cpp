#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/job.hpp"
#include "backends/cpu/cpu_backend.hpp"
#include "core/errors.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "data/csv_writer.hpp"
#include "tuning/probes.hpp"

namespace gpscope::app {
namespace {

Json asJson(const DeviceInfo& device) {
  Json json{{"device", device.id.name()},
            {"name", device.name},
            {"memory_bytes", device.memoryBytes},
            {"details", device.details}};
  if (!device.id.isGpu()) json["threads"] = CpuBackend::defaultThreads();
  return json;
}

Json asJson(const ProbeResult& result) {
  const auto& [probe, precision, size] = result.setting;
  return {{"device", result.device.name()},
          {"probe", kProbeNames.at(static_cast<std::size_t>(probe))},
          {"precision", kPrecisionNames.at(static_cast<std::size_t>(precision))},
          {"size", size},
          {"rate", result.rate()},
          {"unit", result.unit()},
          {"seconds", result.seconds}};
}

std::string asText(const ProbeResult& result) {
  const auto& [probe, precision, size] = result.setting;
  return fmt::format(
      "{:15}{:6}{:7}{:>9.1f} {:9}{:>8}, from {} to {} over {} of size {}\n",
      kProbeNames.at(static_cast<std::size_t>(probe)),
      kPrecisionNames.at(static_cast<std::size_t>(precision)), result.device.name(), result.rate(),
      result.unit(), formatDuration(median(result.seconds)), formatDuration(std::ranges::min(result.seconds)),
      formatDuration(std::ranges::max(result.seconds)), countOf(std::ssize(result.seconds), "run"), size);
}

class DevicesCommand : public Command {
 public:
  void declare(const Options& options) override {
    options.flag("--bench", "Time each device on vectors, matrices and transfers", bench_);
    options.value({"--out", "FILE.csv", "Write those times"}, outPath_);
    options.flag("--json", "Print one JSON object", json_);
  }

  void run() override {
    if (!outPath_.empty() && !bench_) throw InputError("--out needs --bench.");
    requireSeparate({}, {outPath_, getStandardOutputIf(json_)});
    Json json{{"devices", Json::array()}, {"notes", Json::array()}};
    std::string text;
    std::vector<DeviceId> ids;
    for (const DeviceInfo& device : listDevices()) {
      ids.push_back(device.id);
      json["devices"].push_back(asJson(device));
      text += fmt::format("{:7}{}, {}; {}\n", device.id.name(), device.name,
                          formatBytes(static_cast<double>(device.memoryBytes)), device.details);
    }
    if (surveyGpus().gpus.empty()) {
      const std::string note = fmt::format("No GPU is available: {}.", surveyGpus().whyNone);
      json["notes"].push_back(note);
      text += note + '\n';
    }
    for (const ProbeResult& result : bench_ ? probe(ids) : std::vector<ProbeResult>()) {
      text += (json.contains("bench") ? "" : "\n") + asText(result);
      json["bench"].push_back(asJson(result));
    }
    json_ ? printJson(json) : printReport(text, {outPath_});
  }

 private:
  std::vector<ProbeResult> probe(std::span<const DeviceId> devices) const {
    Job job;
    OptionalOutput file(outPath_);
    std::vector<ProbeResult> results;
    runProbes(devices, job.monitor(), [&](ProbeResult result) { results.push_back(std::move(result)); });
    job.finish();
    if (file) file.save(toCsv(probeColumns(results)));
    return results;
  }

  bool bench_ = false;
  bool json_ = false;
  std::string outPath_;
};

}  // namespace

NamedCommand devicesCommand() {
  return {"devices", "List the CPU and the GPUs, and time them", std::make_unique<DevicesCommand>()};
}

}  // namespace gpscope::app
