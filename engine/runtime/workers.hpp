#pragma once

#include <functional>
#include <limits>
#include <memory>

#include "runtime/team.hpp"

namespace gpscope {

/// The threads that run a team's tasks: one for each lane of the CPU, or a single one to feed all the
/// streams.
class Workers {
 public:
  explicit Workers(Team team, int mostThreads = std::numeric_limits<int>::max());
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  const Team& team() const { return team_; }
  Backend& backend() const { return team_.lead(); }
  /// Any parallel work that `work` starts runs on these threads alone.
  void enter(const std::function<void()>& work);

 private:
  struct Arena;

  Team team_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace gpscope
