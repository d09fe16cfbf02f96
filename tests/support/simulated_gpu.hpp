#pragma once

#include <deque>
#include <map>
#include <optional>
#include <variant>

#include "backends/cpu/cpu_backend.hpp"
#include "core/random.hpp"
#include "core/stopwatch.hpp"
#include "runtime/streams.hpp"

namespace gpscope::test {

/// A device with streams that needs no GPU. It queues operations and runs them later on the CPU, in a random
/// order that only the marks constrain, so a missing wait shows as a wrong result. Fresh memory holds NaN,
/// and a product of anything but its own memory is refused.
class SimulatedGpu : public Backend, public Streams {
 public:
  explicit SimulatedGpu(const BackendOptions& options = {});

  int laneCount() const override { return static_cast<int>(lanes_.size()) - kTransferLanes; }
  Index preferredTileSize(Index /*rows*/) const override { return 32; }
  TaskShape taskShape(Index /*tileSize*/) const override { return {3, 4, 2}; }
  bool wantsResidues(Index /*rows*/, Index /*depth*/) const override {
    return arithmetic_ == Arithmetic::int8;
  }
  Index preferredBatchCount(Index /*rows*/) const override { return 3; }
  double preferredBatchBytes() const override { return 1e5; }
  double estimateSeconds(const Cost& cost) const override { return 1e-3 + cost.flops / 1e9; }
  void execute(const Operation& operation, int lane) override;
  Streams* streams() override { return this; }

  Mark mark(int lane, bool timed) override;
  void release(Mark /*mark*/) override {}
  void waitFor(Mark mark, int lane) override { lanes_[lane].emplace_back(Wait{mark}); }
  bool reached(Mark mark) override;
  double secondsBetween(Mark earlier, Mark later) override;
  void settle() noexcept override;

 private:
  struct Wait {
    Mark mark;
  };
  struct Signal {
    Mark mark;
  };
  using Queue = std::deque<std::variant<Operation, Wait, Signal>>;

  Buffer allocateBytes(std::size_t bytes, Memory memory) override;
  std::size_t freeDeviceBytes() const override { return std::size_t{8} << 30U; }
  void requireOwn(ConstView operand) const;
  void advance(Queue& lane);
  void perform(const Operation& operation);

  Arithmetic arithmetic_;
  CpuBackend cpu_;
  std::map<const double*, const double*> deviceMemory_;  // from each end to its start
  std::vector<Queue> lanes_;
  std::vector<std::optional<double>> reachedAt_;
  Stopwatch clock_;
  Random random_{kDefaultSeed};
};

}  // namespace gpscope::test
