#include <algorithm>

#include "core/host_memory.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "structured/host_algebra.hpp"
#include "structured/low_rank_fit.hpp"

// A point's covariances with the rows are the products of features, plus an excess e that is zero if the
// basis determines the point. With l its features, e and y over the noise's deviation, and c = l - Fᵀ e:
//   mean = c · coefficients + e · y,   covariance = k - l · l' - e · e' + c B⁻¹ c'.
// So a point that is not determined is exact too, but costs a pass over the rows.

namespace gpscope {

struct LowRankFit::PointTerms {
  Matrix features;
  Matrix corrected;              ///< c
  std::vector<double> shift;     ///< e · y
  std::vector<double> leftOver;  ///< k - l · l - e · e
  std::vector<Index> undetermined{};
  Matrix negatedPairs{};  ///< -e · e' among those, for a covariance
};

void LowRankFit::predict(const Request& request, Solution& solution, HostRun& host) const {
  constexpr Index kMostFeaturesAtOnce = 2 << 20;
  solution.mean = Matrix(request.points.rows, 1);
  if (request.spread != Spread::none)
    solution.variance = problem_->kernel.priorVariances(request.points, request.component);
  const std::vector<Index> near = withinReach(request.points);
  host.monitor().plan(passOver(request.points, std::nullopt, host).flops(1));
  for (const Range batch :
       split({0, std::ssize(near)}, std::min<Index>(kMostFeaturesAtOnce / rank(), 16'384))) {
    const std::span<const Index> places = std::span(near).subspan(batch.begin, batch.size());
    PointTerms terms = termsAt(selectRows(request.points, places), request.component, Spread::variance, host);
    const Matrix means = rowSums(terms.corrected.view(), coefficients_, host);
    for (Index i = 0; i < batch.size(); ++i) solution.mean(places[i], 0) = means(i, 1) + terms.shift[i];
    if (request.spread == Spread::none) continue;
    const Matrix norms =
        rowSums(solved(std::move(terms.corrected), root_, Transposed::yes, host).view(), {}, host);
    for (Index i = 0; i < batch.size(); ++i) solution.variance[places[i]] = norms(i, 0) + terms.leftOver[i];
  }
}

Matrix LowRankFit::covariance(const Matrix& points, std::optional<Index> component, HostRun& host) const {
  const Index count = points.rows();
  requireHostMemory(static_cast<double>(count * (2 * count + 4 * rank())) * sizeof(double),
                    "The covariance of " + countOf(count, "point"));
  const std::vector<Index> near = withinReach(points.view());
  const PointTerms terms = termsAt(selectRows(points, near), component, Spread::covariance, host);
  const Matrix whitened = solved(terms.corrected, root_, Transposed::yes, host);
  Matrix change =
      lessProduct(Matrix(std::ssize(near), std::ssize(near)), terms.features, terms.features, host);
  change = lessProduct(std::move(change), whitened, negated(whitened), host);
  for (Index j = 0; j < std::ssize(terms.undetermined); ++j) {
    for (Index i = j; i < std::ssize(terms.undetermined); ++i)
      change(terms.undetermined[i], terms.undetermined[j]) += terms.negatedPairs(i, j);
  }

  Matrix covariance(count, count);
  forEachStrip(covariance, host, [&](View strip, Range rows) {
    return Assemble{strip,
                    kernelBetween(problem_->kernel, points.view().rowBlock(rows), points.view(), component)};
  });
  for (Index j = 0; j < change.columns(); ++j) {
    for (Index i = j; i < change.rows(); ++i) covariance(near[i], near[j]) += change(i, j);
  }
  mirrorLowerTriangle(covariance.view());
  return covariance;
}

std::vector<Index> LowRankFit::withinReach(ConstView points) const {
  std::vector<Index> places = sequence(points.rows);
  for (Index input = 0; input < points.columns && !places.empty(); ++input) {
    const std::pair bounds = boundsOf(problem_->inputs.column(input));
    const auto distanceOf = [&](Index place) {
      return std::max(bounds.first - points(place, input), points(place, input) - bounds.second);
    };
    const double reach = problem_->kernel.reach(input, distanceOf(std::ranges::max(places, {}, distanceOf)));
    std::erase_if(places, [&](Index place) { return distanceOf(place) > reach; });
  }
  return places;
}

LowRankFit::PointTerms LowRankFit::termsAt(const Matrix& points, std::optional<Index> component,
                                           Spread spread, HostRun& host) const {
  const Index count = points.rows();
  PointTerms terms{Matrix(count, rank()), {}, std::vector<double>(count), std::vector<double>(count)};
  std::vector<double> shares(count);
  passOver(points.view(), component, host).forEachBlock([&](const FeaturePass::Block& block) {
    copy(block.features, terms.features.view().rowBlock(block.rows));
    std::ranges::copy(block.leftOver, &terms.leftOver[block.rows.begin]);
    std::ranges::copy(block.shares, &shares[block.rows.begin]);
  });
  terms.corrected = terms.features;
  for (Index i = 0; i < count; ++i) {
    if (!(shares[i] <= FeaturePass::kAcceptedShare)) {
      terms.undetermined.push_back(i);
    } else {
      terms.leftOver[i] = std::max(terms.leftOver[i], 0.0);
    }
  }
  if (terms.undetermined.empty()) return terms;

  const Matrix sums =
      sumsOfExcess(selectRows(points, terms.undetermined), selectRows(terms.features, terms.undetermined),
                   component, spread == Spread::covariance, host);
  for (Index i = 0; i < sums.rows(); ++i) {
    const Index point = terms.undetermined[i];
    terms.leftOver[point] -= sums(i, 0);
    terms.shift[point] = sums(i, 1);
    for (Index j = 0; j < rank(); ++j) terms.corrected(point, j) += sums(i, 2 + j);
  }
  terms.negatedPairs = Matrix(sums.view().columnBlock({2 + rank(), sums.columns()}));
  return terms;
}

/// A row for each point: e · e, e · y, -Fᵀ e, and perhaps the lower triangle of -e · e'.
Matrix LowRankFit::sumsOfExcess(const Matrix& points, const Matrix& features, std::optional<Index> component,
                                bool withPairs, HostRun& host) const {
  const Index count = points.rows();
  const Range featureColumns{2, 2 + rank()};
  const FeaturePass pass = passOver(problem_->inputs.view(), std::nullopt, host);
  const auto perRow = static_cast<double>(count * (4 * rank() + (withPairs ? count : 0))) +
                      static_cast<double>(count) * problem_->kernel.flopsPerEntry();
  host.monitor().plan(pass.flops(0) + perRow * static_cast<double>(problem_->inputs.rows()));
  const Index width = featureColumns.end + (withPairs ? count : 0);
  requireHostMemory(static_cast<double>(pass.chunkCount() * count * width) * sizeof(double),
                    "Predicting " + countOf(count, "point") + " far from the data");
  std::vector<Matrix> sums(pass.chunkCount(), Matrix(count, width));
  pass.forEachBlock([&](const FeaturePass::Block& block) {
    const ConstView rows = problem_->inputs.view().rowBlock(block.rows);
    std::vector<double> factors(rows.rows);
    Matrix targets(1, rows.rows);
    for (Index i = 0; i < rows.rows; ++i) {
      factors[i] = 1 / std::sqrt(problem_->noise[block.rows.begin + i]);
      targets(0, i) = problem_->targets[block.rows.begin + i] * factors[i];
    }
    scaleRows(block.features, factors);
    for (const Range some : split({0, count}, withPairs ? count : 128)) {
      const View own = sums[block.chunk].view().rowBlock(some);
      Matrix excess(some.size(), rows.rows);
      host.task(Assemble{excess.view(),
                         kernelBetween(problem_->kernel, points.view().rowBlock(some), rows, component)},
                block.traceRow());
      for (Index i = 0; i < rows.rows; ++i) {
        for (double& value : excess.column(i)) value *= factors[i];
      }
      host.task(Update{excess.view(), features.view().rowBlock(some), block.features}, block.traceRow());
      host.task(Update{own.columnBlock(featureColumns), excess.view(), block.features, Transposed::no},
                block.traceRow());
      if (withPairs)
        host.task(Update{own.columnBlock({featureColumns.end, width}), excess.view(), excess.view()},
                  block.traceRow());
      copy(sumOf({Matrix(own.columnBlock({0, 2})), rowSums(excess.view(), targets, host)}).view(),
           own.columnBlock({0, 2}));
    }
  });
  return sumOf(std::move(sums));
}

}  // namespace gpscope
