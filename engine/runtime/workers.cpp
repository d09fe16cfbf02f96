#include "runtime/workers.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#include <optional>

namespace gpscope {

struct Workers::Arena {
  explicit Arena(int threads) : arena(threads) {
    if (threads > tbb::info::default_concurrency()) {
      moreThreadsThanCores.emplace(tbb::global_control::max_allowed_parallelism, threads);
    }
  }

  std::optional<tbb::global_control> moreThreadsThanCores;
  tbb::task_arena arena;
};

Workers::Workers(Team team, int mostThreads)
    : team_(std::move(team)),
      arena_(std::make_unique<Arena>(
          backend().streams() != nullptr ? 1 : std::min(backend().laneCount(), mostThreads))) {}

Workers::~Workers() = default;

void Workers::enter(const std::function<void()>& work) { arena_->arena.execute(work); }

}  // namespace gpscope
