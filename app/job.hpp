#pragma once

#include <memory>
#include <mutex>
#include <thread>

#include "app/options.hpp"
#include "app/output.hpp"
#include "runtime/monitor.hpp"

namespace gpscope::app {

void declareTrace(const Options& options, std::string& path);

/// A command's computation as seen from the terminal: its progress is shown if standard error is a terminal,
/// and its tasks go to the trace file if one is named.
class Job {
 public:
  /// With a trace file, it traces whatever `tracing` says.
  explicit Job(const std::string& tracePath = {}, Tracing tracing = Tracing::off);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() = default;

  Monitor& monitor() { return monitor_; }
  /// Shown beside the progress.
  void setStatus(std::string status);
  /// Clears the progress and writes the trace.
  void finish();

 private:
  void showProgress(const std::stop_token& stop);

  bool traceIsJson_;
  OptionalOutput trace_;
  Monitor monitor_;
  std::mutex statusMutex_;
  std::string status_ = "Computing";
  std::jthread progress_;
};

}  // namespace gpscope::app
