#include <fmt/core.h>
#include <zlib.h>

#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <nlohmann/json.hpp>

#include "backends/cpu/cpu_backend.hpp"
#include "choice/tuning.hpp"
#include "core/output_file.hpp"
#include "covariance/binding.hpp"
#include "covariance/parser.hpp"

// The file is a line with a checksum, and then JSON. It is only a cache: what cannot be read is ignored.

namespace gpscope {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// Corrections are to the built-in costs, so this must change when they or the descriptors do.
constexpr int kVersion = 2;

std::string checksumOf(std::string_view text) {
  return fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

std::string headerOf(std::string_view body) {
  return fmt::format("gpscope-tuning {} {}\n", kVersion, checksumOf(body));
}

Json asJson(const Correction& correction) {
  return {{"solver", nameOf(correction.family.solver)},
          {"gpu", correction.family.onGpu},
          {"hybrid", correction.family.isHybrid},
          {"kernel", toString(correction.kernel)},
          {"mean", correction.priorMean},
          {"descriptors", correction.descriptors.values()},
          {"weights", correction.weights.values()}};
}

Correction correctionOf(const Json& json) {
  const std::vector<double> descriptors = json.at("descriptors");
  const std::vector<double> weights = json.at("weights");
  const Index count = std::ssize(weights);
  Kernel kernel = bindToCount(parseKernel(json.at("kernel").get<std::string>()), kDescriptorSize);
  const auto hasValue = [&](ParameterId id) { return parameterAt(kernel, id).value.has_value(); };
  if (count == 0 || std::ssize(descriptors) != count * kDescriptorSize ||
      !std::ranges::all_of(parameterIds(kernel), hasValue))
    throw InputError("The tuning is incomplete.");
  return {{.solver = parseSolver(json.at("solver").get<std::string>()).value(),
           .onGpu = json.at("gpu"),
           .isHybrid = json.at("hybrid")},
          std::move(kernel),
          json.at("mean"),
          Matrix({descriptors.data(), count, kDescriptorSize, count}),
          Matrix({weights.data(), 1, count, 1})};
}

struct Store {
  std::mutex mutex;
  std::optional<std::shared_ptr<const Tuning>> tuning;
};

Store& store() {
  static Store instance;
  return instance;
}

}  // namespace

std::string tuningPath() {
  const auto variable = [](const char* name) {
    const char* value = secure_getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  const fs::path cache =
      variable("XDG_CACHE_HOME").is_absolute() ? variable("XDG_CACHE_HOME") : variable("HOME") / ".cache";
  const std::string hardware =
      fmt::format("{} {}", CpuBackend::processorName(), CpuBackend::defaultThreads());
  return cache / "gpscope" / ("tuning-" + checksumOf(hardware));
}

std::shared_ptr<const Tuning> readTuning(const std::string& path) {
  try {
    const std::string text = readFile(path);
    const std::string_view body = std::string_view(text).substr(text.find('\n') + 1);
    if (!text.starts_with(headerOf(body))) return nullptr;
    const Json json = Json::parse(body);
    auto tuning = std::make_shared<Tuning>(Tuning{json.at("processor"), json.at("threads"), json.at("gpu")});
    for (const Json& each : json.at("corrections")) tuning->corrections.push_back(correctionOf(each));
    return tuning->processor == CpuBackend::processorName() ? tuning : nullptr;
  } catch (const std::exception&) {
    return nullptr;
  }
}

void writeTuning(const std::string& path, const Tuning& tuning) {
  Json json{{"processor", tuning.processor},
            {"threads", tuning.threads},
            {"gpu", tuning.gpu},
            {"corrections", Json::array()}};
  for (const Correction& correction : tuning.corrections) json["corrections"].push_back(asJson(correction));
  const std::string body = json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  writeFile(path, headerOf(body) + body);
}

void requireRoomForTuning() {
  std::error_code reportedByOpening;
  fs::create_directories(fs::path(tuningPath()).parent_path(), reportedByOpening);
  const OutputFile neverCommitted(tuningPath());
}

std::shared_ptr<const Tuning> storedTuning() {
  const std::scoped_lock lock(store().mutex);
  if (!store().tuning) store().tuning = readTuning(tuningPath());
  return *store().tuning;
}

void storeTuning(std::shared_ptr<const Tuning> tuning) {
  std::error_code failure;
  if (tuning) {
    requireRoomForTuning();
    writeTuning(tuningPath(), *tuning);
  } else if (fs::remove(tuningPath(), failure); failure) {
    throw InputError(fmt::format("Cannot remove {}: {}.", tuningPath(), failure.message()));
  }
  const std::scoped_lock lock(store().mutex);
  store().tuning = std::move(tuning);
}

}  // namespace gpscope
