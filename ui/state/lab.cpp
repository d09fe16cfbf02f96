#include "ui/state/lab.hpp"

#include <fmt/core.h>

#include "baselines/standings.hpp"
#include "core/text.hpp"
#include "ui/state/parameters.hpp"

namespace gpscope::ui {

Lab::Lab(Session& session, Post post) : session_(session), worker_(std::move(post)) {
  start([this](Monitor&, const Publish& publish) {
    publish([this, devices = listDevices(), why = surveyGpus().whyNone, tuning = storedTuning()] {
      tuning_ = tuning;
      devices_ = devices;
      whyNoGpu_ = why.empty() ? "" : "No GPU is available: " + why + ".";
    });
  });
}

void Lab::contest(const BaselineOptions& baselines) {
  if (!isReady() || !session_.document().table) return;
  const Document& document = session_.document();
  // The fitted values have seen the rows that are now held out.
  const ContestOptions options{.contestants = {Contestant::gp, Contestant::linear, Contestant::mlp},
                               .model = withoutFreeValues(document.model, Lengths::keepLocked),
                               .optimiser = session_.optimiser(),
                               .baselines = baselines,
                               .run = session_.run()};
  const auto experiment = [this, options, table = document.table, data = document.data](
                              Monitor& monitor, const Publish& publish) {
    constexpr double kReportSeconds = 0.05;
    const Dataset dataset = makeDataset(*table, withHoldOut(data, options.optimiser.seed));
    const std::string subject =
        fmt::format("{} in {}: trained on {}, and scored on {}.", quote(dataset.targetName), table->source,
                    countOf(dataset.training.count(), "row"), countOf(dataset.heldOut.count(), "other"));
    publish([this, fresh = Standings{subject, dataset.hasClasses()}] { standings_ = fresh; });
    double nextReport = 0;
    const auto observer = [&](const ContestEntry& entry) {
      const bool isStart = !entry.isFinished && entry.curve.losses.empty();
      if (!isStart && !entry.isFinished && monitor.seconds() < nextReport) return;
      nextReport = monitor.seconds() + kReportSeconds;
      publish([this, entry, now = monitor.seconds(), isStart] {
        record(entry);
        isStart ? session_.focusTrace(now) : session_.collectTrace();
      });
    };
    const std::vector<ContestEntry> entries =
        runContest(dataset, dataset.heldOut, options, monitor, observer);
    publish([this, notes = contestNotes(dataset, entries)] { standings_.notes = notes; });
  };
  start(experiment, Tracing::on);
  session_.followTrace(monitor_);
}

void Lab::record(const ContestEntry& entry) {
  std::vector<ContestEntry>& entries = standings_.entries;
  (entries.empty() || entries.back().isFinished ? entries.emplace_back() : entries.back()) = entry;
}

void Lab::compare() {
  if (!isReady() || !hasModel()) return;
  const auto experiment = [this, devices = contenders(), results = session_.currentResults(),
                           run = session_.run()](Monitor& monitor, const Publish& publish) {
    publish([this, results] {
      runs_.clear();
      subject_ = fmt::format("{}, {}. ", results.data->table->source, countOf(results.fitted->rows, "row"));
    });
    for (const DeviceInfo& device : devices) {
      publish([this, done = runOn(device.id, results.data->dataset.training, results.fitted->fit.model, run,
                                  monitor)] { runs_.push_back(done); });
    }
  };
  start(experiment, Tracing::on);
}

void Lab::sweep(const SweepPlan& plan) {
  if (!isReady() || !hasModel()) return;
  start([this, plan, devices = contenders(), results = session_.currentResults(), run = session_.run()](
            Monitor& monitor, const Publish& publish) {
    for (const DeviceInfo& device : devices) {
      runSweep(plan, device, results.data->dataset.training, results.fitted->fit.model, run, monitor,
               [&](const Sweep& sweep) { publish([this, sweep] { addSweeps({sweep}); }); });
    }
  });
}

void Lab::addSweeps(const std::vector<Sweep>& sweeps) {
  const auto kindOf = [](const Sweep& sweep) {
    return std::tuple(sweep.device, sweep.hardware, sweep.varied, sweep.workload,
                      sweep.varied == Varied::rows ? 0 : sweep.points.front().rows);
  };
  for (const Sweep& sweep : sweeps) {
    const auto same = std::ranges::find(sweeps_, kindOf(sweep), kindOf);
    (same == sweeps_.end() ? sweeps_.emplace_back() : *same) = sweep;
  }
  ++revision_;
  notify();
}

void Lab::probe(double scale) {
  if (!isReady()) return;
  std::vector<DeviceId> ids(devices_.size());
  std::ranges::transform(devices_, ids.begin(), &DeviceInfo::id);
  start([this, ids, scale](Monitor& monitor, const Publish& publish) {
    publish([this] { probes_.clear(); });
    runProbes(
        ids, monitor,
        [&](const ProbeResult& result) { publish([this, result] { probes_.push_back(result); }); }, scale);
  });
}

void Lab::tune(double seconds) {
  if (!isReady()) return;
  start([this, seconds](Monitor& monitor, const Publish& publish) {
    requireRoomForTuning();
    const auto tuning = std::make_shared<const Tuning>(gpscope::tune(seconds, monitor));
    storeTuning(tuning);
    publish([this, tuning] { tuning_ = tuning; });
  });
}

void Lab::start(std::function<void(Monitor&, const Publish&)> experiment, Tracing tracing) {
  const auto job = [this, experiment = std::move(experiment)](Monitor& monitor, const Post& deliver) {
    experiment(monitor, [&](Callback change) {
      deliver([this, change = std::move(change)] {
        change();
        ++revision_;
        notify();
      });
    });
  };
  const auto ending = [this](const std::exception_ptr& failure) {
    if (failure && !isCancellation(failure)) failure_ = messageOf(failure);
    notify();
  };
  failure_.clear();
  monitor_ = worker_.submit(job, ending, tracing);
  notify();
}

std::vector<DeviceInfo> Lab::contenders() const {
  std::vector<DeviceInfo> devices = devices_;
  std::erase_if(devices, [&](const DeviceInfo& device) {
    return device.id.isGpu() && device.id.gpu != session_.run().device.gpus.front();
  });
  return devices;
}

}  // namespace gpscope::ui
