#include "backends/cuda/cuda_backend.hpp"

#include <ranges>

#include "backends/cuda/kernels.hpp"
#include "core/host_memory.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace gpscope::cuda {
namespace {

constexpr int kDefaultStreams = 8;
constexpr int kMostStreams = 64;

int streamCount(const BackendOptions& options) {
  if (options.lanes > kMostStreams) throw InputError("The limit is " + countOf(kMostStreams, "stream") + ".");
  return options.lanes > 0 ? options.lanes : kDefaultStreams;
}

[[noreturn]] void refuse(const std::string& who, std::size_t bytes) {
  cudaGetLastError();
  throw ComputeError(who + " refused " + formatBytes(static_cast<double>(bytes)) + " of memory.");
}

constexpr std::size_t kWorthHugePages = 4 << 20;

int getAttribute(int device, cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

/// Whether the kernels of every GPU can access registered memory by its host address. Under WSL 2 they
/// cannot.
bool canUseRegisteredHostPointers() {
  int deviceCount = 0;
  check(cudaGetDeviceCount(&deviceCount));
  return std::ranges::all_of(std::views::iota(0, deviceCount), [](int device) {
    return getAttribute(device, cudaDevAttrCanUseHostPointerForRegisteredMem) != 0;
  });
}

/// cudaMallocHost takes small pages one by one, at 2 GB a second.
Buffer allocatePinned(std::size_t bytes) {
  const auto pageCount = divideRoundingUp(static_cast<Index>(bytes), kHugePage);
  Buffer pages(static_cast<double*>(std::aligned_alloc(kHugePage, pageCount * kHugePage)), std::free);
  if (!pages) refuse("The system", bytes);
  preferHugePages(pages.get(), pageCount * kHugePage);
  shareOut(pageCount, kHugePage / sizeof(double), [&](Range range) {
    for (Index page = range.begin; page < range.end; ++page)
      pages.get()[page * kHugePage / sizeof(double)] = 0;
  });
  const cudaError_t status =
      cudaHostRegister(pages.get(), bytes, cudaHostRegisterPortable | cudaHostRegisterMapped);
  if (status == cudaErrorMemoryAllocation) refuse("The system", bytes);
  check(status);
  return {pages.release(), [](double* data) {
            cudaHostUnregister(data);
            std::free(data);
          }};
}

}  // namespace

double doublePrecisionRate(int device) {
  const auto attribute = [device](cudaDeviceAttr which) -> double { return getAttribute(device, which); };
  constexpr double kSingleFlopsPerCycle = 256;
  const double ratio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  const double tensorCoreGain = ratio <= 2 ? 1.5 : 1;
  return attribute(cudaDevAttrMultiProcessorCount) * attribute(cudaDevAttrClockRate) * 1e3 *
         kSingleFlopsPerCycle / ratio * tensorCoreGain;
}

void enablePeerAccess(int device, int peer) {
  int canAccess = 0;
  check(cudaDeviceCanAccessPeer(&canAccess, device, peer));
  if (canAccess == 0) return;
  check(cudaSetDevice(device));
  const cudaError_t status = cudaDeviceEnablePeerAccess(peer, 0);
  cudaGetLastError();
  if (status != cudaErrorPeerAccessAlreadyEnabled && status != cudaErrorTooManyPeers) check(status);
}

CudaBackend::CudaBackend(int device, const BackendOptions& options)
    : Backend({device}, options.memoryLimit),
      streams_(device, streamCount(options)),
      flopsPerSecond_(doublePrecisionRate(device)),
      arithmetic_(options.arithmetic) {
  check(probeKernels());
  if (streams_.count() > kDefaultStreams && CudaBackend::freeDeviceBytes() == 0) {
    throw InputError(name() + " has too little free memory for " + countOf(streams_.count(), "stream") +
                     ", whose libraries need " +
                     formatBytes(static_cast<double>(streams_.estimateUnallocatedBytes())) +
                     ". Lower --streams.");
  }
}

Index CudaBackend::preferredTileSize(Index rows) const { return rows <= 2048 ? 2048 : 1024; }

TaskShape CudaBackend::taskShape(Index tileSize) const {
  const auto tilesIn = [=](Index extent) { return std::max<Index>(1, extent / tileSize); };
  return {.height = tilesIn(4096), .depth = tilesIn(8192), .residueDepth = tilesIn(2048)};
}

bool CudaBackend::wantsResidues(Index rows, Index depth) const {
  if (arithmetic_ != Arithmetic::automatic) return arithmetic_ == Arithmetic::int8;
  // Measured on an H100. Cards with less double-precision hardware would gain sooner.
  return rows >= 512 && depth >= 7500;
}

// Enough to fill the card, and few enough for the streams to overlap their transfers.
Index CudaBackend::preferredBatchCount(Index rows) const { return std::clamp<Index>(65'536 / rows, 1, 1024); }

double CudaBackend::preferredBatchBytes() const { return 10e9; }

double CudaBackend::estimateSeconds(const Cost& cost) const {
  constexpr double kLaunch = 5e-6;
  constexpr double kBytesPerSecond = 2e12;
  const double slowdown = cost.kind == TaskKind::factor ? 50 : cost.kind == TaskKind::update ? 1 : 3;
  return kLaunch + cost.flops * slowdown / flopsPerSecond_ + cost.bytes / kBytesPerSecond;
}

void CudaBackend::execute(const Operation& operation, int lane) {
  std::visit([&](const auto& op) { streams_.lane(lane).run(op); }, operation);
  check(cudaGetLastError());
}

void CudaBackend::executeBatch(const Operation& operation, const Batch& batch, int lane) {
  const auto run = [&](const auto& op) {
    if constexpr (requires(Lane& any) { any.run(op, batch); }) {
      streams_.lane(lane).run(op, batch);
    } else {
      Backend::executeBatch(operation, batch, lane);
    }
  };
  std::visit(run, operation);
  check(cudaGetLastError());
}

Buffer CudaBackend::allocateBytes(std::size_t bytes, Memory memory) {
  check(cudaSetDevice(device().gpu));
  if (memory == Memory::shared && bytes >= kWorthHugePages && canUseRegisteredHostPointers())
    return allocatePinned(bytes);
  void* data = nullptr;
  // Pinned host memory has the same address on the device, so kernels write small results straight to it.
  const cudaError_t status =
      memory == Memory::device ? cudaMalloc(&data, bytes) : cudaMallocHost(&data, bytes);
  if (status == cudaErrorMemoryAllocation) refuse(name(), bytes);
  check(status);
  return {static_cast<double*>(data), memory == Memory::device ? cudaFree : cudaFreeHost};
}

std::size_t CudaBackend::freeDeviceBytes() const {
  constexpr std::size_t kLibraryKernelBytes = 256 << 20;  // CUDA loads them on first use
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaSetDevice(device().gpu));
  check(cudaMemGetInfo(&free, &total));
  return free - std::min(free, kLibraryKernelBytes + streams_.estimateUnallocatedBytes());
}

}  // namespace gpscope::cuda
