#pragma once

#include <vector>

#include "runtime/backend.hpp"

namespace gpscope {

/// As `--device` takes it: "gpu:0,1", "hybrid".
std::string nameOfTeam(std::span<const int> cards, bool hasHelper);

/// The devices that run one graph together. If there are several, each has streams.
struct Team {
  Team(Backend& alone) : devices{&alone} {}

  /// The first holds whatever is not shared out.
  std::vector<Backend*> devices;
  /// The CPU beside them. It works in host memory, and is the last member.
  Backend* helper = nullptr;
  double helperShare = 0;  ///< of the updates' arithmetic
  /// For matrices that the devices keep in host memory.
  std::size_t hostMemoryLimit = std::numeric_limits<std::size_t>::max();

  Backend& lead() const { return *devices.front(); }
  int deviceCount() const { return static_cast<int>(devices.size()); }
  int size() const { return deviceCount() + (helper != nullptr ? 1 : 0); }
  Backend& operator[](int member) const { return member < deviceCount() ? *devices[member] : *helper; }

  std::string name() const;
  /// Those of each member in turn. `withTransfers`, a card has a lane for each direction after its streams.
  Lanes lanes(bool withTransfers) const;
  int firstLane(int member) const;
};

}  // namespace gpscope
