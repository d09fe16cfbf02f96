#include "gp/suggestions.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "core/statistics.hpp"
#include "data/repeats.hpp"
#include "gp/prediction.hpp"
#include "gp/sampling.hpp"

namespace gpscope {
namespace {

/// The covariance is needed among the candidates, so only this many of the best stay in the running.
constexpr Index kShortlist = 1500;

class Acquisition {
 public:
  Acquisition(Regressor& regressor, Goal goal, Monitor& monitor)
      : goal_(goal), sign_(goal == Goal::minimum ? -1 : 1) {
    if (goal == Goal::uncertainty) return;
    for (const double mean :
         posteriorAt(regressor, regressor.observations().inputs, Spread::none, monitor).mean)
      expect(mean);
  }

  /// Takes a point as measured, at its predicted value.
  void expect(double mean) { best_ = std::max(best_, sign_ * mean); }

  std::vector<double> scores(std::span<const double> means, std::span<const double> variances) const {
    std::vector<double> all(means.size());
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = score(means[i], std::sqrt(std::fmax(variances[i], 0)));
    return all;
  }

 private:
  double score(double mean, double deviation) const {
    if (goal_ == Goal::uncertainty) return deviation;
    const double gain = sign_ * mean - best_;
    if (deviation == 0) return std::max(gain, 0.0);
    const double z = gain / deviation;
    const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    return gain * std::erfc(-z / std::numbers::sqrt2) / 2 + deviation * density;
  }

  Goal goal_;
  double sign_;
  double best_ = -std::numeric_limits<double>::infinity();
};

std::vector<Index> selectShortlist(Regressor& regressor, const Matrix& candidates,
                                   const Acquisition& acquisition, Monitor& monitor) {
  std::vector<Index> order = sequence(candidates.rows());
  if (candidates.rows() <= kShortlist) return order;
  const Posterior posterior = posteriorAt(regressor, candidates, Spread::variance, monitor);
  const std::vector<double> scores = acquisition.scores(posterior.mean, posterior.variance);
  std::ranges::stable_sort(order, std::greater(), [&](Index i) { return scores[i]; });
  order.resize(kShortlist);
  return order;
}

}  // namespace

Matrix candidatePoints(const Dataset& dataset, Random& random) {
  constexpr Index kGridPoints = 1001;
  constexpr Index kRandomPoints = 6000;
  constexpr std::size_t kMostLevels = 3;
  const Matrix training = toVariables(dataset.variables, dataset.training.inputs);
  if (dataset.inputs.size() == 1) {
    const auto [low, high] = std::ranges::minmax(training.column(0));
    return Matrix(asColumn(evenlySpaced(low, high, kGridPoints)));
  }
  Matrix points(kRandomPoints, training.columns());
  for (Index input = 0; input < training.columns(); ++input) {
    const std::set levels(training.column(input).begin(), training.column(input).end());
    const bool isDiscrete = levels.size() <= kMostLevels || dataset.variables[input].isCategorical();
    for (double& value : points.column(input)) {
      // Drawing past the ends puts some points on the faces of the box, where the best often are.
      const double share = std::clamp(random.uniform(-0.1, 1.1), 0.0, 1.0);
      value = isDiscrete ? *std::next(levels.begin(), random.below(std::ssize(levels)))
                         : std::lerp(*levels.begin(), *levels.rbegin(), share);
    }
  }
  // Discrete inputs alone make the same few points over and over.
  std::vector<Index> distinct = firstOccurrences(points);
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  return toInputs(dataset.variables, selectRows(points, distinct));
}

Suggestions suggestPoints(Regressor& regressor, const Matrix& candidates, Goal goal, Index count,
                          Monitor& monitor) {
  Acquisition acquisition(regressor, goal, monitor);
  const std::vector<Index> shortlist = selectShortlist(regressor, candidates, acquisition, monitor);
  const Matrix points = selectRows(candidates, shortlist);
  Posterior posterior = posteriorAt(regressor, points, Spread::covariance, monitor);
  PivotedCholesky remaining(std::move(posterior.covariance));
  std::vector<Index> chosen;
  std::vector<double> chosenScores;
  while (std::ssize(chosen) < std::min(count, points.rows())) {
    std::vector<double> scores = acquisition.scores(posterior.mean, remaining.variances());
    for (const Index taken : chosen) scores[taken] = -1;
    const Index best = chosen.emplace_back(std::ranges::max_element(scores) - scores.begin());
    chosenScores.push_back(scores[best]);
    acquisition.expect(posterior.mean[best]);
    // As if measured exactly: with noise, the best place would often be the same one again.
    remaining.eliminate(best);
  }
  return {selectRows(points, chosen), chosenScores, select(shortlist, chosen)};
}

}  // namespace gpscope
