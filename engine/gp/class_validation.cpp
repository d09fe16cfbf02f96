#include "gp/class_validation.hpp"

#include <cmath>

namespace gpscope {

std::vector<Index> bestColumns(const Matrix& values) {
  std::vector<Index> best(values.rows());
  for (Index column = 1; column < values.columns(); ++column) {
    for (Index row = 0; row < values.rows(); ++row) {
      if (values(row, column) > values(row, best[row])) best[row] = column;
    }
  }
  return best;
}

Matrix softmax(Matrix scores, double sharpness) {
  for (Index row = 0; const Index best : bestColumns(scores)) {
    const double highest = scores(row, best);
    double sum = 0;
    for (Index i = 0; i < scores.columns(); ++i)
      sum += scores(row, i) = std::exp(sharpness * (scores(row, i) - highest));
    for (Index i = 0; i < scores.columns(); ++i) scores(row, i) /= sum;
    ++row;
  }
  return scores;
}

ClassValidation::ClassValidation(const Observations& labelled, const Matrix& scores, Matrix probabilities)
    : classes(scores.columns()),
      actual(bestColumns(labelled.targets)),
      predicted(bestColumns(scores)),
      probabilities(std::move(probabilities)),
      rows(labelled.rows) {}

double ClassValidation::accuracy() const {
  Index right = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) right += actual[i] == predicted[i] ? 1 : 0;
  return static_cast<double>(right) / static_cast<double>(actual.size());
}

double ClassValidation::nll() const {
  double sum = 0;
  for (Index i = 0; i < std::ssize(actual); ++i)
    sum -= std::log(std::max(probabilities(i, actual[i]), std::numeric_limits<double>::min()));
  return sum / static_cast<double>(actual.size());
}

Matrix ClassValidation::confusion() const {
  Matrix counts(classes, classes);
  for (std::size_t i = 0; i < actual.size(); ++i) ++counts(actual[i], predicted[i]);
  return counts;
}

std::vector<Index> ClassValidation::neverFound() const {
  const Matrix counts = confusion();
  std::vector<Index> labels = sequence(classes);
  std::erase_if(
      labels, [&](Index label) { return counts(label, label) > 0 || !std::ranges::contains(actual, label); });
  return labels;
}

std::vector<ClassValidation::Bin> ClassValidation::reliability() const {
  constexpr Index kFewestInBin = 15;
  const Index count = std::ssize(actual);
  std::vector<Bin> bins(std::clamp<Index>(count / kFewestInBin, 1, 10));
  for (Index rank = 0; const Index place : byConfidence()) {
    Bin& bin = bins[rank++ * std::ssize(bins) / count];
    const auto seen = static_cast<double>(++bin.rows);
    bin.confidence += (confidence(place) - bin.confidence) / seen;
    bin.accuracy += ((actual[place] == predicted[place] ? 1 : 0) - bin.accuracy) / seen;
  }
  return bins;
}

std::vector<Index> ClassValidation::byConfidence() const {
  std::vector<Index> places = sequence(std::ssize(actual));
  std::ranges::stable_sort(places, {}, [this](Index place) { return confidence(place); });
  return places;
}

}  // namespace gpscope
