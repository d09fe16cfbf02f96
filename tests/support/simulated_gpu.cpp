#include "support/simulated_gpu.hpp"

#include <cmath>
#include <numeric>

namespace gpscope::test {
namespace {

std::int8_t* rowOf(const ResidueView& view, int plane, Index row) {
  return view.data + plane * view.planeStride + row * view.stride;
}

void convert(const Convert& op) {
  for (Index row = 0; row < op.from.rows; ++row) {
    for (Index k = 0; k < op.to.depth; ++k) {
      const ScaledInteger integer(k < op.from.columns ? op.from(row, k) : 0, op.to.scales[row]);
      for (int plane = 0; plane < kMostModuli; ++plane)
        rowOf(op.to, plane, row)[k] = integer.residue(modulus(plane));
    }
  }
}

void updateFromResidues(const Update& op) {
  const auto& [a, b, scratch] = op.residues;
  const Reconstruction reconstruction(op.residues.moduli());
  std::fill_n(scratch.data, scratch.size() * reconstruction.moduli(), 0);  // as much as a GPU would write
  for (Index row = 0; row < op.c.rows; ++row) {
    for (Index column = 0; column < op.c.columns; ++column) {
      ResidueSums sums{};
      for (int plane = 0; plane < reconstruction.moduli(); ++plane) {
        sums[plane] = std::inner_product(rowOf(a, plane, row), rowOf(a, plane, row) + a.depth,
                                         rowOf(b, plane, column), 0);
      }
      op.c(row, column) = reconstruction.subtract(op.c(row, column), sums, a.scales[row] * b.scales[column]);
    }
  }
}

}  // namespace

SimulatedGpu::SimulatedGpu(const BackendOptions& options)
    : Backend({0}, options.memoryLimit),
      arithmetic_(options.arithmetic),
      lanes_((options.lanes > 0 ? options.lanes : 4) + kTransferLanes) {}

void SimulatedGpu::execute(const Operation& operation, int lane) {
  if (const auto* update = std::get_if<Update>(&operation)) {
    for (const ConstView operand : {ConstView(update->c), update->a, update->b}) requireOwn(operand);
  }
  if (const auto* calibrate = std::get_if<Calibrate>(&operation)) {
    *calibrate->moduli = chooseScales(calibrate->bounds, calibrate->scales);
  } else {
    lanes_[lane].emplace_back(operation);
  }
}

Streams::Mark SimulatedGpu::mark(int lane, bool /*timed*/) {
  const auto mark = static_cast<Mark>(reachedAt_.size());
  reachedAt_.emplace_back();
  lanes_[lane].emplace_back(Signal{mark});
  return mark;
}

bool SimulatedGpu::reached(Mark mark) {
  Queue& lane = lanes_[random_.below(std::ssize(lanes_))];
  for (Index steps = random_.below(20); steps > 0 && !lane.empty(); --steps) advance(lane);
  return reachedAt_[mark].has_value();
}

double SimulatedGpu::secondsBetween(Mark earlier, Mark later) {
  return reachedAt_[later].value() - reachedAt_[earlier].value();
}

void SimulatedGpu::settle() noexcept {
  for (Queue& lane : lanes_) lane.clear();
}

Buffer SimulatedGpu::allocateBytes(std::size_t bytes, Memory memory) {
  const auto count = static_cast<Index>(bytes / sizeof(double));
  Buffer buffer = cpu_.allocate(count, memory);
  std::fill_n(buffer.get(), count, std::nan(""));
  if (memory == Memory::shared) return buffer;
  deviceMemory_[buffer.get() + count] = buffer.get();
  auto release = [this, count, free = buffer.get_deleter()](double* data) {
    deviceMemory_.erase(data + count);
    free(data);
  };
  return {buffer.release(), std::move(release)};
}

void SimulatedGpu::requireOwn(ConstView operand) const {
  const auto owner = deviceMemory_.upper_bound(&operand(operand.rows - 1, operand.columns - 1));
  if (owner == deviceMemory_.end() || std::less()(operand.data, owner->second))
    throw std::logic_error("An operand is not on this device.");
}

void SimulatedGpu::advance(Queue& lane) {
  if (const auto* wait = std::get_if<Wait>(&lane.front()); wait != nullptr && !reachedAt_[wait->mark]) return;
  if (const auto* signal = std::get_if<Signal>(&lane.front())) reachedAt_[signal->mark] = clock_.seconds();
  if (const auto* operation = std::get_if<Operation>(&lane.front())) perform(*operation);
  lane.pop_front();
}

void SimulatedGpu::perform(const Operation& operation) {
  if (const auto* conversion = std::get_if<Convert>(&operation)) return convert(*conversion);
  const auto* update = std::get_if<Update>(&operation);
  if (update != nullptr && update->residues.moduli() > 0) return updateFromResidues(*update);
  cpu_.execute(operation, 0);
}

}  // namespace gpscope::test
