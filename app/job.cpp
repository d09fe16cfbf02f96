#include "app/job.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <condition_variable>

#include "core/errors.hpp"

namespace gpscope::app {

void declareTrace(const Options& options, std::string& path) {
  options.under("Run options")
      .value({"--trace", "FILE", "Write every task, as .csv or Chrome's .json"},
             [&path](const std::string& text) {
               if (!text.ends_with(".csv") && !text.ends_with(".json") && text != kStandardStream)
                 throw InputError("The name must end in .csv or .json, or be - for CSV on standard output.");
               path = text;
             });
}

Job::Job(const std::string& tracePath, Tracing tracing)
    : traceIsJson_(tracePath.ends_with(".json")),
      trace_(tracePath),
      monitor_(trace_ ? Tracing::on : tracing) {
  if (isatty(STDERR_FILENO) != 0)
    progress_ = std::jthread([this](const std::stop_token& stop) { showProgress(stop); });
}

void Job::setStatus(std::string status) {
  const std::scoped_lock lock(statusMutex_);
  status_ = std::move(status);
}

void Job::finish() {
  progress_ = {};
  if (trace_) trace_.save(traceIsJson_ ? traceAsJson(monitor_.drain()) : traceAsCsv(monitor_.drain()));
}

void Job::showProgress(const std::stop_token& stop) {
  constexpr std::string_view kClearLine = "\r\x1b[K";
  std::condition_variable_any wake;
  std::unique_lock lock(statusMutex_);
  while (!wake.wait_for(lock, stop, std::chrono::milliseconds(200), [&] { return stop.stop_requested(); })) {
    const double left = monitor_.secondsLeft();
    fmt::print(stderr, "{}{:.0f} s  {:3.0f}%  {}{}", kClearLine, monitor_.seconds(),
               100 * monitor_.progress(), status_,
               left >= 1 ? fmt::format(", about {:.0f} s more", left) : "");
  }
  fmt::print(stderr, "{}", kClearLine);
}

}  // namespace gpscope::app
