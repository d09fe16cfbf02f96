#include "ui/state/worker.hpp"

#include "core/errors.hpp"

namespace gpscope::ui {

Worker::Worker(Post post)
    : post_(std::move(post)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

Worker::~Worker() { *lastSettled_ = lastSubmitted_; }

std::shared_ptr<Monitor> Worker::submit(Job job, Ending ending, Tracing tracing) {
  auto monitor = std::make_shared<Monitor>(tracing);
  const std::scoped_lock lock(mutex_);
  queue_.push_back({++lastSubmitted_, std::move(job), std::move(ending), monitor});
  wake_.notify_one();
  return monitor;
}

void Worker::interrupt() {
  const std::scoped_lock lock(mutex_);
  for (const Entry& entry : queue_) entry.monitor->cancel();
}

void Worker::abandon() {
  interrupt();
  *lastSettled_ = lastSubmitted_;
}

void Worker::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [this] { return !queue_.empty(); })) {
    const Entry& entry = queue_.front();
    lock.unlock();
    run(entry);
    lock.lock();
    queue_.pop_front();
  }
}

void Worker::run(const Entry& entry) {
  const Post deliver = [&](Callback callback) {
    post_([number = entry.number, settled = lastSettled_, callback = std::move(callback)] {
      if (number > *settled) callback();
    });
  };
  std::exception_ptr failure;
  try {
    if (entry.monitor->cancelled()) throw Cancelled();
    entry.job(*entry.monitor, deliver);
  } catch (...) {
    failure = std::current_exception();
  }
  deliver([this, number = entry.number, ending = entry.ending, failure] {
    *lastSettled_ = number;
    if (ending) ending(failure);
  });
}

std::string messageOf(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::bad_alloc&) {
    return "There is too little memory for this.";
  } catch (const std::exception& error) {
    return error.what();
  }
}

bool isCancellation(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Cancelled&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace gpscope::ui
