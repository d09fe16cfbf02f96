#include "tiles/scaled_points.hpp"

#include <numeric>

#include "core/even_sample.hpp"
#include "core/parallel.hpp"

namespace gpscope {
namespace {

/// A squared distance is then off by about 1e-14 at worst, and a covariance by half that share of the
/// variance.
constexpr double kLargestSquaredNorm = 32;

/// `matern12` is left out: near zero, its square root would turn that error into 1e-7.
bool isSmoothInDistance(TermKind kind) {
  return kind == TermKind::rbf || kind == TermKind::matern32 || kind == TermKind::matern52 ||
         kind == TermKind::rq;
}

}  // namespace

std::optional<PointScaling> PointScaling::tryOn(const CompiledKernel& kernel, ConstView inputs, View to) {
  const bool suits = inputs.columns >= kFewestInputsForProducts && kernel.factors().size() == 1 &&
                     isSmoothInDistance(kernel.factors()[0].kind) &&
                     std::ssize(kernel.axes()) == inputs.columns;
  if (!suits) return std::nullopt;
  PointScaling scaling;
  scaling.scales_.resize(inputs.columns);
  for (const KernelAxis& axis : kernel.axes()) scaling.scales_[axis.input] = axis.scale;
  const Matrix sample = selectRows(inputs, evenSample(inputs.rows, 256));
  for (Index input = 0; input < inputs.columns; ++input) {
    const std::span values = sample.column(input);
    scaling.centre_.push_back(std::reduce(values.begin(), values.end()) / static_cast<double>(values.size()));
  }
  scaling.apply(inputs, to);
  const bool isAccurate =
      std::ranges::max(std::span(&to(0, inputs.columns), inputs.rows)) <= kLargestSquaredNorm;
  return isAccurate ? std::optional(std::move(scaling)) : std::nullopt;
}

void PointScaling::apply(ConstView points, View to) const {
  // Further than this, a point's covariances are zero, and its products would overflow.
  constexpr double kFurthest = 1e100;
  shareOut(points.rows, points.columns, [&](Range rows) {
    double* norms = &to(0, points.columns);
    std::fill(norms + rows.begin, norms + rows.end, 0.0);
    for (Index input = 0; input < points.columns; ++input) {
      for (Index row = rows.begin; row < rows.end; ++row) {
        const double value = to(row, input) =
            std::clamp((points(row, input) - centre_[input]) * scales_[input], -kFurthest, kFurthest);
        norms[row] += value * value;
      }
    }
  });
}

}  // namespace gpscope
