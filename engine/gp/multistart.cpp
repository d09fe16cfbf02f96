#include <algorithm>
#include <cmath>

#include "gp/lbfgs.hpp"
#include "gp/search_space.hpp"
#include "gp/subset.hpp"
#include "runtime/memory_demand.hpp"

namespace gpscope {
namespace {

constexpr Effort kScreening{1e-2, 60};
constexpr Effort kFinishing{1e-7, 500};

/// As a share of the prior variance: safely more than the low-rank and the sparse solver need.
constexpr double kJitterForStructure = 2e-7;

/// A candidate whose loss is within this of the best may still win on more rows.
constexpr double kCompetitiveLoss = 0.05;
/// One that is this far behind, and further than on fewer rows, will not.
constexpr double kHopelessLoss = 1;

/// Optima whose log likelihoods differ by less than this are taken for the same one.
constexpr double kSameLikelihood = 0.2;

/// The numbers of rows to work on, one after another. The last is all of them.
std::vector<Index> stageSizes(Index rows, Index parameters) {
  std::vector<Index> sizes;
  for (Index size = 200 + 8 * parameters; 3 * size < 2 * rows; size *= 4) sizes.push_back(size);
  sizes.push_back(rows);
  return sizes;
}

class MultiStart {
 public:
  explicit MultiStart(const Search& search) : search_(search), random_(search.options.seed) {}

  Optimum run() {
    const std::vector<Index> sizes =
        stageSizes(search_.rows.count(), std::ssize(parametersOf(search_.given)));
    if (sizes.size() > 1 && needsMoreNoise()) floor_.share = kJitterForStructure;
    Optimum optimum;
    for (const Index size : sizes) {
      const bool isLast = size == sizes.back();
      if (isLast || size != sizes.front()) requireRoomForAllRows();
      const Observations subset =
          isLast ? Observations()
                 : search_.rows.subset(representativeRows(search_.rows.inputs, size, random_));
      Descender descender(search_, isLast ? search_.rows : subset,
                          isLast ? Regressor::Extent::all : Regressor::Extent::sample, floor_);
      if (size == sizes.front()) {
        screen(descender, size);
      } else {
        promote(descender, size, isLast ? kFinishing : kScreening);
      }
      if (sizes.size() == 1) finishClosest(descender, size);
      const Candidate& best = candidates_.front();
      optimum = {floor_.asNoiseIn(best.model), best.losses, descender.stopped(),
                 descender.wasConfined(),      floor_,      best.path};
      if (optimum.stopped) break;
    }
    return optimum;
  }

 private:
  /// Whether all the rows can be solved only by way of a structure that very little noise would spoil.
  bool needsMoreNoise() const {
    if (search_.given.noise.fixed) return false;
    Model quietest = search_.starts.usual();
    quietest.noise.value = 0;
    return !hasRoomFor(floor_.asNoiseIn(quietest));
  }

  bool hasRoomFor(const Model& model) const {
    search_.regressor.condition(search_.rows, model);
    try {
      search_.regressor.prepare({Inverse::gradient});
      return true;
    } catch (const MemoryShortage&) {
      return false;
    }
  }

  /// What a fit needs depends on its values, so this is asked whenever some rows have suggested new ones.
  void requireRoomForAllRows() const {
    std::vector<Model> models;
    for (const Candidate& candidate : candidates_) {
      if (candidate.loss <= candidates_.front().loss + kCompetitiveLoss)
        models.push_back(floor_.asNoiseIn(reopened(candidate.model)));
    }
    if (models.empty()) models.push_back(search_.starts.usual());
    if (std::ranges::none_of(models, [this](const Model& model) { return hasRoomFor(model); }))
      search_.regressor.prepare({Inverse::gradient});  // for its refusal
  }

  void screen(Descender& descender, Index rows) {
    for (Model& start : search_.starts.ladder())
      candidates_.push_back(descender.descend({std::move(start)}, kScreening, runs_++));
    if (!descender.stopped()) {
      for (Candidate& shot : bestLongShots(descender))
        candidates_.push_back(descender.descend(std::move(shot), kScreening, runs_++));
    }
    keepDistinctBest(rows);
  }

