#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <stop_token>
#include <vector>

#include "core/stopwatch.hpp"
#include "runtime/backend.hpp"
#include "runtime/trace.hpp"

namespace gpscope {

enum class Tracing : bool { off, on };

/// The link between one job and whoever watches it. Any thread may call any member.
class Monitor {
 public:
  /// With a `parent` it is cancelled when that is, and keeps its progress to itself.
  explicit Monitor(Tracing tracing = Tracing::off, const Monitor* parent = nullptr)
      : tracing_(tracing), parent_(parent) {}
  /// It is cancelled once `stop` is requested.
  explicit Monitor(std::stop_token stop) : tracing_(Tracing::off), parent_(nullptr), stop_(std::move(stop)) {}

  /// No further task starts.
  void cancel() { cancelled_ = true; }
  bool cancelled() const {
    return cancelled_ || stop_.stop_requested() || (parent_ != nullptr && parent_->cancelled());
  }

  /// Starts the progress anew, towards this much work.
  void plan(double flops);
  void advance(double flops) { doneFlops_.fetch_add(flops, std::memory_order_relaxed); }
  /// For work that is not counted in flops.
  void setProgress(double share);
  /// From 0 to 1.
  double progress() const;
  /// How long the work that comes next should take.
  void expect(double seconds);
  /// By that expectation at first, and more and more by the pace so far. 0 if nothing was expected.
  double secondsLeft() const;

  double seconds() const { return clock_.seconds(); }
  bool tracing() const { return tracing_ == Tracing::on; }
  /// Keeps a graph for its events to refer to, and returns the number of this run.
  int beginRun(Lanes lanes, std::shared_ptr<const void> graph);
  /// Those of the latest traced run.
  Lanes lanes() const;
  void record(const TraceEvent& event);
  /// The events recorded since the last call.
  std::vector<TraceEvent> drain();

 private:
  /// Lanes append to separate buffers, on separate cache lines.
  struct alignas(64) EventBuffer {
    std::mutex mutex;
    std::vector<TraceEvent> events;
  };

  std::array<EventBuffer, 32> buffers_;
  mutable std::mutex runsMutex_;
  Lanes lanes_;
  std::set<std::shared_ptr<const void>> graphs_;
  int runs_ = 0;
  Stopwatch clock_;
  Tracing tracing_;
  const Monitor* parent_;
  std::stop_token stop_;
  std::atomic<bool> cancelled_ = false;
  std::atomic<double> plannedFlops_ = 0;
  std::atomic<double> expectedSeconds_ = 0;
  std::atomic<double> expectedAt_ = 0;
  alignas(64) std::atomic<double> doneFlops_ = 0;
};

}  // namespace gpscope
