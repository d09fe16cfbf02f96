#pragma once

#include "baselines/contest.hpp"
#include "tuning/comparison.hpp"
#include "tuning/probes.hpp"
#include "tuning/sweeps.hpp"
#include "tuning/tuner.hpp"
#include "ui/state/session.hpp"

namespace gpscope::ui {

/// The models that have been trained on one split of the data, or are being trained.
struct Standings {
  std::string subject;
  bool hasClasses = false;
  std::vector<ContestEntry> entries{};
  std::vector<std::string> notes{};
};

/// Measures the devices, one experiment at a time, on a thread of its own.
class Lab : public Watched {
 public:
  Lab(Session& session, Post post);
  Lab(const Lab&) = delete;
  Lab& operator=(const Lab&) = delete;
  ~Lab() { worker_.abandon(); }

  /// Empty for the first moment, while the GPUs are looked for.
  const std::vector<DeviceInfo>& devices() const { return devices_; }
  /// A sentence, or nothing if there is a GPU.
  const std::string& whyNoGpu() const { return whyNoGpu_; }
  /// Of this machine, or null.
  const std::shared_ptr<const Tuning>& tuning() const { return tuning_; }
  bool isBusy() const { return worker_.busy(); }
  const Monitor& monitor() const { return *monitor_; }
  /// Times mean nothing while something else is computing.
  bool isReady() const { return !isBusy() && !session_.isBusy(); }
  bool hasModel() const { return session_.currentResults().fitted != nullptr; }
  /// Of the last experiment, or nothing.
  const std::string& failure() const { return failure_; }
  /// Counts the changes to the results.
  std::uint64_t revision() const { return revision_; }

  /// The CPU's first.
  const std::vector<DeviceRun>& runs() const { return runs_; }
  /// What they were runs of, since the document may have changed since.
  const std::string& subject() const { return subject_; }
  const std::vector<Sweep>& sweeps() const { return sweeps_; }
  const std::vector<ProbeResult>& probes() const { return probes_; }
  const Standings& standings() const { return standings_; }

  /// Trains the document's model and the baselines on the same rows. Their tasks go to the session's
  /// timeline.
  void contest(const BaselineOptions& baselines);
  void compare();
  void sweep(const SweepPlan& plan);
  /// Each takes the place of any of the same kind on the same hardware.
  void addSweeps(const std::vector<Sweep>& sweeps);
  /// `scale` is that of runProbes().
  void probe(double scale = 1);
  /// Learns which variants are fastest on this machine, and stores that for every later run.
  void tune(double seconds);
  void cancel() { worker_.interrupt(); }

 private:
  /// Has a change to the results made on the window's thread.
  using Publish = std::function<void(Callback change)>;

  void start(std::function<void(Monitor&, const Publish&)> experiment, Tracing tracing = Tracing::off);
  void record(const ContestEntry& entry);
  /// The CPU, and the GPU that the session would use.
  std::vector<DeviceInfo> contenders() const;

  Session& session_;
  std::vector<DeviceInfo> devices_;
  std::string whyNoGpu_;
  std::shared_ptr<const Tuning> tuning_;
  std::string failure_;
  std::string subject_;
  std::uint64_t revision_ = 0;
  std::vector<DeviceRun> runs_;
  std::vector<Sweep> sweeps_;
  std::vector<ProbeResult> probes_;
  Standings standings_;
  std::shared_ptr<Monitor> monitor_;
  Worker worker_;
};

}  // namespace gpscope::ui
