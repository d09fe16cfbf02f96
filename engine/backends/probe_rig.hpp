#pragma once

#include <array>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/index.hpp"

namespace gpscope {

/// On arrays x and y, into z. Matrices are square and column-major.
enum class Probe {
  dot,       ///< z[0] = x · y
  product,   ///< z = x y, entry by entry
  function,  ///< z = log(y + sin(x))
  gemm,      ///< z = x y
  cholesky,  ///< z = the lower factor of x
  upload,    ///< z = x, from the host's memory. On the CPU, both transfers are plain copies.
  download,
};
constexpr std::array<std::string_view, 7> kProbeNames{"dot",      "product", "log(y+sin(x))", "gemm",
                                                      "cholesky", "upload",  "download"};

enum class Precision { fp32, fp64 };
constexpr std::array<std::string_view, 2> kPrecisionNames{"fp32", "fp64"};

struct ProbeSetting {
  Probe probe;
  Precision precision;
  Index size;  ///< the length of the arrays, or the side of the matrices

  bool isOnMatrices() const { return probe == Probe::gemm || probe == Probe::cholesky; }
  Index entries() const { return isOnMatrices() ? size * size : size; }
};

/// Of a library's two routines, the one for this scalar.
template <class Scalar, class ForFloat, class ForDouble>
auto routine(ForFloat forFloat, ForDouble forDouble) {
  return std::get<std::is_same_v<Scalar, double>>(std::pair(forFloat, forDouble));
}

/// One probe, with its arrays on one device. It uses the device's standard libraries, not the solver.
class ProbeRig {
 public:
  ProbeRig() = default;
  ProbeRig(const ProbeRig&) = delete;
  ProbeRig& operator=(const ProbeRig&) = delete;
  virtual ~ProbeRig() = default;

  /// Restores whatever the last run overwrote.
  virtual void prepare() = 0;
  /// Returns when the work is done.
  virtual void run() = 0;
  virtual std::vector<double> result() = 0;
};

}  // namespace gpscope
