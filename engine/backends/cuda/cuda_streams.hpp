#pragma once

#include <vector>

#include "backends/cuda/lane.hpp"
#include "runtime/streams.hpp"

namespace gpscope::cuda {

/// The lanes of one device, and a pool of events that serve as marks.
class CudaStreams : public Streams {
 public:
  CudaStreams(int device, int count);

  int count() const { return static_cast<int>(lanes_.size()) - kTransferLanes; }
  /// Also makes the device current on this thread.
  Lane& lane(int index);
  /// Sums Lane::estimateUnallocatedBytes() over the streams that compute.
  std::size_t estimateUnallocatedBytes() const;

  Mark mark(int lane, bool timed) override;
  void release(Mark mark) override;
  void waitFor(Mark mark, int lane) override;
  bool reached(Mark mark) override;
  double secondsBetween(Mark earlier, Mark later) override;
  std::function<void()> record(int lane, std::function<void()> enqueue) override;
  void settle() noexcept override;

 private:
  struct Event {
    Owned<cudaEvent_t, cudaEventDestroy> handle;
    bool timed;
  };

  std::vector<Mark>& spareMarks(bool timed) { return timed ? spareTimed_ : spareUntimed_; }

  int device_;
  std::vector<Lane> lanes_;
  std::vector<Event> events_;
  std::vector<Mark> spareTimed_;
  std::vector<Mark> spareUntimed_;
};

}  // namespace gpscope::cuda
