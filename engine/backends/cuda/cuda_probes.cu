#include <algorithm>

#include "backends/cuda/cuda_probes.hpp"
#include "backends/cuda/handles.hpp"

namespace gpscope::cuda {
namespace {

template <bool kIsTranscendental, class Scalar>
__global__ void combine(const Scalar* __restrict__ x, const Scalar* __restrict__ y, Scalar* __restrict__ z,
                        int count) {
  const int step = gridDim.x * blockDim.x;
#pragma unroll 4
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step) {
    z[i] = kIsTranscendental ? log(y[i] + sin(x[i])) : x[i] * y[i];
  }
}

template <class Scalar>
class CudaRig : public ProbeRig {
 public:
  CudaRig(const ProbeSetting& setting, std::span<const double> x, std::span<const double> y)
      : probe_(setting.probe), size_(static_cast<int>(setting.size)), count_(x.size()) {
    void* pinned = nullptr;
    check(cudaMallocHost(&pinned, count_ * sizeof(Scalar)));
    host_.reset(static_cast<Scalar*>(pinned));
    x_ = memory_.reserve<Scalar>(3 * count_);
    y_ = x_ + count_;
    z_ = y_ + count_;
    for (const auto& [values, place] : {std::pair(y, y_), std::pair(x, x_)}) {
      std::copy(values.begin(), values.end(), host_.get());
      copy(place, host_.get());
    }
    if (probe_ == Probe::download) std::fill_n(host_.get(), count_, 0);
    if (probe_ == Probe::dot) check(cublasSetPointerMode(blas_.get(), CUBLAS_POINTER_MODE_DEVICE));
    if (probe_ == Probe::cholesky) {
      solver_ = make<decltype(solver_)>(cusolverDnCreate);
      check(routine<Scalar>(cusolverDnSpotrf_bufferSize, cusolverDnDpotrf_bufferSize)(
          solver_.get(), CUBLAS_FILL_MODE_LOWER, size_, z_, size_, &workSize_));
    }
  }

  void prepare() override {
    if (probe_ == Probe::cholesky) copy(z_, x_);
    check(cudaDeviceSynchronize());
  }

  void run() override {
    constexpr int kThreads = 256;
    const int blocks = static_cast<int>(divideRoundingUp(size_, 4 * kThreads));
    const Scalar one = 1;
    const Scalar zero = 0;
    switch (probe_) {
      case Probe::dot:
        check(routine<Scalar>(cublasSdot_v2, cublasDdot_v2)(blas_.get(), size_, x_, 1, y_, 1, z_));
        break;
      case Probe::product: combine<false><<<blocks, kThreads>>>(x_, y_, z_, size_); break;
      case Probe::function: combine<true><<<blocks, kThreads>>>(x_, y_, z_, size_); break;
      case Probe::gemm:
        check(routine<Scalar>(cublasSgemm_v2, cublasDgemm_v2)(blas_.get(), CUBLAS_OP_N, CUBLAS_OP_N, size_,
                                                              size_, size_, &one, x_, size_, y_, size_, &zero,
                                                              z_, size_));
        break;
      case Probe::cholesky:
        check(routine<Scalar>(cusolverDnSpotrf, cusolverDnDpotrf)(
            solver_.get(), CUBLAS_FILL_MODE_LOWER, size_, z_, size_, work_.reserve<Scalar>(workSize_),
            workSize_, status_.reserve<int>(1)));
        break;
      case Probe::upload: copy(z_, host_.get()); break;
      case Probe::download: copy(host_.get(), x_); break;
    }
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  }

  std::vector<double> result() override {
    if (probe_ != Probe::download) copy(host_.get(), z_);
    return {host_.get(), host_.get() + count_};
  }

 private:
  void copy(Scalar* to, const Scalar* from) const {
    check(cudaMemcpy(to, from, count_ * sizeof(Scalar), cudaMemcpyDefault));
  }

  Probe probe_;
  int size_;
  std::size_t count_;
  Owned<Scalar*, cudaFreeHost> host_;
  Scratch memory_;
  Scalar* x_ = nullptr;
  Scalar* y_ = nullptr;
  Scalar* z_ = nullptr;
  BlasHandle blas_ = createBlasHandle();
  Owned<cusolverDnHandle_t, cusolverDnDestroy> solver_;
  Scratch work_;
  Scratch status_;
  int workSize_ = 0;
};

}  // namespace

std::unique_ptr<ProbeRig> makeRig(int device, const ProbeSetting& setting, std::span<const double> x,
                                  std::span<const double> y) {
  check(cudaSetDevice(device));
  if (setting.precision == Precision::fp32) return std::make_unique<CudaRig<float>>(setting, x, y);
  return std::make_unique<CudaRig<double>>(setting, x, y);
}

}  // namespace gpscope::cuda
