#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "gp/noise_floor.hpp"
#include "gp/regressor.hpp"
#include "gp/starts.hpp"

namespace gpscope {

enum class Optimiser { lbfgs, adam, none };

/// Throws InputError.
Optimiser parseOptimiser(std::string_view name);

struct OptimiserOptions {
  Optimiser method = Optimiser::lbfgs;
  Index steps = 100;  ///< Adam's
  double rate = 0.1;  ///< Adam's
  std::uint64_t seed = kDefaultSeed;
  bool isMeanOnly = false;  ///< a model that is not optimised then gets no likelihood
};

/// A loss is the negative log marginal likelihood over the number of rows.
struct Step {
  const Model& model;
  double loss;
  Index run;                 ///< counts the descents, each from a start of its own
  const Observations& rows;  ///< a subset, while starts are being screened
  Regressor::Extent extent;
};

enum class Verdict { proceed, stop };

/// Called after each evaluation, on the optimiser's thread. It may use the regressor.
using StepObserver = std::function<Verdict(const Step&)>;

/// What every optimiser works with.
struct Search {
  Regressor& regressor;
  Monitor& monitor;
  const Observations& rows;
  const Model& given;
  const StartMaker& starts;
  const OptimiserOptions& options;
  const StepObserver& observer;
};

/// The values that an optimiser passed through, as valuesOf() gives them.
using Path = std::vector<std::vector<double>>;

struct Optimum {
  Model model;
  std::vector<double> losses{};  ///< before each step that led to it
  bool stopped = false;          ///< by the observer; the model is then the best so far
  bool wasConfined = false;      ///< to the models that fit in memory
  NoiseFloor floor{};
  Path path{};  ///< from the start that led to it
};

/// Bounded L-BFGS from several starts. With many rows they are screened on a subset.
Optimum searchFromSeveralStarts(const Search& search);

/// Adam as GPRat runs it, on softplus-transformed values.
Optimum descendWithAdam(const Search& search);

}  // namespace gpscope
