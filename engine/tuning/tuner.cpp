#include "tuning/tuner.hpp"

#include <map>

#include "backends/cpu/cpu_backend.hpp"
#include "covariance/binding.hpp"
#include "covariance/parser.hpp"
#include "gp/lbfgs.hpp"
#include "gp/prediction.hpp"
#include "tuning/trials.hpp"

namespace gpscope {
namespace {

/// Each choice evaluates a covariance with every measurement of the families in question.
constexpr Index kMostMeasurements = 400;
constexpr Index kTrialsPerRound = 24;
constexpr std::size_t kTrialsMeasuredPerRound = 4;
constexpr std::size_t kVariantsPerTrial = 3;

/// What is known of one solver on one device. The model's first term is the correction. Its second is what
/// the measurements of one trial share: the machine's load at that moment, and whatever the descriptor misses
/// of the problem. Without it, that would be put down to the settings that happened to be measured.
class Family {
 public:
  Index count() const { return std::ssize(logRatios_); }

  void add(std::span<const double> descriptor, Index trial, double logRatio) {
    descriptors_.append_range(descriptor);
    descriptors_.push_back(static_cast<double>(trial));
    logRatios_.push_back(logRatio);
  }

  /// Takes in what has been added. The hyperparameters are fitted anew each time that the data have grown by
  /// a third.
  Correction update(const Variant& family, Monitor& monitor) {
    constexpr Index kFewestToOptimise = 60;
    Observations rows{Matrix(count(), kInputs), Matrix(asColumn(logRatios_))};
    copyTransposed({descriptors_.data(), kInputs, count(), kInputs}, rows.inputs.view());
    if (count() >= kFewestToOptimise && 3 * count() >= 4 * optimisedAt_) optimise(rows, monitor);
    regressor_.condition(rows, model_);
    Matrix weights(1, count());
    copyTransposed(regressor_.solve({Inverse::weights}, monitor).weights.view(), weights.view());
    return {family, Kernel{{model_.kernel.terms[0]}}, regressor_.priorMean(),
            Matrix(rows.inputs.view().columnBlock({0, kDescriptorSize})), std::move(weights)};
  }

  /// Of the correction.
  std::vector<double> variancesAt(const Matrix& descriptors, Monitor& monitor) {
    if (regressor_.observations().count() == 0) return {std::vector<double>(descriptors.rows(), 1)};
    Matrix points(descriptors.rows(), kInputs);
    copy(descriptors.view(), points.view().columnBlock({0, kDescriptorSize}));
    return posteriorAt(regressor_, points, Spread::variance, monitor, 0).variance;
  }

 private:
  static constexpr Index kInputs = kDescriptorSize + 1;

  void optimise(const Observations& rows, Monitor& monitor) {
    const StartMaker starts(model_, rows);
    const OptimiserOptions options;
    const StepObserver observer = [](const Step&) { return Verdict::proceed; };
    const Search search{regressor_, monitor, rows, model_, starts, options, observer};
    const NoiseFloor floor{starts.scales().scatter()};
    Descender descender(search, rows, Regressor::Extent::all, floor);
    Model fitted = floor.asNoiseIn(descender.descend({firstModel()}, {1e-2, 40}, 0).model);
    // A setting that has seemed to make no difference would otherwise never be tried again.
    for (Parameter& length : fitted.kernel.terms[0].lengths)
      length.value = std::clamp(length.value.value(), 1.5, 60.0);
    model_ = std::move(fitted);
    optimisedAt_ = count();
  }

  static Model firstModel() {
    return {bindToCount(parseKernel("matern52(variance=0.15, length=[5, 5, 8, 4, 4, 12, 12, 8], "
                                    "on=[1, 2, 3, 4, 5, 6, 7, 8]) + "
                                    "rbf(variance=0.02, length=fixed(0.01), on=[9])"),
                        kInputs),
            {2e-3}};
  }

  std::vector<double> descriptors_;
  std::vector<double> logRatios_;
  Model model_ = firstModel();
  Index optimisedAt_ = 0;
  Regressor regressor_{{.device = {DeviceChoice::Kind::cpu}, .solver = SolverKind::dense}};
};

class Tuner {
 public:
  Tuner(double seconds, Monitor& monitor, std::uint64_t seed)
      : seconds_(seconds), watcher_(monitor), random_(seed) {}

