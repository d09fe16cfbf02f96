#pragma once

#include "gp/diagnostics.hpp"

namespace gpscope {

/// The column with the highest value in each row.
std::vector<Index> bestColumns(const Matrix& values);
/// Turns each row of scores s into exp(sharpness × s), scaled to a sum of 1.
Matrix softmax(Matrix scores, double sharpness = 1);

/// Labels beside predictions that were made without them.
struct ClassValidation {
  ClassValidation() = default;
  /// The scores rank the classes. The probabilities may be NaN.
  ClassValidation(const Observations& labelled, const Matrix& scores, Matrix probabilities);

  struct Bin {
    double confidence = 0;  ///< the average probability of the predicted class
    double accuracy = 0;
    Index rows = 0;
  };

  double accuracy() const;
  /// The negative logarithm of the actual class's probability, averaged. NaN without probabilities.
  double nll() const;
  /// The NLL alone applies.
  Scores scores() const { return {kMissing, nll(), kMissing}; }
  /// Counts, with a row for each actual class and a column for each predicted one.
  Matrix confusion() const;
  /// The classes that have rows, none of which is predicted rightly.
  std::vector<Index> neverFound() const;
  /// The rows by their confidence, in up to ten groups of equal size.
  std::vector<Bin> reliability() const;
  /// Places, from the least confident up.
  std::vector<Index> byConfidence() const;
  double confidence(Index place) const { return probabilities(place, predicted[place]); }

  Index classes = 0;
  std::vector<Index> actual;
  std::vector<Index> predicted;
  Matrix probabilities;
  std::vector<Index> rows;  ///< in the table
};

}  // namespace gpscope
