#include "baselines/contest.hpp"

#include "core/stopwatch.hpp"
#include "gp/classifier.hpp"
#include "gp/fit.hpp"

namespace gpscope {
namespace {

using Kind = DeviceChoice::Kind;

std::vector<DeviceChoice> devicesFor(const DeviceChoice& named) {
  if (named.kind != Kind::automatic) return {named};
  if (surveyGpus().gpus.empty()) return {{Kind::cpu}};
  return {{Kind::gpu}, {Kind::cpu}};
}

class Contest {
 public:
  Contest(const Dataset& dataset, const Observations& test, const ContestOptions& options, Monitor& monitor,
          const ContestObserver& observer)
      : dataset_(dataset), test_(test), options_(options), monitor_(monitor), observer_(observer) {}

  ContestEntry enter(Contestant contestant, const DeviceChoice& device, bool isSecondTurn) {
    constexpr Index kMostRowsAfterGpu = 12'000;
    const DeviceId lead{device.needsGpu() ? device.gpus.front() : -1};
    ContestEntry entry{contestant, contestant == Contestant::gp ? toString(device) : lead.name()};
    report(entry);
    try {
      if (contestant != Contestant::gp) {
        runBaseline(entry, lead);
      } else if (isSecondTurn && dataset_.training.count() > kMostRowsAfterGpu) {
        entry.failure = "Left out, as far slower than the GPU with so many rows. Name the CPU to time it.";
      } else {
        runProcess(entry, device);
      }
    } catch (const ComputeError& error) {
      entry = {.contestant = contestant, .device = entry.device, .failure = error.what()};
    }
    entry.isFinished = true;
    report(entry);
    return entry;
  }

 private:
  void report(const ContestEntry& entry) const {
    if (observer_) observer_(entry);
  }

  void runProcess(ContestEntry& entry, const DeviceChoice& device) const {
    RunOptions run = options_.run;
    run.device = device;
    if (!device.needsGpu() && run.cpu.arithmetic == Arithmetic::int8)
      run.cpu.arithmetic = run.gpu.arithmetic = Arithmetic::automatic;
    Regressor regressor(run);
    const Fit result = fit(regressor, dataset_, options_.model, options_.optimiser, monitor_);
    entry.seconds = result.seconds;
    entry.solver = nameOf(result.method.solver());
    entry.notes = result.notes;
    const Stopwatch calibrating;
    const Link link = dataset_.hasClasses() ? calibrate(regressor, monitor_).link : Link();
    entry.seconds += calibrating.seconds();
    const Stopwatch predicting;
    if (dataset_.hasClasses()) {
      score(entry, classifyRows(regressor, test_, link, monitor_));
    } else {
      entry.scores = validateOn(regressor, test_, monitor_).scores();
    }
    entry.secondsPredicting = predicting.seconds();
  }

  void runBaseline(ContestEntry& entry, DeviceId device) const {
    BackendOptions resources = device.isGpu() ? options_.run.gpu : options_.run.cpu;
    resources.arithmetic = Arithmetic::automatic;
    if (device.isGpu()) resources.lanes = 1;  // each step waits for the last
    const std::unique_ptr<Backend> backend = openDevice(device, resources);
    BaselineOptions options = options_.baselines;
    if (entry.contestant == Contestant::linear) options.hidden.emplace();

    const Stopwatch training;
    Baseline baseline(*backend, dataset_.training, options);
    baseline.train(monitor_, [&](const LossCurve& curve) {
      entry.curve = curve;
      report(entry);
    });
    entry.seconds = training.seconds();
    entry.secondsPerEpoch = baseline.secondsPerEpoch();
    const Stopwatch predicting;
    const Matrix outputs = baseline.predict(test_, monitor_);
    entry.secondsPredicting = predicting.seconds();
    if (dataset_.hasClasses()) return score(entry, {test_, outputs, softmax(outputs)});
    entry.scores = Validation{{test_.target().begin(), test_.target().end()},
                              {outputs.column(0).begin(), outputs.column(0).end()},
                              std::vector(test_.count(), baseline.noiseVariance(monitor_)),
                              test_.rows}
                       .scores();
  }

  static void score(ContestEntry& entry, const ClassValidation& validation) {
    entry.accuracy = validation.accuracy();
    entry.scores = validation.scores();
  }

  const Dataset& dataset_;
  const Observations& test_;
  const ContestOptions& options_;
  Monitor& monitor_;
  const ContestObserver& observer_;
};

}  // namespace

std::string_view nameOf(Contestant contestant, bool hasClasses) {
  if (contestant == Contestant::linear) return hasClasses ? "softmax" : "linear";
  return contestant == Contestant::gp ? "gp" : "mlp";
}

std::vector<ContestEntry> runContest(const Dataset& dataset, const Observations& test,
                                     const ContestOptions& options, Monitor& monitor,
                                     const ContestObserver& observer) {
  requireConsistent(options.run);
  requireWithinLimits(options.baselines);
  if (std::ranges::contains(options.contestants, Contestant::gp))
    requireFittable(dataset, options.model, options.optimiser);
  const std::vector<DeviceChoice> devices = devicesFor(
      options.run.solver && !isTiled(*options.run.solver) ? DeviceChoice{Kind::cpu} : options.run.device);
  Contest contest(dataset, test, options, monitor, observer);
  std::vector<ContestEntry> entries;
  for (const Contestant contestant : options.contestants) {
    for (const DeviceChoice& device : devices)
      entries.push_back(contest.enter(contestant, device, device != devices.front()));
  }
  return entries;
}

DataOptions withHoldOut(DataOptions options, std::uint64_t seed) {
  // Neighbouring rows of a lagged series overlap, so a random split would test on what was trained on.
  if (options.holdOut.share == 0) options.holdOut = {0.2, options.lags > 1, seed};
  return options;
}

}  // namespace gpscope
