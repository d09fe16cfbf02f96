#include "runtime/team.hpp"

#include <fmt/format.h>

#include "runtime/streams.hpp"

namespace gpscope {

std::string nameOfTeam(std::span<const int> cards, bool hasHelper) {
  if (hasHelper && std::ranges::equal(cards, std::array{0})) return "hybrid";
  return fmt::format("{}:{}", hasHelper ? "hybrid" : "gpu", fmt::join(cards, ","));
}

std::string Team::name() const {
  if (size() == 1) return lead().name();
  std::vector<int> cards(devices.size());
  std::ranges::transform(devices, cards.begin(), [](const Backend* each) { return each->device().gpu; });
  return nameOfTeam(cards, helper != nullptr);
}

Lanes Team::lanes(bool withTransfers) const {
  if (size() == 1 && !withTransfers) return lead().lanes();
  std::vector<std::string> names;
  for (const Backend* card : devices) {
    for (int lane = 0; lane < card->laneCount(); ++lane)
      names.push_back(fmt::format("{} stream {}", card->name(), lane));
    names.push_back(card->name() + " in");
    names.push_back(card->name() + " out");
  }
  if (helper != nullptr) names.insert(names.end(), {"cpu critical", "cpu bulk"});
  return {name(), static_cast<int>(names.size()), true, names};
}

int Team::firstLane(int member) const {
  int first = 0;
  for (int earlier = 0; earlier < member; ++earlier)
    first += devices[earlier]->laneCount() + Streams::kTransferLanes;
  return first;
}

}  // namespace gpscope
