#include "tiles/placer.hpp"

#include <utility>

namespace gpscope {
namespace {

bool isLarge(const Region& tiles) { return TileMatrix::of(tiles).isLarge(); }

Index chiefBand(const Region& written, std::span<const Region> read) {
  if (isLarge(written)) return bandOf(written);
  const auto large = std::ranges::find_if(read, isLarge);
  return large != read.end() ? bandOf(*large) : 0;
}

}  // namespace

void Placer::add(Task task, const Region& written, std::span<const Region> read) {
  Listed listed{std::move(task), written, {read.begin(), read.end()}, chiefBand(written, read)};
  if (isInPass_) return pass_.push_back(std::move(listed));
  place(listed);
}

// As many rows as the devices hold are finished together, while all that they need streams past them once.
// With h such rows, each value that arrives takes part in 2 h flops.
void Placer::endPass(Index matrices) {
  constexpr Index kStreamingSlots = 2;
  const Index bandsEach = std::max<Index>(1, (slots_.count() - kStreamingSlots) / matrices);
  const auto groupOf = [&](const Listed& listed) {
    return residence_ == Residence::host ? listed.band / (bandsEach * team_.deviceCount()) : 0;
  };
  std::ranges::stable_sort(pass_, {}, groupOf);
  for (Index group = -1; Listed& listed : pass_) {
    if (std::exchange(group, groupOf(listed)) != groupOf(listed)) replicas_.beginGroup();
    place(listed);
  }
  replicas_.beginGroup();
  pass_.clear();
  isInPass_ = false;
}

void Placer::place(Listed& listed) {
  const int devices = team_.deviceCount();
  listed.task.member = goesToHelper(listed) ? devices : static_cast<int>(listed.band % devices);
  replicas_.add(std::move(listed.task), listed.written, listed.read);
}

// It factors the diagonal tiles, and takes its share of the updates that nothing waits for yet.
bool Placer::goesToHelper(const Listed& listed) {
  const Operation& operation = listed.task.operation;
  if (team_.helper == nullptr || !isLarge(listed.written)) return false;
  if (!std::holds_alternative<Update>(operation)) return std::holds_alternative<Factor>(operation);
  const double flops = costOf(operation).flops;
  flopsOwedToHelper_ += team_.helperShare * flops;
  if (listed.task.urgent || flops > flopsOwedToHelper_) return false;
  flopsOwedToHelper_ -= flops;
  return true;
}

}  // namespace gpscope
