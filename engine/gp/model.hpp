#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "covariance/kernel.hpp"
#include "data/dataset.hpp"

namespace gpscope {

enum class PriorMean { average, zero };

std::string_view nameOf(PriorMean mean);
/// Throws InputError.
PriorMean parsePriorMean(std::string_view name);

/// What is assumed of the data. It is complete once it is bound and every parameter has a value.
struct Model {
  Kernel kernel{};
  Parameter noise{};  ///< a variance, on top of any that is known for each row
  PriorMean mean = PriorMean::average;
  double jitter = 0;  ///< a variance added to the diagonal only so that it factors

  bool operator==(const Model&) const = default;
};

/// Ties the kernel to the dataset's inputs. Throws InputError.
Model bindToInputs(Model model, const Dataset& dataset);
/// Also replaces input numbers with names, so that the model can be bound again to inputs in another order.
Model bindToInputNames(Model model, const Dataset& dataset);

/// The kernel's parameters in the order of parameterIds(), then the noise.
std::vector<Parameter*> parametersOf(Model& model);
std::vector<Parameter> parametersOf(const Model& model);
/// Of a complete model, in the same order.
std::vector<double> valuesOf(const Model& model);
std::vector<std::string> parameterNames(const Model& model);
/// For a bound model.
bool isComplete(const Model& model);

/// The prior variance averaged over the training rows, and what each term's variance contributes to it.
struct PriorVariance {
  double total = 0;
  std::vector<double> byLogVariance;  ///< the derivative, for each term
};
PriorVariance averagePriorVariance(const Kernel& kernel);

}  // namespace gpscope
