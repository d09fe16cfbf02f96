#include "backends/cpu/cpu_backend.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <numeric>

#include "backends/cpu/openblas.hpp"
#include "backends/cpu/operations.hpp"
#include "backends/cpu/simd.hpp"
#include "core/errors.hpp"
#include "core/host_memory.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace gpscope {

CpuBackend::CpuBackend(const BackendOptions& options)
    : Backend({}, options.memoryLimit),
      threads_(options.lanes > 0 ? options.lanes : defaultThreads()),
      arithmetic_(options.arithmetic) {
  if (options.arithmetic == Arithmetic::int8) throw InputError("INT8 arithmetic needs a GPU.");
  if (threads_ > blas::kMostCallers)
    throw InputError(fmt::format("The limit is {} threads.", blas::kMostCallers));
}

int CpuBackend::defaultThreads() { return std::min(getDefaultThreadCount(), blas::kMostCallers); }

std::string CpuBackend::processorName() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "CPU";
}

std::string CpuBackend::libraries() {
  return fmt::format("{}; {}", blas::description(), simd::instructionSet());
}

// Large tiles make products efficient; the critical path wants about 4√threads of them along a side.
Index CpuBackend::preferredTileSize(Index rows) const {
  constexpr Index kSmallest = 96;
  constexpr Index kLargest = 288;
  const auto balanced = static_cast<Index>(static_cast<double>(rows) / (4 * std::sqrt(threads_)));
  return std::clamp(roundUp(balanced, std::lcm(simd::stripHeight(), 16)), kSmallest, kLargest);
}

TaskShape CpuBackend::taskShape(Index tileSize) const {
  constexpr Index kDeepestProduct = 3072;  // about 10 ms with the largest preferred tiles
  return {1, std::max<Index>(1, kDeepestProduct / tileSize)};
}

// With fewer rows, the refinement costs more than the products save.
bool CpuBackend::wantsSinglePrecision(Index rows) const {
  return arithmetic_ != Arithmetic::fp64 && rows >= 4000;
}

double CpuBackend::preferredBatchBytes() const { return 64e6 * std::max(threads_, 2); }

double CpuBackend::estimateSeconds(const Cost& cost) const {
  const double flopsPerSecond = cost.kind == TaskKind::update || cost.kind == TaskKind::solve ? 40e9 : 20e9;
  return 1e-6 + cost.flops / flopsPerSecond + cost.bytes / 40e9;
}

void CpuBackend::execute(const Operation& operation, int /*lane*/) { cpu::runOnThisCore(operation); }

Buffer CpuBackend::allocateBytes(std::size_t bytes, Memory /*memory*/) {
  const std::size_t alignment = bytes >= kHugePage / 2 ? kHugePage : 64;
  const std::size_t size = (bytes + alignment - 1) / alignment * alignment;
  void* data = std::aligned_alloc(alignment, size);
  if (data == nullptr) {
    throw ComputeError(
        fmt::format("The system refused {} of memory.", formatBytes(static_cast<double>(bytes))));
  }
  preferHugePages(data, size);
  if (alignment == kHugePage) largeBuffers_[data] = size;
  return {static_cast<double*>(data), [this](double* buffer) {
            largeBuffers_.erase(buffer);
            std::free(buffer);
          }};
}

std::size_t CpuBackend::freeDeviceBytes() const {
  std::size_t promised = 0;
  for (const auto& [data, size] : largeBuffers_) promised += untouchedBytes(data, size);
  return availableHostMemory(promised);
}

}  // namespace gpscope
