#pragma once

#include <functional>

#include "gp/fit.hpp"
#include "gp/prediction.hpp"

namespace gpscope::test {

using Values = std::vector<double>;

/// The columns are called x1, x2, ... and the last is y.
Table tableOf(const std::vector<Values>& columns);
inline Values targetsOf(const Observations& rows) { return {rows.target().begin(), rows.target().end()}; }
Values mapped(Values values, const std::function<double(double)>& function);
/// Adds Gaussian noise.
Values noisy(Values values, double deviation, std::uint64_t seed);
Values uniformValues(Index count, double high, Random& random);
double rootMeanSquareError(const Values& actual, const Values& expected);

struct FitChoices {
  std::string kernel = "matern52";
  std::string noise{};
  DataOptions data{};
  OptimiserOptions optimiser{};
  PriorMean mean = PriorMean::average;
  StepObserver observer{};
};

/// A table fitted on the device under test.
struct Fitted {
  explicit Fitted(const Table& table, const FitChoices& choices = {});

  Posterior posterior(const std::vector<Values>& inputs);
  Prediction predict(const std::vector<Values>& inputs);
  /// By a name such as "rbf.length[0]" or "noise".
  double parameter(const std::string& name) const;
  /// Those on the data and on the model, as one text.
  std::string notes() const;

  Dataset dataset;
  Regressor regressor;
  Monitor monitor;
  Fit result;
};

}  // namespace gpscope::test
