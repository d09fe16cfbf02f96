#include "structured/basis.hpp"

#include <algorithm>

namespace gpscope {
namespace {

/// A Cholesky factor of the candidates' covariance, which grows by a column for each pivot.
class Pivoting {
 public:
  Pivoting(const CompiledKernel& kernel, const Sites& sites, double scale)
      : kernel_(kernel),
        sites_(sites),
        whole_{0, sites.wholeCount},
        part_{sites.wholeCount, sites.points.rows()},
        left_(kernel.priorVariances(pointsAt(whole_))) {
    left_.append_range(kernel.priorVariances(pointsAt(part_), sites.component));
    for (const double variance : left_) weights_.push_back(1 / std::max(variance, scale));
  }

  const std::vector<Index>& pivots() const { return pivots_; }
  ConstView factor() const { return {columns_.data(), part_.end, std::ssize(pivots_), part_.end}; }

  /// The site with the largest share of its variance left, unless that is within the tolerance.
  std::optional<Index> next() const {
    for (Index i = pivots_.empty() ? 0 : pivots_.back() + 1; i < sites_.settledCount; ++i) {
      if (left_[i] * weights_[i] > Basis::kTolerance / 2) return i;
    }
    std::optional<Index> chosen;
    double largest = Basis::kTolerance;
    for (Index i = 0; i < part_.end; ++i) {
      if (left_[i] * weights_[i] <= largest) continue;
      largest = left_[i] * weights_[i];
      chosen = i;
    }
    return chosen;
  }

  void eliminate(Index pivot, const HostRun& host) {
    const Index count = part_.end;
    columns_.resize(count * (pivots_.size() + 1));
    const View column{&columns_[count * pivots_.size()], count, 1, count};
    for (const Range rows : {whole_, part_}) {
      const bool isWhole = rows.end <= whole_.end && pivot < whole_.end;
      host.execute(
          Assemble{column.rowBlock(rows), kernelBetween(kernel_, pointsAt(rows), pointsAt(only(pivot)),
                                                        isWhole ? std::nullopt : sites_.component)});
    }
    if (!pivots_.empty()) {
      const Matrix row(factor().rowBlock(only(pivot)));
      host.execute(Update{{column.data, 1, count, 1}, row.view(), factor()});
    }
    const double deviation = std::sqrt(left_[pivot]);
    for (Index i = 0; i < count; ++i) {
      column(i, 0) /= deviation;
      left_[i] -= column(i, 0) * column(i, 0);
    }
    column(pivot, 0) = deviation;
    left_[pivot] = 0;
    for (const Index earlier : pivots_) column(earlier, 0) = 0;
    pivots_.push_back(pivot);
  }

 private:
  ConstView pointsAt(Range rows) const { return sites_.points.view().rowBlock(rows); }

  const CompiledKernel& kernel_;
  const Sites& sites_;
  Range whole_;
  Range part_;
  std::vector<double> left_;
  std::vector<double> weights_;
  std::vector<double> columns_;
  std::vector<Index> pivots_;
};

}  // namespace

KernelBlock kernelBetween(const CompiledKernel& kernel, ConstView rows, ConstView columns,
                          std::optional<Index> component) {
  return {kernel.programOf(kernel.factorsOf(component)), rows, columns, false, kernel.flopsPerEntry()};
}

std::optional<Basis> Basis::choose(const CompiledKernel& kernel, const Sites& candidates, double scale,
                                   Index mostRank, HostRun& host) {
  constexpr Index kPivotsPerTask = 16;
  Pivoting pivoting(kernel, candidates, scale);
  const std::vector<Index>& pivots = pivoting.pivots();
  std::optional<Index> next = pivoting.next();
  host.forEach(1, [&](Index) {
    while (next && std::ssize(pivots) <= mostRank) {
      const auto entries = static_cast<double>(pivoting.factor().size() * kPivotsPerTask);
      host.task({TaskKind::pivot, 2 * entries, entries * sizeof(double)}, std::ssize(pivots), [&] {
        for (Index i = 0; i < kPivotsPerTask && next; ++i, next = pivoting.next())
          pivoting.eliminate(*next, host);
      });
    }
  });
  if (std::ssize(pivots) > mostRank || pivots.empty()) return std::nullopt;

  Basis basis;
  basis.places_ = pivots;
  basis.points_ = selectRows(candidates.points, pivots);
  basis.factor_ = selectRows(pivoting.factor(), pivots);
  for (Index i = 0; i < basis.rank(); ++i) {
    if (pivots[i] >= candidates.wholeCount) basis.componentPivots_.push_back(i);
  }
  if (!basis.componentPivots_.empty()) basis.component_ = candidates.component;
  return basis;
}

void Basis::featuresAt(const CompiledKernel& kernel, ConstView points, std::optional<Index> component,
                       View features, HostRun& host, Index traceRow) const {
  host.task(Assemble{features, kernelBetween(kernel, points, points_.view(), component)}, traceRow);
  if (component_ && !component) {
    const Matrix pivots = selectRows(points_, componentPivots_);
    Matrix withPart(points.rows, pivots.rows());
    host.task(Assemble{withPart.view(), kernelBetween(kernel, points, pivots.view(), component_)}, traceRow);
    for (Index i = 0; i < pivots.rows(); ++i)
      std::ranges::copy(withPart.column(i), &features(0, componentPivots_[i]));
  }
  host.task(Solve{features, factor_.view()}, traceRow);
}

}  // namespace gpscope
