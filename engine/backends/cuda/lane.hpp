#pragma once

#include <cublasLt.h>

#include "backends/cuda/handles.hpp"
#include "runtime/relocation.hpp"

namespace gpscope::cuda {

/// One stream, with library handles and scratch memory of its own. No call waits for the device.
class Lane {
 public:
  explicit Lane(int priority);

  cudaStream_t stream() const { return stream_.get(); }
  /// Returns the device memory that the handles and scratch buffers may still allocate on first use.
  std::size_t estimateUnallocatedBytes() const;

  void run(const Copy& op) const;
  void run(const Transpose& op, const Batch& batch = {}) const;
  void run(const FillIdentity& op) const;
  void run(const Assemble& op, const Batch& batch = {});
  void run(const Apply& op) const;
  void run(const Factor& op);
  void run(const Factor& op, const Batch& batch);
  void run(const Solve& op);
  void run(const Solve& op, const Batch& batch);
  void run(const Update& op);
  void run(const Reduce& op, const Batch& batch = {}) const;
  void run(const Contract& op);
  static void run(const Calibrate& op);
  void run(const Convert& op) const;
  void run(const Gather& op) const;
  void run(const Multiply& op);
  void run(const Score& op) const;

 private:
  /// block = minus the products of points that have norms.
  void multiplyPoints(View block, const KernelBlock& kernel);
  /// Returns false, with nothing enqueued, if the operands have no residues or cuBLAS has no INT8 algorithm.
  bool tryUpdateFromResidues(const Update& op);
  void solveByHalves(const Solve& op);
  bool hasOwnKernelFor(const Solve& op) const;
  int* counters(ConstView block, const Batch& batch = {});
  std::span<std::byte> workspace();
  cublasHandle_t blas();
  cusolverDnHandle_t solver();

  bool hasTileKernels_;
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  Scratch blasWorkspace_;
  Scratch scratch_;
  Scratch status_;
  BlasHandle blas_;
  Owned<cublasLtHandle_t, cublasLtDestroy> integerBlas_;
  Owned<cusolverDnHandle_t, cusolverDnDestroy> solver_;
};

}  // namespace gpscope::cuda
