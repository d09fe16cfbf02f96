#pragma once

#include <functional>

namespace gpscope {

/// The ordering side of a device that runs work asynchronously, in queues. One thread drives it.
/// The first half of the lanes, rounded down, go ahead of the others when they compete for the device.
/// A card has two more lanes than it counts, for transfers in and out.
class Streams {
 public:
  /// A point in a lane's queue.
  using Mark = int;
  static constexpr int kTransferLanes = 2;

  Streams() = default;
  Streams(const Streams&) = delete;
  Streams& operator=(const Streams&) = delete;
  virtual ~Streams() = default;

  /// Marks the end of what the lane holds now. Only timed marks can be given to secondsBetween().
  virtual Mark mark(int lane, bool timed) = 0;
  virtual void release(Mark mark) = 0;

  /// Makes the lane's later work wait for the mark. The host does not wait.
  virtual void waitFor(Mark mark, int lane) = 0;
  virtual bool reached(Mark mark) = 0;
  /// By the device's clock. Both marks have been reached.
  virtual double secondsBetween(Mark earlier, Mark later) = 0;

  /// Returns what adds the same work to the lane as `enqueue` does, perhaps far more cheaply. None is added
  /// now. That work has been on this lane before, and so has nothing left to allocate.
  virtual std::function<void()> record(int /*lane*/, std::function<void()> enqueue) { return enqueue; }

  /// Returns once nothing is running, even after a failure, and releases every mark.
  virtual void settle() noexcept = 0;
};

}  // namespace gpscope
