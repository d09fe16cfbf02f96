#pragma once

#include <limits>
#include <memory>
#include <optional>

#include "choice/method.hpp"
#include "gp/model.hpp"
#include "tiles/solver.hpp"

namespace gpscope {

class AutoSolver;
struct BatchMember;

/// The smallest jitter, as a share of the average prior variance.
constexpr double kFirstJitter = 1e-10;

/// One of several models to solve together, with its rows and where to predict, if anywhere.
struct Case {
  const Observations& rows;
  Model model;
  ConstView points{};
};

/// A model conditioned on observations, with the solver and the device that suit them. Its factor is computed
/// when first needed, and kept until either changes. One thread at a time may use it.
class Regressor {
 public:
  explicit Regressor(const RunOptions& options = {});
  Regressor(const Regressor&) = delete;
  Regressor& operator=(const Regressor&) = delete;
  ~Regressor();

  void configure(const RunOptions& options);
  /// To measure one variant.
  void pin(const Variant& variant);

  /// A sample of the rows is too small for the tiles that the user chose for all of them.
  enum class Extent { all, sample };
  /// The model is complete.
  void condition(const Observations& observations, const Model& model, Extent extent = Extent::all);
  /// The next request starts from nothing, as a timed one must.
  void discardFactor() { isLoaded_ = false; }

  /// Throws what the request would for want of a device or of memory, without computing.
  void prepare(const Request& request);
  /// Raises the jitter in steps until the covariance factors. Throws InputError for options that cannot be
  /// met, ComputeError and Cancelled.
  Solution solve(const Request& request, Monitor& monitor);
  /// Leaves the jitter alone, and returns a failure to factor as the outcome.
  Solution attempt(const Request& request, Monitor& monitor);
  /// The cases differ only in their values. Those that a batch solves faster get what attempt() would give,
  /// and the others nothing. Many threads may call `caseAt`. The regressor stays conditioned as it is.
  std::vector<std::optional<Solution>> attemptTogether(Index count, const std::function<Case(Index)>& caseAt,
                                                       Monitor& monitor);
  /// After a request for it.
  Matrix covariance(Monitor& monitor);

  const Observations& observations() const { return observations_; }
  /// With the jitter that was needed.
  const Model& model() const { return model_; }
  const CompiledKernel& kernel() const { return kernel_; }
  /// The solver's means are relative to this, and in units of that.
  double priorMean(Index target = 0) const { return priorMeans_[target]; }
  double unitOf(Index target) const { return units_[target]; }

  /// What an observation of a target adds to the function's variance, beside any that is known for its row.
  double addedVariance(Index target = 0) const;

  /// Of the last request, which succeeded.
  Method method() const;
  /// The time that has gone into starting devices.
  double secondsOpening() const;

 private:
  void centreTargets(const Model& model);
  AutoSolver& loadedSolver();

  RunOptions options_;
  std::unique_ptr<AutoSolver> solver_;
  bool isLoaded_ = false;  // with the observations and the model

  Observations observations_;
  Model model_;
  Extent extent_ = Extent::all;
  CompiledKernel kernel_;
  std::vector<double> priorMeans_{0};
  std::vector<double> units_{1};
  Matrix centredTargets_;
  std::vector<double> noise_;

  // Kept between batches: freeing them would take a third of one on a GPU.
  std::vector<BatchMember> members_;
  std::vector<std::vector<double>> membersNoise_;
};

double priorMeanOf(const Observations& rows, const Model& model, Index target = 0);

/// The likelihood's gradient by each of the model's parameters itself, in the order of parametersOf().
std::vector<double> likelihoodGradient(const Model& model, const Solution& solution);

}  // namespace gpscope
