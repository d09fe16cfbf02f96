#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/errors.hpp"
#include "runtime/device_id.hpp"
#include "runtime/relocation.hpp"

namespace gpscope {

class Streams;

/// The device itself failed, so nothing that it holds can be trusted.
struct DeviceError : ComputeError {
  using ComputeError::ComputeError;
};

enum class Memory {
  device,  ///< where the back end computes fastest
  shared,  ///< reachable by the host too: for inputs and results
};

using Buffer = std::unique_ptr<double, std::function<void(double*)>>;

/// How large a back end likes its tasks, in tiles.
struct TaskShape {
  Index height = 1;        ///< the block rows that one task may cover, and so the height of a band of storage
  Index depth = 1;         ///< the tiles that one product may run along
  Index residueDepth = 1;  ///< the fewest for which a product of residues pays
};

/// How large products are computed. Each way is as accurate as double precision.
enum class Arithmetic {
  automatic,
  fp64,
  int8,  ///< from residues, wherever that is accurate and there is memory for them, even if it is slower
};

struct BackendOptions {
  int lanes = 0;  ///< threads or streams; 0 lets the back end choose
  std::size_t memoryLimit = std::numeric_limits<std::size_t>::max();
  Arithmetic arithmetic = Arithmetic::automatic;

  bool operator==(const BackendOptions&) const = default;
};

/// A device or a team, as a timeline shows it.
struct Lanes {
  std::string device;
  int count = 0;
  bool areStreams = false;
  std::vector<std::string> names{};  ///< for each lane, if they are not all alike

  std::string_view noun() const { return areStreams ? "stream" : "thread"; }
  /// "thread 3", "gpu:1 stream 3".
  std::string nameOf(int lane) const;
  bool operator==(const Lanes&) const = default;
};

/// Executes single operations on one device. It knows nothing of their order or of the algorithms.
/// It serves one task graph at a time, and must outlive its buffers. A device's failure throws DeviceError.
class Backend {
 public:
  Backend(DeviceId device, std::size_t memoryLimit) : device_(device), memoryLimit_(memoryLimit) {}
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  DeviceId device() const { return device_; }
  std::string name() const { return device_.name(); }
  virtual int laneCount() const = 0;
  Lanes lanes() { return {name(), laneCount(), streams() != nullptr}; }

  virtual Index preferredTileSize(Index rows) const = 0;
  virtual TaskShape taskShape(Index tileSize) const = 0;
  /// Whether rows whose products run this far should have residues. If never, no operation will refer to any.
  virtual bool wantsResidues(Index /*rows*/, Index /*depth*/) const { return false; }
  /// Whether a factorisation of this many rows gains from rough updates.
  virtual bool wantsSinglePrecision(Index /*rows*/) const { return false; }
  /// How many problems one task of a batch should cover.
  virtual Index preferredBatchCount(Index /*rows*/) const { return 1; }
  /// How many bytes of cross-covariance are enough to keep the device busy.
  virtual double preferredBatchBytes() const = 0;
  /// Good enough to order tasks by, and to bound the work in flight.
  virtual double estimateSeconds(const Cost& cost) const = 0;

  /// Called from many threads at once, each with its own lane. Without streams the work is done on
  /// return; with them it is only enqueued.
  virtual void execute(const Operation& operation, int lane) = 0;
  /// The same for each member of the batch.
  virtual void executeBatch(const Operation& operation, const Batch& batch, int lane);
  virtual Streams* streams() { return nullptr; }

  /// Uninitialised memory for `count` doubles.
  Buffer allocate(Index count, Memory memory);
  /// For one of several back ends on the same device, before it allocates anything.
  void keepToShare(Index sharers) { memoryLimit_ = std::min(memoryLimit_, freeDeviceBytes() / sharers); }
  /// The device memory that could still be allocated.
  double availableBytes() const;
  double allocatedBytes() const { return static_cast<double>(allocated_); }

 private:
  virtual Buffer allocateBytes(std::size_t bytes, Memory memory) = 0;
  virtual std::size_t freeDeviceBytes() const = 0;

  DeviceId device_;
  std::size_t memoryLimit_;
  std::size_t allocated_ = 0;
};

}  // namespace gpscope
