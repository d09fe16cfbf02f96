#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <string>
#include <type_traits>

#include "runtime/backend.hpp"

namespace gpscope::cuda {

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  if (status == cudaErrorNoKernelImageForDevice) {
    throw DeviceError(
        "GPScope was compiled for other GPUs. It needs compute capability 7.5 or later; if this GPU has "
        "that, "
        "run cmake --preset default and build again.");
  }
  // An error inside a kernel cannot be cleared: CUDA repeats it to this process from then on.
  const bool persists = cudaStreamQuery(nullptr) == status;
  throw DeviceError(std::string("The GPU failed: ") + cudaGetErrorString(status) + "." +
                    (persists ? " Use the CPU, or start GPScope again." : ""));
}

inline void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw DeviceError(std::string("cuBLAS failed: ") + cublasGetStatusString(status) + ".");
}

inline void check(cusolverStatus_t status) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  throw DeviceError("cuSOLVER failed with status " + std::to_string(status) + ".");
}

template <auto destroy>
struct Destroy {
  void operator()(auto* handle) const { destroy(handle); }
};

/// Owns a handle of one of the CUDA libraries.
template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<destroy>>;

/// Calls one of the libraries' `create(&handle, arguments...)`.
template <class OwnedHandle, class Create, class... Arguments>
OwnedHandle make(Create create, Arguments... arguments) {
  typename OwnedHandle::pointer handle = nullptr;
  check(create(&handle, arguments...));
  return OwnedHandle(handle);
}

using BlasHandle = Owned<cublasHandle_t, cublasDestroy_v2>;

/// Environment variables can make cuBLAS emulate products in lower precision, in every math mode but the
/// pedantic one. That mode is 6% slower on an H100, so it is used only if one of them is set.
inline BlasHandle createBlasHandle() {
  constexpr std::array kVariables{"CUBLAS_EMULATE_DOUBLE_PRECISION", "CUBLAS_EMULATE_SINGLE_PRECISION",
                                  "NVIDIA_TF32_OVERRIDE"};
  const bool mayEmulate = std::ranges::any_of(kVariables, [](const char* name) {
    const char* value = secure_getenv(name);
    return value != nullptr && std::string_view(value) != "0";
  });
  auto handle = make<BlasHandle>(cublasCreate_v2);
  check(cublasSetMathMode(handle.get(), mayEmulate ? CUBLAS_PEDANTIC_MATH : CUBLAS_DEFAULT_MATH));
  return handle;
}

/// Device memory that grows on demand.
class Scratch {
 public:
  /// What it held is lost if it must grow. Freeing waits for the device, so no running work loses it.
  template <class Value>
  Value* reserve(std::size_t count) {
    if (count * sizeof(Value) > bytes_) {
      bytes_ = 0;
      memory_.reset();
      void* data = nullptr;
      check(cudaMalloc(&data, count * sizeof(Value)));
      memory_.reset(data);
      bytes_ = count * sizeof(Value);
    }
    return static_cast<Value*>(memory_.get());
  }

  std::size_t getByteCount() const { return bytes_; }

 private:
  Owned<void*, cudaFree> memory_;
  std::size_t bytes_ = 0;
};

}  // namespace gpscope::cuda