  Tuning run() {
    while (stopwatch_.seconds() < seconds_) {
      std::vector<Question> questions;
      questions.reserve(kTrialsPerRound);
      // Some are without the GPU, which a short job does not wait to start.
      for (Index i = 0; i < kTrialsPerRound; ++i)
        questions.push_back(questionOf(
            Trial::random(i % 4 == 0 ? Hardware{hardware_.threads} : hardware_, mostSeconds(), random_)));
      std::ranges::sort(questions, std::greater(), &Question::worth);
      if (questions.front().variants.empty()) break;
      for (const Question& question : std::span(questions).first(kTrialsMeasuredPerRound)) answer(question);
      tuning_.corrections.clear();
      for (auto& [variant, family] : families_) {
        if (family.count() > 0) tuning_.corrections.push_back(family.update(variant, monitor_));
      }
    }
    return tuning_;
  }

 private:
  /// The variants of a trial that might be the fastest, and of which least is known.
  struct Question {
    Trial trial;
    std::vector<Variant> variants{};
    double worth = 0;
  };

  /// Of the built-in choice. No one trial is to take much of the time.
  double mostSeconds() const { return std::clamp(seconds_ / 200, 2e-3, 2.0); }

  Question questionOf(const Trial& trial) {
    const std::vector<Contender> contenders = contendersIn(trial.situation, &tuning_, true);
    const Contender& best = fastestOf(contenders);
    std::vector<std::pair<double, Variant>> doubts;
    for (auto first = contenders.begin(); first != contenders.end();) {
      const Variant usual = first->variant.usual();
      const auto last = std::find_if(first, contenders.end(),
                                     [&](const Contender& each) { return each.variant.usual() != usual; });
      Family& family = families_[usual];
      const std::vector<double> variances =
          family.variancesAt(descriptorsOf({first, last}, trial.situation), monitor_);
      for (const double variance : variances) {
        const double gap = std::log(first->seconds.total() / best.seconds.total());
        if (gap < std::min(0.1 + 2.5 * std::sqrt(variance), 1.5) && family.count() < kMostMeasurements)
          doubts.emplace_back(variance * random_.uniform(0.9, 1), first->variant);
        ++first;
      }
    }
    std::ranges::sort(doubts, std::greater());
    // With only one variant in question there is nothing to decide, but the progress bar still gains.
    const double relevance = doubts.size() > 1 ? 1 : 0.1;
    doubts.resize(std::min(doubts.size(), kVariantsPerTrial));
    Question question{trial};
    for (const auto& [variance, variant] : doubts) {
      question.variants.push_back(variant);
      question.worth += relevance * variance / std::sqrt(best.seconds.total() + 0.02);
    }
    // Only beside the favourite and its usual settings, at the same moment, do the others' times tell which
    // is better.
    for (const Variant& yardstick : {best.variant, best.variant.usual()}) {
      if (!doubts.empty() && !std::ranges::contains(question.variants, yardstick))
        question.variants.push_back(yardstick);
    }
    return question;
  }

  void answer(const Question& question) {
    const auto& [structure, work, options, hardware] = question.trial.situation;
    const BenchmarkCase data = question.trial.data(random_);
    ++trials_;
    for (const Variant& variant : question.variants) {
      watcher_.setProgress(stopwatch_.seconds() / seconds_);
      if (stopwatch_.seconds() >= seconds_) return;
      const auto seconds =
          timeVariant(subject_, variant, data, question.trial.workload, {0.015, 1, 9}, monitor_);
      if (!seconds) continue;
      families_[variant.usual()].add(
          descriptorOf(variant, structure, work), trials_,
          std::log(*seconds / builtInSeconds(variant, structure, work, hardware).total()));
    }
  }

  Stopwatch stopwatch_;
  double seconds_;
  Monitor& watcher_;
  Monitor monitor_{Tracing::off, &watcher_};
  Random random_;
  Hardware hardware_ = thisMachine();
  Tuning tuning_{CpuBackend::processorName(), hardware_.threads, hardware_.gpu ? hardware_.gpu->name : ""};
  std::map<Variant, Family> families_;
  Regressor subject_;
  Index trials_ = 0;
};

}  // namespace

Tuning tune(double seconds, Monitor& monitor, std::uint64_t seed) {
  return Tuner(seconds, monitor, seed).run();
}

}  // namespace gpscope