  std::vector<Candidate> bestLongShots(Descender& descender) {
    std::vector<Candidate> shots;
    for (Model& shot : search_.starts.longShots(random_)) shots.push_back({std::move(shot)});
    descender.score(shots);
    std::ranges::stable_sort(shots, {}, &Candidate::loss);
    shots.resize(std::min(shots.size(), 2 * search_.given.kernel.terms.size()));
    return shots;
  }

  /// Carries the survivors over to more rows, and follows those that still look competitive there.
  void promote(Descender& descender, Index rows, Effort effort) {
    const double bestBefore = candidates_.front().loss;
    const double worstBefore = bestBefore + kCompetitiveLoss;
    const auto leaders =
        std::ranges::count_if(candidates_, [&](const Candidate& each) { return each.loss <= worstBefore; });
    for (Candidate& candidate : candidates_)
      candidate = {
          .model = reopened(candidate.model), .path = candidate.path, .deficit = candidate.loss - bestBefore};
    if (candidates_.size() > 1) descender.score(candidates_);
    const bool hasLeaderLeft =
        std::ranges::any_of(std::span(candidates_).first(leaders),
                            [](const Candidate& each) { return std::isfinite(each.loss); });
    // A refusal is better than a poor model that wins only because it fits in memory.
    if (!hasLeaderLeft && descender.wasConfined()) candidates_.resize(1);
    std::ranges::stable_sort(candidates_, {}, &Candidate::loss);
    const double worstFollowed = candidates_.front().loss + kCompetitiveLoss;
    for (Candidate& candidate : candidates_) {
      if (candidate.loss <= worstFollowed) candidate = descender.descend(candidate, effort, runs_++);
    }
    keepDistinctBest(rows);
    dropThoseFallingBehind();
  }

  /// Even to score a poor model can cost more than the whole descent of a good one, which may be sparse.
  void dropThoseFallingBehind() {
    std::erase_if(candidates_, [best = candidates_.front().loss](const Candidate& each) {
      return std::isfinite(each.loss) && each.loss - best > std::max(kHopelessLoss, each.deficit);
    });
  }

  void finishClosest(Descender& descender, Index rows) {
    constexpr double kWithinReach = 2;
    const double worstFollowed = candidates_.front().loss + kWithinReach / static_cast<double>(rows);
    for (Candidate& candidate : candidates_) {
      if (candidate.loss <= worstFollowed) candidate = descender.descend(candidate, kFinishing, runs_++);
    }
    keepDistinctBest(rows);
  }

  /// A subset can miss an input's weak effect, or the noise. Far out the loss is flat, and more rows could
  /// not pull such a value back, so it is brought to where the slope can be felt.
  Model reopened(Model model) const {
    const DataScales& scales = search_.starts.scales();
    for (const ParameterId id : parameterIds(model.kernel)) {
      Parameter& parameter = parameterAt(model.kernel, id);
      if (id.role != Role::length || parameter.fixed) continue;
      parameter.value = std::min(parameter.value.value(), 100 * scales.plausible(model.kernel, id).high);
    }
    return model;
  }

  /// Of optima that are equally likely, the one from the earlier start stays: the user's, or the smoother.
  void keepDistinctBest(Index rows) {
    constexpr std::size_t kSurvivors = 3;
    const auto isWithin = [&](double likelihood, const Candidate& best) {
      return [=, loss = best.loss](const Candidate& other) {
        return other.loss <= loss + likelihood / static_cast<double>(rows);
      };
    };
    std::vector<Candidate> kept;
    while (kept.size() < kSurvivors && !candidates_.empty()) {
      const Candidate& best = *std::ranges::min_element(candidates_, {}, &Candidate::loss);
      kept.push_back(*std::ranges::find_if(candidates_, isWithin(1e-4, best)));
      std::erase_if(candidates_, isWithin(kSameLikelihood, best));
    }
    candidates_ = std::move(kept);
  }

  const Search& search_;
  Random random_;
  std::vector<Candidate> candidates_;
  Index runs_ = 0;
  NoiseFloor floor_{search_.starts.scales().scatter()};
};

}  // namespace

Optimum searchFromSeveralStarts(const Search& search) { return MultiStart(search).run(); }

}  // namespace gpscope
