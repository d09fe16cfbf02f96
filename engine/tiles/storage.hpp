#pragma once

#include <optional>

#include "tiles/scaled_points.hpp"
#include "tiles/solver.hpp"
#include "tiles/task_list.hpp"

// The tiled solver's memory, in three parts that come and go separately. Each has a plan, which states its
// size before anything is allocated, and decides whether existing storage can serve a new request.

namespace gpscope {

/// Values that the host writes and one task then carries to the device.
class Upload {
 public:
  Upload(Backend& backend, Index count);

  double* host() const { return staging_.whole().view.data; }
  const double* device() const { return copy_.whole().view.data; }
  Region region() const { return copy_.whole().region; }
  Copy copying() const { return {staging_.whole().view, copy_.whole().view}; }
  void send(TaskList& tasks) const { tasks.copy(copy_.whole(), staging_.whole()); }

 private:
  TileMatrix staging_;
  TileMatrix copy_;
};

/// A kernel's records, as doubles that can be uploaded: its factors, and then its axes.
struct KernelShape {
  KernelShape() = default;
  explicit KernelShape(const CompiledKernel& kernel)
      : factors(std::ssize(kernel.factors())), axes(std::ssize(kernel.axes())), slots(kernel.slotCount()) {}

  Index values() const;
  void stage(const CompiledKernel& kernel, double* to) const;
  /// Some of the factors, once they have been staged and copied to `data`.
  KernelProgram programAt(const double* data, Range someFactors) const;
  bool operator==(const KernelShape&) const = default;

  Index factors = 0;
  Index axes = 0;
  Index slots = 0;
};

struct TrainingPlan {
  Tiling tiling;
  Index bandHeight = 1;
  Index inputs = 0;
  Index targets = 0;
  KernelShape kernel;
  std::vector<Index> firstColumns{};  ///< as in TileLayout
  Residence residence = Residence::lead;

  bool isSparse() const { return !firstColumns.empty(); }
  TileLayout triangle(Shape shape) const;
  TileLayout targetRows() const;
  /// The upload holds the kernel, the noise and the inputs, in that order.
  Index noiseOffset() const { return kernel.values(); }
  Index inputsOffset() const { return roundUp(noiseOffset() + tiling.length, 2); }
  Index uploadSize() const { return inputsOffset() + tiling.length * pointColumns(); }
  /// Many inputs have room for their norms.
  Index pointColumns() const { return inputs + (inputs >= kFewestInputsForProducts ? 1 : 0); }
  double bytes() const;
  bool operator==(const TrainingPlan&) const = default;
};

struct TrainingStorage {
  TrainingStorage(const Team& team, const TrainingPlan& plan);

  /// Returns the scaling of the points, if their distances are to come from products.
  std::optional<PointScaling> stage(const Problem& problem) const;
  /// Some of the kernel's factors, between the training inputs and themselves.
  KernelSource kernel(Range factors, double flopsPerEntry) const;

  TrainingPlan plan;
  Upload upload;
  TileMatrix factor;
  TileMatrix z;        ///< yᵀ L⁻ᵀ
  TileMatrix weights;  ///< z L⁻¹
  TileMatrix hostTargets;
  TileMatrix hostZ;
  TileMatrix hostWeights;
  TileMatrix hostPivots;
  TileMatrix hostProducts;  ///< its second column: the kernel times the weights
};

struct InversePlan {
  TrainingPlan training;

  TileLayout layout() const {
    return training.triangle(training.isSparse() ? Shape::symmetric : Shape::upper);
  }
  double bytes() const { return layout().bytes(); }
  bool operator==(const InversePlan&) const = default;
};

struct InverseStorage {
  InverseStorage(const Team& team, const InversePlan& plan);

  InversePlan plan;
  TileMatrix w;        ///< L⁻ᵀ; or if tiles are left out, -K⁻¹ in the others
  TileMatrix rowSums;  ///< the diagonal of K⁻¹, then the weights
  TileMatrix hostRowSums;
  TileMatrix hostGradientShares;
};

/// For one batch of test points.
struct TestPlan {
  TrainingPlan training;
  Tiling tiling;
  Spread spread = Spread::variance;

  /// One mean alone is summed as the covariances are computed, unless those may come from a product.
  bool storesCross() const {
    return spread != Spread::none || training.targets > 1 || training.inputs >= kFewestInputsForProducts;
  }
  TileLayout crossRows() const;
  TileLayout covariance() const;
  double bytes() const;
  bool operator==(const TestPlan&) const = default;
};

struct TestStorage {
  TestStorage(const Team& team, const TestPlan& plan);

  void stage(ConstView testPoints, const std::optional<PointScaling>& scaling) const;
  Points points() const;

  TestPlan plan;
  Upload upload;
  std::optional<TileMatrix> cross;  ///< K*, and then V = K* L⁻ᵀ
  TileMatrix hostSums;              ///< what the data explains of the variance, then the means
  std::optional<TileMatrix> covariance;
};

}  // namespace gpscope
