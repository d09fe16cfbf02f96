#pragma once

#include <map>

#include "runtime/backend.hpp"

namespace gpscope {

/// Runs each operation on one core, with OpenBLAS and Highway.
class CpuBackend : public Backend {
 public:
  /// Throws InputError for more threads than OpenBLAS can serve, or for INT8 arithmetic.
  explicit CpuBackend(const BackendOptions& options = {});

  /// The cores that this process may use.
  static int defaultThreads();
  static std::string processorName();
  /// The BLAS kernels and the instruction set in use.
  static std::string libraries();

  int laneCount() const override { return threads_; }
  Index preferredTileSize(Index rows) const override;
  TaskShape taskShape(Index tileSize) const override;
  bool wantsSinglePrecision(Index rows) const override;
  double preferredBatchBytes() const override;
  double estimateSeconds(const Cost& cost) const override;
  void execute(const Operation& operation, int lane) override;

 private:
  Buffer allocateBytes(std::size_t bytes, Memory memory) override;
  std::size_t freeDeviceBytes() const override;

  int threads_;
  Arithmetic arithmetic_;
  std::map<void*, std::size_t> largeBuffers_;
};

}  // namespace gpscope
