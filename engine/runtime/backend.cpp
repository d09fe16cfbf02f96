#include "runtime/backend.hpp"

#include <algorithm>

namespace gpscope {

std::string Lanes::nameOf(int lane) const {
  return lane < std::ssize(names) ? names[lane] : std::string(noun()) + " " + std::to_string(lane);
}

void Backend::executeBatch(const Operation& operation, const Batch& batch, int lane) {
  for (Index member = 0; member < batch.count; ++member) execute(batch.toMember(member)(operation), lane);
}

Buffer Backend::allocate(Index count, Memory memory) {
  const std::size_t bytes = std::max<Index>(count, 1) * sizeof(double);
  Buffer buffer = allocateBytes(bytes, memory);
  if (memory == Memory::shared) return buffer;
  allocated_ += bytes;
  auto release = [this, bytes, free = buffer.get_deleter()](double* data) {
    free(data);
    allocated_ -= bytes;
  };
  return {buffer.release(), std::move(release)};
}

double Backend::availableBytes() const {
  return static_cast<double>(std::min(freeDeviceBytes(), memoryLimit_ - std::min(allocated_, memoryLimit_)));
}

}  // namespace gpscope
