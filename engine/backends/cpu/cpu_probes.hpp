#pragma once

#include <memory>

#include "backends/probe_rig.hpp"

namespace gpscope {

/// It uses every core.
std::unique_ptr<ProbeRig> makeCpuRig(const ProbeSetting& setting, std::span<const double> x,
                                     std::span<const double> y);

}  // namespace gpscope
