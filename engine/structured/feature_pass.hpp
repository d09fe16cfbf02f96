#pragma once

#include "structured/basis.hpp"

namespace gpscope {

/// Works out the features of many points, a block at a time, so that they never leave the cache.
class FeaturePass {
 public:
  /// A point is determined if no more of its variance is left. That is more than at the candidates, since the
  /// check has its own rounding.
  static constexpr double kAcceptedShare = 3e-14;

  struct Block {
    Index chunk;  ///< the blocks of one chunk come one after another, always in the same order
    Range rows;
    View features;
    std::span<const double> leftOver;  ///< of each point's variance
    std::span<const double> shares;    ///< the same, relative and without its sign
    Matrix& scratch;                   ///< with a column more than the features

    Index traceRow() const { return rows.begin / features.stride; }
  };

  /// All of these outlive it. Variances count as `scale` or more.
  FeaturePass(const CompiledKernel& kernel, const Basis& basis, double scale, ConstView points,
              std::optional<Index> component, HostRun& host);

  Index chunkCount() const { return std::ssize(chunks_); }
  /// Of a pass whose work on a block amounts to so many triangular solves.
  double flops(double solves) const;

  void forEachBlock(const std::function<void(const Block&)>& work) const;
  /// Returns a sample of the points that the basis does not determine. If there are any, `work` may miss
  /// blocks.
  std::vector<Index> run(const std::function<void(const Block&)>& work) const;

 private:
  void addStragglers(Range rows, std::span<const double> shares, std::vector<Index>& stragglers) const;

  const CompiledKernel& kernel_;
  const Basis& basis_;
  double scale_;
  ConstView points_;
  std::optional<Index> component_;
  HostRun& host_;
  Index blockRows_;
  std::vector<Range> chunks_;
};

}  // namespace gpscope
