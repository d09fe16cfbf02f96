#pragma once

// The library's public interface, which docs/library.md describes.

#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/errors.hpp"

namespace gpscope {

/// Points, one after another, each with `inputs` values.
struct PointArray {
  std::span<const double> values;
  std::size_t inputs = 1;
};

/// Each is as the option of `gpscope fit` with that name.
struct FitSettings {
  std::string kernel = "matern52";
  std::string noise{};  ///< empty to learn it
  std::string mean = "average";
  std::string optimizer = "lbfgs";
  std::uint64_t seed = 1;
  int steps = 100;
  double rate = 0.1;
  std::span<const double> noiseSd{};      ///< empty, or each point's known deviation
  std::vector<std::size_t> dateInputs{};  ///< the places of those that count days since 1970-01-01
  std::vector<std::string> inputNames{};  ///< empty for x1, x2, ...
  std::string targetName = "y";
  std::vector<std::string> moreTargetNames{};  ///< each point then has a value for these too, after the first
  std::vector<std::string> classNames{};       ///< if there are any, a target is a place among them
};

/// Where and how to compute, which changes no result beyond rounding.
struct DeviceSettings {
  std::string device = "auto";
  int tiles = 0;    ///< along a side; 0 to have it chosen
  int threads = 0;  ///< 0 for every core
  std::string solver = "auto";
};

/// A value for each target, in its own units, one point after another.
struct Estimate {
  std::vector<double> mean;
  std::vector<double> functionSd;
  std::vector<double> observationSd;  ///< with the noise
};

struct Hyperparameter {
  std::string name;  ///< such as "rbf.length[0]" or "noise"
  double value = 0;
  bool fixed = false;
};

struct Likelihood {
  double logarithm = 0;
  std::vector<double> gradient;  ///< of that, by each hyperparameter, if it was asked for
};

/// A fitted model with its data. One thread at a time may use it.
///
/// A call throws InputError for what it cannot use, ComputeError if the computation fails, and Cancelled once
/// its token is stopped. The model stays usable after each.
class GaussianProcess {
 public:
  static GaussianProcess fit(PointArray points, std::span<const double> targets,
                             const FitSettings& settings = {}, const DeviceSettings& device = {},
                             const std::stop_token& stop = {});
  /// From a project that the window, `gpscope fit` or save() wrote.
  static GaussianProcess load(const std::string& path, const DeviceSettings& device = {});
  /// From what text() returned.
  static GaussianProcess parse(std::string_view text, const DeviceSettings& device = {});

  GaussianProcess(GaussianProcess&&) noexcept;
  GaussianProcess& operator=(GaussianProcess&&) noexcept;
  ~GaussianProcess();

  void save(const std::string& path) const;
  /// What save() would write.
  std::string text() const;

  /// Much faster than predict().
  std::vector<double> mean(PointArray points, const std::stop_token& stop = {});
  Estimate predict(PointArray points, const std::stop_token& stop = {});
  /// Of each class, one point after another. The likeliest is that with the highest mean().
  std::vector<double> probabilities(PointArray points, const std::stop_token& stop = {});
  /// The function's, with a row and a column for each point. This and sample() are for one numeric target.
  std::vector<double> covariance(PointArray points, const std::stop_token& stop = {});
  /// Draws of the function from the posterior, one after another, each with a value for each point.
  std::vector<double> sample(PointArray points, int count, std::uint64_t seed,
                             const std::stop_token& stop = {});
  double logLikelihood(const std::stop_token& stop = {});
  /// With other values, one for each of hyperparameters(). It is -∞ if they do not factor. The model keeps
  /// its own.
  Likelihood likelihoodAt(std::span<const double> values, bool withGradient,
                          const std::stop_token& stop = {});

  /// With every fitted value, in a form that FitSettings takes.
  std::string kernel() const;
  double noiseVariance() const;
  /// The noise comes last.
  std::vector<Hyperparameter> hyperparameters() const;
  /// Those that would fit this model again, starting from its values.
  FitSettings settings() const;
  /// Where it was fitted, or will be once loaded: "cpu", or a card such as "gpu:0".
  std::string device() const;
  std::string solver() const;
  std::vector<std::string> inputNames() const;
  /// Of a text input, whose value in a point is a place in this list. Empty for any other input.
  std::vector<std::string> categories(std::size_t input) const;
  /// Plain sentences on what was left out or looks wrong.
  const std::vector<std::string>& notes() const;

 private:
  struct State;
  explicit GaussianProcess(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace gpscope
