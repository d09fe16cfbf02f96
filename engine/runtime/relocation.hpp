#pragma once

#include <cstdint>

#include "runtime/operation.hpp"

namespace gpscope {

/// Points an operation at a copy of one stretch of memory. Addresses outside that stay as they are.
class Relocation {
 public:
  GPSCOPE_HOST_AND_DEVICE Relocation(const double* original, Index values, const double* copy)
      : first_(addressOf(original)), bytes_(values * sizeof(double)), shift_(addressOf(copy) - first_) {}

  template <class Operands>
  GPSCOPE_HOST_AND_DEVICE Operands operator()(Operands operands) const {
    move(operands);
    return operands;
  }

  Operation operator()(const Operation& operation) const {
    return std::visit([this](const auto& op) { return Operation((*this)(op)); }, operation);
  }

 private:
  GPSCOPE_HOST_AND_DEVICE static std::uintptr_t addressOf(const void* data) {
    return reinterpret_cast<std::uintptr_t>(data);
  }

  template <class Value>
  GPSCOPE_HOST_AND_DEVICE void move(Value*& data) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the copy is in another allocation
    if (addressOf(data) - first_ < bytes_) data = reinterpret_cast<Value*>(addressOf(data) + shift_);
  }
  template <class Scalar>
  GPSCOPE_HOST_AND_DEVICE void move(BasicView<Scalar>& view) const {
    move(view.data);
  }
  template <class... Parts>
  GPSCOPE_HOST_AND_DEVICE void moveAll(Parts&... parts) const {
    (move(parts), ...);
  }

  GPSCOPE_HOST_AND_DEVICE void move(KernelBlock& kernel) const {
    moveAll(kernel.program.factors, kernel.program.axes, kernel.rowPoints, kernel.columnPoints);
  }
  GPSCOPE_HOST_AND_DEVICE void move(Transpose& op) const { moveAll(op.from, op.to); }
  GPSCOPE_HOST_AND_DEVICE void move(Assemble& op) const { moveAll(op.block, op.kernel, op.noise); }
  GPSCOPE_HOST_AND_DEVICE void move(Factor& op) const { moveAll(op.tile, op.pivots); }
  GPSCOPE_HOST_AND_DEVICE void move(Reduce& op) const { moveAll(op.sums, op.block, op.weights); }
  GPSCOPE_HOST_AND_DEVICE void move(Copy& op) const { moveAll(op.from, op.to); }
  GPSCOPE_HOST_AND_DEVICE void move(FillIdentity& op) const { move(op.block); }
  GPSCOPE_HOST_AND_DEVICE void move(Apply& op) const { moveAll(op.sums, op.kernel, op.weights); }
  GPSCOPE_HOST_AND_DEVICE void move(Solve& op) const { moveAll(op.block, op.triangle); }
  GPSCOPE_HOST_AND_DEVICE void move(Update& op) const { moveAll(op.c, op.a, op.b); }
  GPSCOPE_HOST_AND_DEVICE void move(Contract& op) const {
    moveAll(op.sums, op.negatedInverse, op.kernel, op.rowWeights, op.columnWeights);
  }
  // Residues stay on the card that made them, and a network on one device.
  GPSCOPE_HOST_AND_DEVICE static void move(Calibrate& /*op*/) {}
  GPSCOPE_HOST_AND_DEVICE static void move(Gather& /*op*/) {}
  GPSCOPE_HOST_AND_DEVICE static void move(Multiply& /*op*/) {}
  GPSCOPE_HOST_AND_DEVICE static void move(Score& /*op*/) {}
  GPSCOPE_HOST_AND_DEVICE void move(Convert& op) const { move(op.from); }

  std::uintptr_t first_;
  std::uintptr_t bytes_;
  std::uintptr_t shift_;
};

/// One operation for each of several problems, whose memory lies in equal slabs, one after another. It is
/// written for the first. What it refers to outside that slab, they all share.
struct Batch {
  const double* firstSlab = nullptr;
  Index slabValues = 0;
  Index count = 1;

  GPSCOPE_HOST_AND_DEVICE Relocation toMember(Index member) const {
    return {firstSlab, slabValues, firstSlab + member * slabValues};
  }
};

}  // namespace gpscope
