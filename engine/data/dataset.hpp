#pragma once

#include <string>
#include <vector>

#include "data/observations.hpp"
#include "data/variables.hpp"

namespace gpscope {

/// An input that has one value in all training rows, and is therefore not in the model.
struct ConstantInput {
  Input input;
  double value = 0;
};

/// What a model is fitted to.
struct Dataset {
  ColumnChoice columns;
  std::vector<Input> chosenInputs;  ///< those that were set aside too
  std::vector<Input> inputs;
  std::vector<ConstantInput> constantInputs;
  std::optional<TimeAxis> timeAxis;  ///< that the lags follow
  std::vector<Variable> variables;
  std::string targetName;
  bool logTarget = false;
  Observations training;  ///< at least one row
  Observations heldOut;
  std::vector<std::string> notes;        ///< plain sentences on what was left out or looks wrong
  std::vector<double> classes;           ///< the labels, as the target's column holds them, if it has classes
  std::vector<std::string> targetNames;  ///< for each target, or each class
  bool hasNumericLabels = false;

  bool hasClasses() const { return !classes.empty(); }
  /// The labels of the classes at these places: numbers if the table's are, and otherwise text.
  Column labelsOf(std::string name, std::span<const Index> places) const;
  /// Their names, for a sentence.
  std::string listOfClasses(std::span<const Index> places) const;
  /// The heading of a target's results: `mean` for the first, and `mean(B)` for a further one called B.
  std::string headingOf(const std::string& quantity, Index target) const {
    return target == 0 ? quantity : quantity + "(" + targetNames[target] + ")";
  }
};

/// Throws InputError.
Dataset makeDataset(const Table& table, const DataOptions& options);

}  // namespace gpscope
