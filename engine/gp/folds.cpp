#include "gp/folds.hpp"

#include <fmt/core.h>

#include <iterator>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gpscope {
namespace {

class CrossValidator {
 public:
  CrossValidator(Regressor& regressor, Monitor& monitor)
      : regressor_(regressor),
        monitor_(monitor),
        rows_(regressor.observations()),
        model_(regressor.model()),
        addedVariance_(regressor.addedVariance()) {
    const std::vector<double> unknown(rows_.count());
    for (Index target = 0; target < rows_.targetCount(); ++target) {
      const std::span actual = rows_.target(target);
      validations_.push_back({{actual.begin(), actual.end()}, unknown, unknown, rows_.rows});
    }
  }

  /// The parts are all of one size.
  void predict(std::span<const std::vector<Index>> parts) {
    std::vector<Observations> training(parts.size());
    std::vector<Matrix> points(parts.size());
    std::vector<Case> cases;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      std::vector<Index> others;
      std::ranges::set_difference(sequence(rows_.count()), parts[i], std::back_inserter(others));
      training[i] = rows_.subset(others);
      points[i] = selectRows(rows_.inputs, parts[i]);
      cases.push_back({training[i], model_, points[i].view()});
    }
    const auto batched =
        regressor_.attemptTogether(std::ssize(cases), [&](Index i) { return cases[i]; }, monitor_);
    for (std::size_t i = 0; const std::optional<Solution>& known : batched) {
      const Solution solution = known && known->outcome == Outcome::done ? *known : solveAlone(cases[i]);
      for (Index target = 0; target < rows_.targetCount(); ++target)
        record(parts[i], cases[i].rows, solution, target);
      ++i;
    }
  }

  std::vector<Validation> finish() {
    regressor_.condition(rows_, model_);
    return std::move(validations_);
  }

 private:
  Solution solveAlone(const Case& fold) {
    regressor_.condition(fold.rows, fold.model);
    return regressor_.solve({.points = fold.points}, monitor_);
  }

  void record(std::span<const Index> part, const Observations& others, const Solution& solution,
              Index target) {
    const double priorMean = priorMeanOf(others, model_, target);
    const double unit = others.unitOf(target);
    Validation& validation = validations_[target];
    for (Index point = 0; const Index row : part) {
      const double known = rows_.knownVariances.empty() ? 0 : rows_.knownVariances[row];
      validation.mean[row] = priorMean + unit * solution.mean(point, target);
      validation.variance[row] =
          unit * unit * (std::max(solution.variance[point++], 0.0) + addedVariance_) + known;
    }
  }

  Regressor& regressor_;
  Monitor& monitor_;
  Observations rows_;
  Model model_;
  double addedVariance_;
  std::vector<Validation> validations_;
};

}  // namespace

std::vector<std::vector<Index>> dealFolds(Index rows, Index folds, std::uint64_t seed) {
  if (folds < 2 || folds > rows)
    throw InputError(
        fmt::format("{} cannot be split into {}.", countOf(rows, "row"), countOf(folds, "fold")));
  const std::vector<Index> order = Random(seed).permutation(rows);
  std::vector<std::vector<Index>> parts(folds);
  for (Index i = 0; i < rows; ++i) parts[i % folds].push_back(order[i]);
  for (std::vector<Index>& part : parts) std::ranges::sort(part);
  return parts;
}

std::vector<Validation> crossValidate(Regressor& regressor, Index folds, std::uint64_t seed,
                                      Monitor& monitor) {
  // Each fold under way has its own copy of the inputs.
  constexpr Index kMostValues = 8'000'000;
  const Matrix& inputs = regressor.observations().inputs;
  const Index atOnce = std::max<Index>(1, kMostValues / std::ssize(inputs.values()));
  const std::vector<std::vector<Index>> parts = dealFolds(inputs.rows(), folds, seed);
  const Index larger = inputs.rows() % folds;
  CrossValidator validator(regressor, monitor);
  for (const Range alike : {Range{0, larger}, Range{larger, folds}}) {
    for (const Range some : split(alike, atOnce))
      validator.predict(std::span(parts).subspan(some.begin, some.size()));
  }
  return validator.finish();
}

}  // namespace gpscope
