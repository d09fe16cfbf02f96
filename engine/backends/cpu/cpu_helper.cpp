#include "backends/cpu/cpu_helper.hpp"

#include <oneapi/tbb/task_arena.h>

#include "backends/cpu/operations.hpp"

namespace gpscope {

// One core is left to feed the GPU.
CpuHelper::CpuHelper(const BackendOptions& options)
    : CpuBackend(options), cores_(std::min(CpuBackend::laneCount(), std::max(1, defaultThreads() - 1))) {
  for (int lane = 0; lane < std::ssize(queues_); ++lane)
    servers_.emplace_back([this, lane](const std::stop_token& stop) { serve(stop, lane); });
}

double CpuHelper::estimateSeconds(const Cost& cost) const {
  return CpuBackend::estimateSeconds(cost) / cores_;
}

Streams::Mark CpuHelper::mark(int lane, bool /*timed*/) {
  if (spareMarks_.empty()) {
    spareMarks_.push_back(static_cast<Mark>(marks_.size()));
    marks_.emplace_back();
  }
  const Mark mark = spareMarks_.back();
  spareMarks_.pop_back();
  enqueue(marks_[mark] = std::make_shared<Moment::element_type>(), lane);
  return mark;
}

void CpuHelper::waitFor(Mark mark, int lane) { enqueue(Wait{marks_[mark]}, lane); }

bool CpuHelper::reached(Mark mark) {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  return marks_[mark]->has_value();
}

double CpuHelper::secondsBetween(Mark earlier, Mark later) {
  return marks_[later]->value() - marks_[earlier]->value();
}

void CpuHelper::settle() noexcept {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return std::ranges::all_of(queues_, &std::deque<Entry>::empty); });
  failure_ = nullptr;
  marks_.clear();
  spareMarks_.clear();
}

void CpuHelper::enqueue(Entry entry, int lane) {
  const std::scoped_lock lock(mutex_);
  queues_.at(lane).push_back(std::move(entry));
  changed_.notify_all();
}

void CpuHelper::serve(const std::stop_token& stop, int lane) {
  using Priority = tbb::task_arena::priority;
  tbb::task_arena arena(cores_, 1, lane == 0 ? Priority::high : Priority::normal);
  std::deque<Entry>& queue = queues_.at(lane);
  const auto canGoOn = [&] {
    const Wait* wait = queue.empty() ? nullptr : std::get_if<Wait>(&queue.front());
    return wait != nullptr ? wait->moment->has_value() : !queue.empty();
  };
  for (std::unique_lock lock(mutex_); changed_.wait(lock, stop, canGoOn); changed_.notify_all()) {
    if (const auto* moment = std::get_if<Moment>(&queue.front())) **moment = clock_.seconds();
    if (const auto* operation = std::get_if<Operation>(&queue.front())) {
      lock.unlock();
      try {
        arena.execute([&] { cpu::runOnAllCores(*operation); });
        lock.lock();
      } catch (...) {
        lock.lock();
        failure_ = std::current_exception();
      }
    }
    queue.pop_front();
  }
}

}  // namespace gpscope
