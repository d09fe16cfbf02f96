#pragma once

#include "app/output.hpp"
#include "gp/class_validation.hpp"
#include "gp/diagnostics.hpp"
#include "gp/fit.hpp"

namespace gpscope::app {

/// What `gpscope fit` found. The parts that were not asked for are empty.
struct FitReport {
  const Dataset& dataset;
  Fit fit;
  bool optimised = false;
  std::vector<double> gradient{};
  std::vector<double> relevance{};
  // For each numeric target.
  std::vector<Validation> leaveOneOut{};
  std::vector<Validation> folds{};
  std::vector<Validation> test{};

  std::optional<ClassValidation> classesLeftOut{};
  std::optional<ClassValidation> classesInFolds{};
  std::optional<ClassValidation> testClasses{};

  std::vector<std::string> notes() const;
};

Json asJson(const FitReport& report);
std::string asText(const FitReport& report);

}  // namespace gpscope::app
