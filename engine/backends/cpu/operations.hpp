#pragma once

#include "runtime/operation.hpp"

namespace gpscope::cpu {

void runOnThisCore(const Operation& operation);

/// Shares a factorisation or an update among the threads of the caller's TBB arena.
void runOnAllCores(const Operation& operation);

}  // namespace gpscope::cpu
