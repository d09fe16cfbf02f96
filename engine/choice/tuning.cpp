#include "choice/tuning.hpp"

#include <algorithm>

#include "backends/cpu/cpu_backend.hpp"
#include "structured/basis.hpp"

namespace gpscope {

std::array<double, kDescriptorSize> descriptorOf(const Variant& variant, const Structure& structure,
                                                 const Work& work) {
  const auto rows = static_cast<double>(structure.rows);
  const std::array<double, kSolverNames.size()> sizes{0, static_cast<double>(structure.states),
                                                      std::min(structure.rank, rows), structure.bandwidth};
  constexpr std::array<double, kArithmeticNames.size()> kLeanings{0, -2, 2};
  return {std::log2(rows),
          std::log2(1 + sizes.at(static_cast<std::size_t>(variant.solver))),
          std::log2(structure.flopsPerEntry),
          std::max(0.0, static_cast<double>(work.inverse) - 1),
          std::log2(1 + (work.spread == Spread::none ? 0 : static_cast<double>(work.points) / 256)) / 2,
          static_cast<double>(variant.tileStep),
          variant.streams > 0 ? std::log2(variant.streams / 8.0) : 0,
          kLeanings.at(static_cast<std::size_t>(variant.arithmetic))};
}

std::vector<double> Correction::at(const Matrix& points) const {
  // However odd the measurements were, a solver that is a hundred times faster still wins.
  constexpr double kLargest = 2.3;
  const CompiledKernel compiled(kernel, descriptors.view());
  CpuBackend cpu({.lanes = 1});
  Matrix cross(points.rows(), descriptors.rows());
  Matrix sums(points.rows(), 2);
  cpu.execute(Assemble{cross.view(), kernelBetween(compiled, points.view(), descriptors.view())}, 0);
  cpu.execute(Reduce{sums.view(), cross.view(), weights.view()}, 0);
  std::vector<double> means;
  for (const double sum : sums.column(1))
    means.push_back(std::fmax(-kLargest, std::fmin(priorMean + sum, kLargest)));
  return means;
}

const Correction* Tuning::correctionFor(const Variant& variant, const Hardware& hardware) const {
  const bool isSameGpu = hardware.gpu && hardware.gpu->name == gpu && hardware.cards == 1;
  const bool isSameCpu = hardware.threads == threads;
  const bool isSameDevice = variant.isHybrid ? isSameGpu && isSameCpu : variant.onGpu ? isSameGpu : isSameCpu;
  const auto found = std::ranges::find(corrections, variant.usual(), &Correction::family);
  return isSameDevice && found != corrections.end() ? &*found : nullptr;
}

Index Tuning::measurements() const {
  Index count = 0;
  for (const Correction& correction : corrections) count += correction.descriptors.rows();
  return count;
}

}  // namespace gpscope
