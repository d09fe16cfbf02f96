#include "backends/cuda/cuda_streams.hpp"

namespace gpscope::cuda {

CudaStreams::CudaStreams(int device, int count) : device_(device) {
  check(cudaSetDevice(device));
  int lowest = 0;
  int highest = 0;
  check(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
  for (int index = 0; index < count + kTransferLanes; ++index)
    lanes_.emplace_back(index < count / 2 ? highest : lowest);
}

Lane& CudaStreams::lane(int index) {
  check(cudaSetDevice(device_));
  return lanes_[index];
}

std::size_t CudaStreams::estimateUnallocatedBytes() const {
  std::size_t bytes = 0;
  for (int index = 0; index < count(); ++index) bytes += lanes_[index].estimateUnallocatedBytes();
  return bytes;
}

Streams::Mark CudaStreams::mark(int lane, bool timed) {
  cudaStream_t stream = this->lane(lane).stream();
  std::vector<Mark>& spare = spareMarks(timed);
  if (spare.empty()) {
    const unsigned flags = timed ? cudaEventDefault : cudaEventDisableTiming;
    events_.push_back({make<decltype(Event::handle)>(cudaEventCreateWithFlags, flags), timed});
    spare.push_back(static_cast<Mark>(events_.size() - 1));
  }
  const Mark mark = spare.back();
  spare.pop_back();
  check(cudaEventRecord(events_[mark].handle.get(), stream));
  return mark;
}

void CudaStreams::release(Mark mark) { spareMarks(events_[mark].timed).push_back(mark); }

void CudaStreams::waitFor(Mark mark, int lane) {
  check(cudaStreamWaitEvent(lanes_[lane].stream(), events_[mark].handle.get(), 0));
}

bool CudaStreams::reached(Mark mark) {
  const cudaError_t status = cudaEventQuery(events_[mark].handle.get());
  if (status == cudaErrorNotReady) return false;
  check(status);
  return true;
}

double CudaStreams::secondsBetween(Mark earlier, Mark later) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, events_[earlier].handle.get(), events_[later].handle.get()));
  return milliseconds / 1e3;
}

std::function<void()> CudaStreams::record(int lane, std::function<void()> enqueue) {
  cudaStream_t stream = this->lane(lane).stream();
  const auto endCapture = [stream](cudaGraph_t* graph) { return cudaStreamEndCapture(stream, graph); };
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  try {
    enqueue();
  } catch (...) {
    cudaGraph_t unfinished = nullptr;
    if (endCapture(&unfinished) == cudaSuccess) cudaGraphDestroy(unfinished);
    throw;
  }
  const auto graph = make<Owned<cudaGraph_t, cudaGraphDestroy>>(endCapture);
  const std::shared_ptr ready =
      make<Owned<cudaGraphExec_t, cudaGraphExecDestroy>>(cudaGraphInstantiateWithFlags, graph.get(), 0ULL);
  return [this, lane, ready] { check(cudaGraphLaunch(ready.get(), this->lane(lane).stream())); };
}

void CudaStreams::settle() noexcept {
  for (const Lane& lane : lanes_) cudaStreamSynchronize(lane.stream());
  events_.clear();
  spareTimed_.clear();
  spareUntimed_.clear();
}

}  // namespace gpscope::cuda
