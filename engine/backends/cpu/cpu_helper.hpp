#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "backends/cpu/cpu_backend.hpp"
#include "core/stopwatch.hpp"
#include "runtime/streams.hpp"

namespace gpscope {

/// The CPU beside a GPU. Like a card it has streams, one for the critical tasks and one for the bulk, and
/// gives each operation all of its cores.
class CpuHelper : public CpuBackend, public Streams {
 public:
  explicit CpuHelper(const BackendOptions& options = {});

  int laneCount() const override { return static_cast<int>(queues_.size()); }
  double estimateSeconds(const Cost& cost) const override;
  void execute(const Operation& operation, int lane) override { enqueue(operation, lane); }
  Streams* streams() override { return this; }

  Mark mark(int lane, bool timed) override;
  void release(Mark mark) override { spareMarks_.push_back(mark); }
  void waitFor(Mark mark, int lane) override;
  bool reached(Mark mark) override;
  double secondsBetween(Mark earlier, Mark later) override;
  void settle() noexcept override;

 private:
  /// When a lane reached a point. A wait for it may outlast its mark.
  using Moment = std::shared_ptr<std::optional<double>>;
  struct Wait {
    Moment moment;
  };
  using Entry = std::variant<Operation, Moment, Wait>;

  void enqueue(Entry entry, int lane);
  void serve(const std::stop_token& stop, int lane);

  int cores_;
  Stopwatch clock_;
  std::vector<Moment> marks_;
  std::vector<Mark> spareMarks_;

  std::mutex mutex_;  // for the moments' values and what follows
  std::condition_variable_any changed_;
  std::array<std::deque<Entry>, 2> queues_;
  std::exception_ptr failure_;
  std::vector<std::jthread> servers_;
};

}  // namespace gpscope
