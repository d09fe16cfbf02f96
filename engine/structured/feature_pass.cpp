#include "structured/feature_pass.hpp"

#include <algorithm>
#include <atomic>

namespace gpscope {

FeaturePass::FeaturePass(const CompiledKernel& kernel, const Basis& basis, double scale, ConstView points,
                         std::optional<Index> component, HostRun& host)
    : kernel_(kernel),
      basis_(basis),
      scale_(scale),
      points_(points),
      component_(component),
      host_(host),
      // An odd multiple of 32, since columns a power of two apart would compete for the same cache sets.
      blockRows_(std::clamp<Index>(roundUp(60'000 / basis.rank(), 64), 256, 1024) + 32) {
  // More chunks balance the load better, but each may need a square of the rank to itself.
  const Index chunks = host.laneCount() * (basis.rank() < 1000 ? 4 : 1);
  chunks_ =
      split({0, points.rows}, roundUp(divideRoundingUp(std::max<Index>(points.rows, 1), chunks), blockRows_));
}

double FeaturePass::flops(double solves) const {
  const auto rank = static_cast<double>(basis_.rank());
  return static_cast<double>(points_.rows) * rank * (kernel_.flopsPerEntry() + (1 + solves) * rank);
}

void FeaturePass::forEachBlock(const std::function<void(const Block&)>& work) const {
  host_.forEach(chunkCount(), [&](Index chunk) {
    Matrix buffer(blockRows_, basis_.rank());
    Matrix scratch(blockRows_, basis_.rank() + 1);
    for (const Range rows : split(chunks_[chunk], blockRows_)) {
      const View features = buffer.view().rowBlock({0, rows.size()});
      basis_.featuresAt(kernel_, points_.rowBlock(rows), component_, features, host_,
                        rows.begin / blockRows_);
      std::vector<double> shares(rows.size());
      host_.execute(Reduce{{shares.data(), rows.size(), 1, rows.size()}, features, {}});
      std::vector<double> leftOver = kernel_.priorVariances(points_.rowBlock(rows), component_);
      for (Index i = 0; i < rows.size(); ++i) {
        const double variance = std::max(leftOver[i], scale_);
        leftOver[i] -= shares[i];
        shares[i] = std::abs(leftOver[i]) / variance;
      }
      work({chunk, rows, features, leftOver, shares, scratch});
    }
  });
}

std::vector<Index> FeaturePass::run(const std::function<void(const Block&)>& work) const {
  std::vector<std::vector<Index>> stragglers(chunks_.size());
  std::atomic<bool> isInVain = false;
  forEachBlock([&](const Block& block) {
    addStragglers(block.rows, block.shares, stragglers[block.chunk]);
    if (!stragglers[block.chunk].empty()) isInVain = true;
    if (!isInVain) work(block);
  });
  std::vector<Index> all;
  for (const std::vector<Index>& some : stragglers) all.append_range(some);
  return all;
}

// The block's worst, and its part of an even sample of about twice the rank.
void FeaturePass::addStragglers(Range rows, std::span<const double> shares,
                                std::vector<Index>& stragglers) const {
  std::vector<Index> failed;
  for (Index i = 0; i < rows.size(); ++i) {
    if (!(shares[i] <= kAcceptedShare)) failed.push_back(rows.begin + i);
  }
  if (failed.empty()) return;
  stragglers.push_back(rows.begin + (std::ranges::max_element(shares) - shares.begin()));
  const Index count = std::min(std::ssize(failed), (2 * basis_.rank() + 256) * rows.size() / points_.rows);
  for (Index i = 0; i < count; ++i) stragglers.push_back(failed[i * std::ssize(failed) / count]);
}

}  // namespace gpscope
