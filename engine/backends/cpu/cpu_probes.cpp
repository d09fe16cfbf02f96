#include "backends/cpu/cpu_probes.hpp"

#include <cblas.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <numeric>

#include "backends/cpu/cpu_backend.hpp"
#include "backends/cpu/simd.hpp"
#include "core/host_memory.hpp"

extern "C" {
// NOLINTBEGIN(readability-identifier-naming): OpenBLAS's names
int spotrf_(const char* triangle, const blasint* size, float* matrix, const blasint* stride, blasint* info);
int dpotrf_(const char* triangle, const blasint* size, double* matrix, const blasint* stride, blasint* info);
// NOLINTEND(readability-identifier-naming)
}

namespace gpscope {
namespace {

template <class Work>
void forEachPiece(const std::vector<Range>& pieces, Work work) {
  tbb::parallel_for(std::size_t{0}, pieces.size(), [&](std::size_t i) { work(pieces[i]); });
}

template <class Scalar>
class CpuRig : public ProbeRig {
 public:
  CpuRig(const ProbeSetting& setting, std::span<const double> x, std::span<const double> y)
      : setting_(setting), size_(setting.size), x_(onHugePages(x)), y_(onHugePages(y)), z_(onHugePages(y)) {}

  void prepare() override {
    if (setting_.probe == Probe::cholesky) std::ranges::copy(x_, z_.begin());
  }
  void run() override {
    arena_.execute([this] {
      setting_.probe == Probe::cholesky ? factor() : setting_.probe == Probe::gemm ? multiply() : stream();
    });
  }
  std::vector<double> result() override { return {z_.begin(), z_.end()}; }

 private:
  static std::vector<Scalar> onHugePages(std::span<const double> values) {
    std::vector<Scalar> copy;
    reserveLarge(copy, values.size());
    copy.assign(values.begin(), values.end());
    return copy;
  }

  void stream() {
    constexpr Index kPiece = 1 << 15;
    std::vector<double> sums(divideRoundingUp(size_, kPiece));
    forEachPiece(split({0, size_}, kPiece), [&](Range piece) {
      const auto [x, y, z] = std::tuple(&x_[piece.begin], &y_[piece.begin], &z_[piece.begin]);
      switch (setting_.probe) {
        case Probe::dot:
          sums[piece.begin / kPiece] = routine<Scalar>(cblas_sdot, cblas_ddot)(piece.size(), x, 1, y, 1);
          break;
        case Probe::product:
        case Probe::function: simd::combine(x, y, z, piece.size(), setting_.probe == Probe::function); break;
        default: std::copy_n(x, piece.size(), z);
      }
    });
    if (setting_.probe == Probe::dot) z_[0] = std::reduce(sums.begin(), sums.end());
  }

  void multiply() {
    const std::vector<Range> tiles = split({0, size_}, 576);
    forEachPiece(tiles, [&](Range columns) {
      forEachPiece(tiles, [&](Range rows) {
        routine<Scalar>(cblas_sgemm, cblas_dgemm)(
            CblasColMajor, CblasNoTrans, CblasNoTrans, rows.size(), columns.size(), size_, 1, &x_[rows.begin],
            size_, &y_[columns.begin * size_], size_, 0, at(rows, columns), size_);
      });
    });
  }

  // Plain blocked Cholesky, as a threaded LAPACK does it. OpenBLAS's own threads cannot be used beside ours.
  void factor() {
    constexpr Index kBlock = 192;
    for (const Range column : split({0, size_}, kBlock)) {
      forEachPiece(split({column.begin, size_}, kBlock), [&](Range rows) {
        routine<Scalar>(cblas_sgemm, cblas_dgemm)(CblasColMajor, CblasNoTrans, CblasTrans, rows.size(),
                                                  column.size(), column.begin, -1, at(rows, {}), size_,
                                                  at(column, {}), size_, 1, at(rows, column), size_);
      });
      const auto width = static_cast<blasint>(column.size());
      const auto stride = static_cast<blasint>(size_);
      blasint failedMinor = 0;
      routine<Scalar>(spotrf_, dpotrf_)("L", &width, at(column, column), &stride, &failedMinor);
      forEachPiece(split({column.end, size_}, kBlock), [&](Range rows) {
        routine<Scalar>(cblas_strsm, cblas_dtrsm)(CblasColMajor, CblasRight, CblasLower, CblasTrans,
                                                  CblasNonUnit, rows.size(), width, 1, at(column, column),
                                                  size_, at(rows, column), size_);
      });
    }
  }

  Scalar* at(Range rows, Range columns) { return &z_[rows.begin + columns.begin * size_]; }

  ProbeSetting setting_;
  Index size_;
  std::vector<Scalar> x_;
  std::vector<Scalar> y_;
  std::vector<Scalar> z_;
  tbb::task_arena arena_{CpuBackend::defaultThreads()};
};

}  // namespace

std::unique_ptr<ProbeRig> makeCpuRig(const ProbeSetting& setting, std::span<const double> x,
                                     std::span<const double> y) {
  if (setting.precision == Precision::fp32) return std::make_unique<CpuRig<float>>(setting, x, y);
  return std::make_unique<CpuRig<double>>(setting, x, y);
}

}  // namespace gpscope
