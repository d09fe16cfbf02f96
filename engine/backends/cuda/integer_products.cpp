#include "backends/cuda/integer_products.hpp"

#include <algorithm>
#include <array>

#include "backends/cuda/handles.hpp"

namespace gpscope::cuda {
namespace {

using Layout = Owned<cublasLtMatrixLayout_t, cublasLtMatrixLayoutDestroy>;
using Description = Owned<cublasLtMatmulDesc_t, cublasLtMatmulDescDestroy>;
using Preference = Owned<cublasLtMatmulPreference_t, cublasLtMatmulPreferenceDestroy>;

template <class Setter, class Handle, class Attribute, class Value>
void set(Setter setter, const Handle& handle, Attribute attribute, Value value) {
  check(setter(handle.get(), attribute, &value, sizeof value));
}

Layout planes(cudaDataType type, Index rows, Index columns, Index stride, Index planeStride,
              std::int32_t count) {
  auto layout = make<Layout>(cublasLtMatrixLayoutCreate, type, rows, columns, stride);
  set(cublasLtMatrixLayoutSetAttribute, layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, count);
  set(cublasLtMatrixLayoutSetAttribute, layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, planeStride);
  return layout;
}

std::uint32_t attributeOf(const cublasLtMatmulAlgo_t& algorithm,
                          cublasLtMatmulAlgoConfigAttributes_t attribute) {
  std::uint32_t value = 0;
  check(cublasLtMatmulAlgoConfigGetAttribute(&algorithm, attribute, &value, sizeof value, nullptr));
  return value;
}

/// For batches the library's first choice often has narrow tiles, and runs at two thirds of the rate of the
/// wide ones in the same family.
const cublasLtMatmulAlgo_t& bestOf(std::span<const cublasLtMatmulHeuristicResult_t> candidates) {
  const std::uint32_t family = attributeOf(candidates.front().algo, CUBLASLT_ALGO_CONFIG_ID);
  for (const std::uint32_t tile : {CUBLASLT_MATMUL_TILE_128x128, CUBLASLT_MATMUL_TILE_128x256}) {
    for (const auto& candidate : candidates) {
      const cublasLtMatmulAlgo_t& algorithm = candidate.algo;
      if (attributeOf(algorithm, CUBLASLT_ALGO_CONFIG_ID) == family &&
          attributeOf(algorithm, CUBLASLT_ALGO_CONFIG_TILE_ID) == tile)
        return algorithm;
    }
  }
  return candidates.front().algo;
}

}  // namespace

bool tryMultiplyResidues(const ResidueProduct& operands, cublasLtHandle_t handle,
                         std::span<std::byte> workspace, cudaStream_t stream) {
  const auto& [a, b, sums] = operands;
  const int count = operands.moduli();
  const Layout left = planes(CUDA_R_8I, a.depth, sums.rows, a.stride, a.planeStride, count);
  const Layout right = planes(CUDA_R_8I, b.depth, sums.columns, b.stride, b.planeStride, count);
  const Layout result = planes(CUDA_R_32I, sums.rows, sums.columns, sums.stride, sums.size(), count);
  const auto product = make<Description>(cublasLtMatmulDescCreate, CUBLAS_COMPUTE_32I, CUDA_R_32I);
  set(cublasLtMatmulDescSetAttribute, product, CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);

  const auto preference = make<Preference>(cublasLtMatmulPreferenceCreate);
  set(cublasLtMatmulPreferenceSetAttribute, preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
      workspace.size());
  for (const auto operand :
       {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES}) {
    set(cublasLtMatmulPreferenceSetAttribute, preference, operand, std::uint32_t{kResidueAlignment});
  }
  std::array<cublasLtMatmulHeuristicResult_t, 8> candidates{};
  int found = 0;
  const cublasStatus_t status = cublasLtMatmulAlgoGetHeuristic(handle, product.get(), left.get(), right.get(),
                                                               result.get(), result.get(), preference.get(),
                                                               candidates.size(), candidates.data(), &found);
  if (status != CUBLAS_STATUS_NOT_SUPPORTED) check(status);
  if (found == 0) return false;

  constexpr std::int32_t kOne = 1;
  constexpr std::int32_t kZero = 0;
  const cublasLtMatmulAlgo_t& algorithm = bestOf(std::span(candidates).first(found));
  check(cublasLtMatmul(handle, product.get(), &kOne, a.data, left.get(), b.data, right.get(), &kZero,
                       sums.data, result.get(), sums.data, result.get(), &algorithm, workspace.data(),
                       workspace.size(), stream));
  return true;
}

}  // namespace gpscope::cuda
