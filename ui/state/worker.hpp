#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "runtime/monitor.hpp"

namespace gpscope::ui {

using Callback = std::function<void()>;
/// Has a callback run later on the window's thread, in order. Any thread may call it.
using Post = std::function<void(Callback)>;

/// A thread that runs numbered jobs in order. Its members are for the window's thread, and none of them
/// waits.
class Worker {
 public:
  /// What a job gives to `deliver` runs on the window's thread, unless the job has been abandoned by then.
  using Job = std::function<void(Monitor& monitor, const Post& deliver)>;
  /// Delivered last, with whatever the job threw.
  using Ending = std::function<void(const std::exception_ptr& failure)>;

  explicit Worker(Post post);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  /// Waits for the jobs that were not cancelled.
  ~Worker();

  std::shared_ptr<Monitor> submit(Job job, Ending ending, Tracing tracing = Tracing::off);
  /// Cancels every job so far. They can still deliver what they have.
  void interrupt();
  /// Cancels every job so far, and drops whatever they have yet to deliver.
  void abandon();
  /// Whether an ending is still to be delivered.
  bool busy() const { return *lastSettled_ < lastSubmitted_; }

 private:
  struct Entry {
    std::uint64_t number;
    Job job;
    Ending ending;
    std::shared_ptr<Monitor> monitor;
  };

  void serve(const std::stop_token& stop);
  void run(const Entry& entry);

  Post post_;
  std::uint64_t lastSubmitted_ = 0;
  // Shared with deliveries, which can outlive the worker.
  std::shared_ptr<std::uint64_t> lastSettled_ = std::make_shared<std::uint64_t>(0);

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<Entry> queue_;  // the front one is running
  std::jthread thread_;
};

/// A sentence for the user.
std::string messageOf(const std::exception_ptr& failure);
bool isCancellation(const std::exception_ptr& failure);

}  // namespace gpscope::ui
