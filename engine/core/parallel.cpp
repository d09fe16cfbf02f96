#include "core/parallel.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for_each.h>
#include <oneapi/tbb/task_arena.h>

#include <cstdlib>
#include <fstream>
#include <limits>

#include "core/control_groups.hpp"
#include "core/text.hpp"

namespace gpscope {
namespace {

constexpr Index kNoLimit = std::numeric_limits<Index>::max();

/// Returns a control group's quota in cores, rounded up. Without one, the file holds "max" or -1.
Index readCpuQuota(const std::filesystem::path& directory) {
  Index quota = 0;
  Index period = 0;
  std::ifstream(directory / "cpu.max") >> quota >> period;
  std::ifstream(directory / "cpu.cfs_quota_us") >> quota;
  std::ifstream(directory / "cpu.cfs_period_us") >> period;
  return quota > 0 && period > 0 ? divideRoundingUp(quota, period) : kNoLimit;
}

/// The variable may list a count for each level of nesting; the first applies.
Index readOpenMpLimit() {
  const char* variable = secure_getenv("OMP_NUM_THREADS");
  const std::string_view counts = variable != nullptr ? variable : "";
  const Index limit = parseInteger(trim(counts.substr(0, counts.find(',')))).value_or(0);
  return limit > 0 ? limit : kNoLimit;
}

}  // namespace

int getDefaultThreadCount() {
  static const int threadCount = [] {
    Index count = std::min<Index>(tbb::info::default_concurrency(), readOpenMpLimit());
    for (const std::filesystem::path& directory : listControlGroupDirectories("cpu"))
      count = std::min(count, readCpuQuota(directory));
    return static_cast<int>(count);
  }();
  return threadCount;
}

void runWithDefaultThreads(const std::function<void()>& work) {
  // A caller that is itself a task must not execute an unrelated one while it waits.
  if (tbb::this_task_arena::max_concurrency() <= getDefaultThreadCount())
    return tbb::this_task_arena::isolate(work);
  tbb::task_arena(getDefaultThreadCount()).execute(work);
}

void shareOut(Index count, Index valuesEach, const std::function<void(Range)>& work) {
  constexpr Index kValuesInShare = 1 << 19;
  const Index itemsInShare = divideRoundingUp(kValuesInShare, std::max<Index>(valuesEach, 1));
  if (count <= itemsInShare) return work({0, count});
  runWithDefaultThreads([&] { tbb::parallel_for_each(split({0, count}, itemsInShare), work); });
}

}  // namespace gpscope
