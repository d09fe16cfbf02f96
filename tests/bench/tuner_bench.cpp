// tuner_bench [PROBLEMS [SEED]]: how near the untuned and the tuned choice come to an exhaustive search, on
// problems that `gpscope tune` has not seen, and what choosing costs.

#include <fmt/core.h>

#include <cstdio>
#include <map>

#include "core/statistics.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "tuning/trials.hpp"

namespace gpscope {
namespace {

constexpr std::uint64_t kOwnSeed = 20'270'105;
constexpr double kMostSeconds = 0.25;
/// A variant that is expected to be this much slower than the best cannot win.
constexpr double kHopeless = 12;

class Contest {
 public:
  Contest(const Trial& trial, Regressor& regressor, Random& random)
      : trial_(trial), regressor_(regressor), data_(trial.data(random)) {}

  Variant exhaustiveChoice() {
    const std::vector<Contender> contenders = contendersIn(trial_.situation, nullptr, true);
    std::multimap<double, Variant> times;
    for (const Contender& each : contenders) {
      if (each.seconds.total() < kHopeless * fastestOf(contenders).seconds.total())
        times.emplace(time(each.variant), each.variant);
    }
    std::vector<Variant> finalists;
    for (const auto& [seconds, variant] : times) {
      if (finalists.size() < 3 && seconds < 1.15 * times.begin()->first) finalists.push_back(variant);
    }
    const std::map<Variant, double> final = race(finalists, 3);
    return std::ranges::min_element(final, {}, [](const auto& entry) { return entry.second; })->first;
  }

  /// Fresh measurements, in turns, so that neither luck in the search nor a drifting machine favours one.
  std::map<Variant, double> race(const std::vector<Variant>& variants, int rounds) {
    std::map<Variant, std::vector<double>> times;
    for (const Variant& variant : variants) times[variant];
    for (int round = 0; round < (times.size() > 1 ? rounds : 1); ++round) {
      for (auto& [variant, seconds] : times) seconds.push_back(time(variant));
    }
    std::map<Variant, double> medians;
    for (const auto& [variant, seconds] : times) medians[variant] = median(seconds);
    return medians;
  }

  /// What `auto` settles on, and the larger of two shares that choosing takes: of a new regressor's first
  /// run, and of many runs.
  std::pair<Variant, double> automaticChoice() {
    Regressor regressor;
    const Request request = requestFor(trial_.workload, data_.testPoints);
    regressor.condition({data_.inputs, data_.targets}, {data_.kernel, {data_.noise}, PriorMean::zero});
    std::vector<double> choosing;
    std::vector<double> all;
    for (const Stopwatch total; total.seconds() < 0.6;) {
      regressor.discardFactor();
      const Stopwatch one;
      regressor.solve(request, monitor_);
      all.push_back(one.seconds());
      choosing.push_back(regressor.method().secondsChoosing);
    }
    return {regressor.method().variant,
            std::max(choosing[0] / all[0], summarise(choosing).mean / median(all))};
  }

 private:
  double time(const Variant& variant) {
    return timeVariant(regressor_, variant, data_, trial_.workload, {0.02, 1, 15}, monitor_)
        .value_or(HUGE_VAL);
  }

  const Trial& trial_;
  Regressor& regressor_;
  BenchmarkCase data_;
  Monitor monitor_;
};

void run(Index problems, std::uint64_t seed) {
  const Hardware hardware = thisMachine();
  const std::shared_ptr<const Tuning> tuning = storedTuning();
  Random random(seed);
  Regressor regressor;
  std::vector<double> untunedShares;
  std::vector<double> tunedShares;
  std::vector<double> choosingShares;
  for (Index i = 0; i < problems; ++i) {
    const Trial trial = Trial::random(hardware, kMostSeconds, random);
    Contest contest(trial, regressor, random);
    const Variant untuned = fastestOf(contendersIn(trial.situation, nullptr)).variant;
    const auto [tuned, choosingShare] = contest.automaticChoice();
    const Variant best = contest.exhaustiveChoice();
    std::map<Variant, double> times = contest.race({untuned, tuned, best}, 5);
    untunedShares.push_back(std::min(1.0, times[best] / times[untuned]));
    tunedShares.push_back(std::min(1.0, times[best] / times[tuned]));
    choosingShares.push_back(choosingShare);
    fmt::print("{:>7} rows {:>2} inputs {:9}{:>8} {:4.0f}% {:4.0f}% {:5.2f}%  {}; tuned: {}\n",
               trial.situation.structure.rows, trial.inputs,
               kWorkloadNames.at(static_cast<std::size_t>(trial.workload)), formatDuration(times[best]),
               100 * untunedShares.back(), 100 * tunedShares.back(), 100 * choosingShares.back(),
               describe(best), describe(tuned));
  }
  fmt::print(
      "Of the exhaustive search's speed: untuned {:.1f}%, {} {:.1f}%. Choosing takes {:.2f}% of a run, and "
      "at worst {:.2f}%.\n",
      100 * summarise(untunedShares).mean, tuning ? "tuned" : "with no tuning stored",
      100 * summarise(tunedShares).mean, 100 * summarise(choosingShares).mean,
      100 * summarise(choosingShares).maximum);
}

}  // namespace
}  // namespace gpscope

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // a run that is cut short keeps its lines
  const auto argument = [&](int place) { return gpscope::parseInteger(argc > place ? argv[place] : ""); };
  gpscope::run(argument(1).value_or(40), argument(2).value_or(gpscope::kOwnSeed));
}
