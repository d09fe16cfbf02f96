#pragma once

#include <functional>

#include "core/index.hpp"

namespace gpscope {

/// Returns the number of cores that this process may use, limited by its CPU quota and by OMP_NUM_THREADS.
int getDefaultThreadCount();

/// Calls `work`, whose parallel algorithms then use at most getDefaultThreadCount() threads.
void runWithDefaultThreads(const std::function<void()>& work);

/// Covers `count` items, each of which takes a pass over `valuesEach` values. The cores share them if there
/// are enough to repay waking them.
void shareOut(Index count, Index valuesEach, const std::function<void(Range)>& work);

}  // namespace gpscope
