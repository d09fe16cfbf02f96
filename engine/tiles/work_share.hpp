#pragma once

#include "runtime/team.hpp"

namespace gpscope {

/// Times one product on each member, and returns the helper's part in their joint rate.
double measureHelperShare(const Team& team);

}  // namespace gpscope
