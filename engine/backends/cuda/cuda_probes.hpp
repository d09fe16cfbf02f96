#pragma once

#include <memory>

#include "backends/probe_rig.hpp"

namespace gpscope::cuda {

std::unique_ptr<ProbeRig> makeRig(int device, const ProbeSetting& setting, std::span<const double> x,
                                  std::span<const double> y);

}  // namespace gpscope::cuda
