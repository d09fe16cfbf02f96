#include <utility>

#include "backends/cuda/residue_kernels.hpp"

namespace gpscope::cuda {
namespace {

// A warp converts 8 rows by 4 runs, so that it reads and writes whole sectors although it transposes.
constexpr int kRun = kResidueAlignment;
constexpr dim3 kConverters(8, 16);
constexpr int kReconstructors = 256;

template <int kModulus>
__device__ __forceinline__ void storeResidues(const ScaledInteger (&integers)[kRun], std::int8_t* to) {
  std::uint32_t words[kRun / 4] = {};
#pragma unroll
  for (int i = 0; i < kRun; ++i)
    words[i / 4] |= static_cast<std::uint8_t>(integers[i].residue(kModulus)) << (i % 4 * 8);
  *reinterpret_cast<uint4*>(to) = {words[0], words[1], words[2], words[3]};
}

template <int... kPlanes>
__global__ void convert(const __grid_constant__ Convert op,
                        std::integer_sequence<int, kPlanes...> /*planes*/) {
  const Index row = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  const Index first = (Index{blockIdx.y} * blockDim.y + threadIdx.y) * kRun;
  if (row >= op.from.rows || first >= op.to.depth) return;
  const double scale = op.to.scales[row];
  ScaledInteger integers[kRun];
#pragma unroll
  for (int i = 0; i < kRun; ++i)
    integers[i] = {first + i < op.from.columns ? op.from(row, first + i) : 0, scale};
  std::int8_t* to = op.to.data + row * op.to.stride + first;
  (storeResidues<modulus(kPlanes)>(integers, to + kPlanes * op.to.planeStride), ...);
}

__global__ void reconstruct(View c, BasicView<const std::int32_t> sums, const double* rowScales,
                            const double* columnScales,
                            const __grid_constant__ Reconstruction reconstruction) {
  const Index row = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  const Index column = blockIdx.y;
  if (row >= c.rows) return;
  ResidueSums own;
#pragma unroll
  for (int i = 0; i < kMostModuli; ++i)
    own[i] = i < reconstruction.moduli() ? __ldcs(&sums(row, column + i * sums.columns)) : 0;
  c(row, column) = reconstruction.subtract(c(row, column), own, rowScales[row] * columnScales[column]);
}

}  // namespace

void launch(const Convert& operation, cudaStream_t stream) {
  const dim3 grid(divideRoundingUp(operation.from.rows, kConverters.x),
                  divideRoundingUp(operation.to.depth, kConverters.y * kRun));
  convert<<<grid, kConverters, 0, stream>>>(operation, std::make_integer_sequence<int, kMostModuli>());
}

void launchReconstruction(const Update& operation, cudaStream_t stream) {
  const ResidueProduct& residues = operation.residues;
  const dim3 grid(divideRoundingUp(operation.c.rows, kReconstructors), operation.c.columns);
  reconstruct<<<grid, kReconstructors, 0, stream>>>(operation.c, residues.sums, residues.a.scales,
                                                    residues.b.scales, Reconstruction(residues.moduli()));
}

}  // namespace gpscope::cuda
