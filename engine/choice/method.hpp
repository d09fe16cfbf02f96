#pragma once

#include "choice/variant.hpp"

namespace gpscope {

/// How a request was computed, and why.
struct Method {
  Variant variant{};
  Lanes lanes{};
  std::optional<Tiling> tiling{};
  std::string reason{};
  std::string handover{};      ///< a sentence, if the solver that the user named could not be used
  double secondsChoosing = 0;  ///< for all requests on this problem
  bool isStreamed = false;     ///< the matrices live in host memory, and pass through the GPU
  DeviceChoice device{};

  SolverKind solver() const { return variant.solver; }
};

}  // namespace gpscope
