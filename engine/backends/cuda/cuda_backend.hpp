#pragma once

#include "backends/cuda/cuda_streams.hpp"
#include "runtime/backend.hpp"

namespace gpscope::cuda {

/// In flops a second, from the card's clock and units.
double doublePrecisionRate(int device);

/// Lets `device` access the memory of `peer` directly, if the hardware allows it. Otherwise CUDA stages
/// copies between them in host memory.
void enablePeerAccess(int device, int peer);

/// Keeps everything on one card, and enqueues operations on its streams.
class CudaBackend : public Backend {
 public:
  CudaBackend(int device, const BackendOptions& options);

  int laneCount() const override { return streams_.count(); }
  Index preferredTileSize(Index rows) const override;
  TaskShape taskShape(Index tileSize) const override;
  bool wantsResidues(Index rows, Index depth) const override;
  Index preferredBatchCount(Index rows) const override;
  double preferredBatchBytes() const override;
  double estimateSeconds(const Cost& cost) const override;
  void execute(const Operation& operation, int lane) override;
  void executeBatch(const Operation& operation, const Batch& batch, int lane) override;
  Streams* streams() override { return &streams_; }

 private:
  Buffer allocateBytes(std::size_t bytes, Memory memory) override;
  std::size_t freeDeviceBytes() const override;

  CudaStreams streams_;
  double flopsPerSecond_;
  Arithmetic arithmetic_;
};

}  // namespace gpscope::cuda
