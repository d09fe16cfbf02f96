#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/job.hpp"
#include "app/values.hpp"
#include "core/text.hpp"
#include "tuning/tuner.hpp"

namespace gpscope::app {
namespace {

class TuneCommand : public Command {
 public:
  void declare(const Options& options) override {
    options.value({"--seconds", "S", "How long to measure (default: 100)"},
                  [this](const std::string& text) { seconds_ = readPositive(text); });
    options.value({"--seed", "N", "For the problems that are timed (default: 1)"},
                  [this](const std::string& text) { seed_ = readSeed(text); });
    options.flag("--forget", "Remove the tuning, and go back to the built-in estimates", forgets_);
    options.exclusive("--forget", "--seconds");
    options.flag("--json", "Print one JSON object", json_);
  }

  void run() override {
    const std::shared_ptr<const Tuning> tuning = forgets_ ? nullptr : measure();
    storeTuning(tuning);
    Json json{{"path", tuningPath()},
              {"measurements", tuning ? tuning->measurements() : 0},
              {"models", Json::array()}};
    std::string text;
    for (const Correction& each : tuning ? tuning->corrections : std::vector<Correction>()) {
      json["models"].push_back({{"solver", nameOf(each.family.solver)},
                                {"device", each.family.onGpu ? "gpu" : "cpu"},
                                {"measurements", each.descriptors.rows()}});
      text +=
          fmt::format("{:25}{}\n", describe(each.family), countOf(each.descriptors.rows(), "measurement"));
    }
    json_ ? printJson(json)
          : print(tuning ? fmt::format("{}Stored in {}\n", text, tuningPath())
                         : "The built-in estimates apply.\n");
  }

 private:
  std::shared_ptr<const Tuning> measure() const {
    requireRoomForTuning();
    Job job;
    job.setStatus("Tuning");
    auto tuning = std::make_shared<const Tuning>(tune(seconds_, job.monitor(), seed_));
    job.finish();
    return tuning;
  }

  double seconds_ = kUsualTuningSeconds;
  std::uint64_t seed_ = kDefaultSeed;
  bool forgets_ = false;
  bool json_ = false;
};

}  // namespace

NamedCommand tuneCommand() {
  return {"tune", "Measure this machine, so that auto chooses better", std::make_unique<TuneCommand>()};
}

}  // namespace gpscope::app
