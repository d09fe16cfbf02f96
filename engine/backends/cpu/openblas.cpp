#include "backends/cpu/openblas.hpp"

#include <cblas.h>

#include <cstdlib>
#include <optional>

extern "C" {
// NOLINTBEGIN(readability-identifier-naming): OpenBLAS's names
int dpotrf_(const char* triangle, const blasint* size, double* matrix, const blasint* stride, blasint* info);
void gotoblas_init();
// NOLINTEND(readability-identifier-naming)
}

namespace gpscope::blas {
namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): OpenBLAS can be configured only through the environment.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value) : name_(name) {
    if (const char* previous = std::getenv(name)) previous_ = previous;
    if (value != nullptr) setenv(name, value, 1);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { previous_ ? setenv(name_, previous_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> previous_;
};
// NOLINTEND(concurrency-mt-unsafe)

const char* bestKernels() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    return "SkylakeX";
  }
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? "Haswell" : nullptr;
}

// Runs before OpenBLAS's own constructor, which then finds nothing left to do. Left alone, it would start
// a thread pool, and would fall back to SSE3 kernels on any processor newer than itself.
[[gnu::constructor(101)]] void initialise() {
  const ScopedVariable kernels("OPENBLAS_CORETYPE", bestKernels());
  const ScopedVariable threads("OPENBLAS_NUM_THREADS", "1");
  gotoblas_init();
}

blasint narrow(Index value) { return static_cast<blasint>(value); }

CBLAS_TRANSPOSE flag(Transposed transposed) {
  return transposed == Transposed::yes ? CblasTrans : CblasNoTrans;
}

/// A row vector on the left of a matrix is a column vector on the right of its transpose.
CBLAS_TRANSPOSE flagForRow(Transposed transposed) {
  return transposed == Transposed::yes ? CblasNoTrans : CblasTrans;
}

}  // namespace

std::string description() {
  const std::string configuration = openblas_get_config();
  const std::size_t versionEnd = configuration.find(' ', configuration.find(' ') + 1);
  return configuration.substr(0, versionEnd) + ", " + openblas_get_corename() + " kernels";
}

void update(const Update& operation) {
  const auto& [c, a, b, transposed, residues, isRough] = operation;
  if (operation.symmetric()) {
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, narrow(c.rows), narrow(a.columns), -1, a.data,
                narrow(a.stride), 1, c.data, narrow(c.stride));
  } else if (c.rows == 1) {
    cblas_dgemv(CblasColMajor, flagForRow(transposed), narrow(b.rows), narrow(b.columns), -1, b.data,
                narrow(b.stride), a.data, narrow(a.stride), 1, c.data, narrow(c.stride));
  } else {
    cblas_dgemm(CblasColMajor, CblasNoTrans, flag(transposed), narrow(c.rows), narrow(c.columns),
                narrow(a.columns), -1, a.data, narrow(a.stride), b.data, narrow(b.stride), 1, c.data,
                narrow(c.stride));
  }
}

void multiply(const Multiply& operation) {
  const auto& [form, c, a, b, gate] = operation;
  cblas_sgemm(CblasColMajor, CblasTrans, CblasNoTrans, narrow(c.rows), narrow(c.columns), narrow(a.rows), 1,
              a.data, narrow(a.stride), b.data, narrow(b.stride), 0, c.data, narrow(c.stride));
}

void solve(const Solve& operation) {
  const auto& [block, triangle, transposed] = operation;
  if (block.rows == 1) {
    cblas_dtrsv(CblasColMajor, CblasLower, flagForRow(transposed), CblasNonUnit, narrow(triangle.rows),
                triangle.data, narrow(triangle.stride), block.data, narrow(block.stride));
  } else {
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, flag(transposed), CblasNonUnit, narrow(block.rows),
                narrow(block.columns), 1, triangle.data, narrow(triangle.stride), block.data,
                narrow(block.stride));
  }
}

Index factor(View tile) {
  const blasint size = narrow(tile.rows);
  const blasint stride = narrow(tile.stride);
  blasint failedMinor = 0;
  dpotrf_("L", &size, tile.data, &stride, &failedMinor);
  return failedMinor == 0 ? tile.rows : failedMinor - 1;
}

}  // namespace gpscope::blas
