#pragma once

#include "baselines/baseline.hpp"
#include "gp/diagnostics.hpp"
#include "gp/optimiser.hpp"

// The Gaussian process beside its simple alternatives, on the same rows.

namespace gpscope {

enum class Contestant { gp, linear, mlp };

/// "gp", "mlp", and "linear" or "softmax".
std::string_view nameOf(Contestant contestant, bool hasClasses);

struct ContestOptions {
  std::vector<Contestant> contestants{Contestant::linear, Contestant::mlp, Contestant::gp};
  Model model{};
  OptimiserOptions optimiser{};
  BaselineOptions baselines{};
  RunOptions run{};  ///< with no device named, the CPU and the first GPU each take a turn
};

/// One model on one device. Scores are of the first target, and what does not apply is NaN.
struct ContestEntry {
  Contestant contestant = Contestant::gp;
  std::string device{};
  bool isFinished = false;
  std::string failure{};      ///< then there is no result, and no curve
  double seconds = kMissing;  ///< of the training
  double secondsPerEpoch = kMissing;
  double secondsPredicting = kMissing;
  Scores scores{kMissing, kMissing, kMissing};
  double accuracy = kMissing;
  LossCurve curve{};                 ///< of a baseline
  std::string solver{};              ///< of the Gaussian process
  std::vector<std::string> notes{};  ///< likewise
};

/// Told of an entry when it starts, as its curve grows, and when it is finished.
using ContestObserver = std::function<void(const ContestEntry&)>;

/// Trains each contestant on the dataset's training rows, and scores it on `test`. One that diverges or has
/// no room gets a failure. Throws InputError and Cancelled.
std::vector<ContestEntry> runContest(const Dataset& dataset, const Observations& test,
                                     const ContestOptions& options, Monitor& monitor,
                                     const ContestObserver& observer = {});

/// The options with a fifth of the rows held out, unless they hold out some already.
DataOptions withHoldOut(DataOptions options, std::uint64_t seed);

}  // namespace gpscope
