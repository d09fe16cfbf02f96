#pragma once

#include <span>

#include "structured/markov_model.hpp"
#include "structured/small_algebra.hpp"

// The steps of a Kalman filter over a MarkovModel, and of its adjoint. kStates may exceed the model's: the
// states to spare are unobserved, and never change.

namespace gpscope::small {

/// state = A state + noise, from one position to another. A has three diagonals.
template <std::size_t kStates>
struct Transition {
  Transition(const MarkovModel& model, double distance) {
    diagonals[0].fill(1);
    for (const MarkovTerm& term : model.terms) {
      const ChainStep step(term.rate * distance);
      // The common case of one whole chain has fixed places, and so stays in registers.
      if (kStates <= 3 && term.order == int{kStates}) {
        place(step, term.drive(), 0, std::min<int>(kStates, 3));
      } else {
        place(step, term.drive(), term.first, term.order);
      }
    }
  }

  /// A x, for a Vector or a Square.
  template <class Entry>
  std::array<Entry, kStates> carry(std::array<Entry, kStates> x) const {
    for (std::size_t i = 0; i < kStates; ++i) {
      x[i] = diagonals[0][i] * x[i];
      for (std::size_t k = 1; k < 3 && i + k < kStates; ++k) x[i] = x[i] + diagonals[k][i] * x[i + k];
    }
    return x;
  }

  /// Aᵀ x.
  template <class Entry>
  std::array<Entry, kStates> carryBack(std::array<Entry, kStates> x) const {
    for (std::size_t i = kStates; i-- > 0;) {
      x[i] = diagonals[0][i] * x[i];
      for (std::size_t k = 1; k < 3 && k <= i; ++k) x[i] = x[i] + diagonals[k][i - k] * x[i - k];
    }
    return x;
  }

  std::array<Vector<kStates>, 3> diagonals{};
  Square<kStates> noise{};

 private:
  [[gnu::always_inline]] void place(const ChainStep& step, double drive, int first, int order) {
    for (int i = 0; i < order; ++i) {
      for (int j = 0; j < order; ++j) {
        if (j >= i) diagonals[j - i][first + i] = step.carried[j - i];
        noise[first + i][first + j] = drive * step.covariance(order - 1 - i, order - 1 - j);
      }
    }
  }
};

/// h, where the function is h · state. It counts only some of the terms for a component.
template <std::size_t kStates>
Vector<kStates> loadingAt(std::span<const MarkovTerm> terms, double position) {
  Vector<kStates> loading{};
  if (kStates <= 3 && terms[0].order == int{kStates}) {
    loading[0] = terms[0].loading(position);
    return loading;
  }
  for (const MarkovTerm& term : terms) loading[term.first] = term.loading(position);
  return loading;
}

/// What one observation added.
template <std::size_t kStates>
struct Innovation {
  Vector<kStates> loading;
  Vector<kStates> gain;
  double residual;
  double precision;  ///< one over the residual's variance
};

/// The state's distribution, given the rows on one side.
template <std::size_t kStates>
struct Belief {
  static Belief prior(const MarkovModel& model) {
    Belief belief{{}, identity<kStates>()};
    const ChainStep forever(ChainStep::kForgotten);
    for (const MarkovTerm& term : model.terms) {
      for (int i = 0; i < term.order; ++i) {
        for (int j = 0; j < term.order; ++j) {
          belief.covariance[term.first + i][term.first + j] =
              term.drive() * forever.covariance(term.order - 1 - i, term.order - 1 - j);
        }
      }
    }
    return belief;
  }

  void advance(const Transition<kStates>& step) {
    mean = step.carry(mean);
    covariance = symmetrised(step.carry(transposed(step.carry(covariance))) + step.noise);
  }

  Innovation<kStates> observe(const Vector<kStates>& loading, double target, double noise) {
    const Vector<kStates> withTarget = dot(loading, covariance);
    const double precision = 1 / (dot(loading, withTarget) + noise);
    const Innovation<kStates> news{loading, precision * withTarget, target - dot(loading, mean), precision};
    mean = mean + news.residual * news.gain;
    covariance = symmetrised(covariance - outer(news.gain, withTarget));
    return news;
  }

  Vector<kStates> mean;
  Square<kStates> covariance;
};

/// How the likelihood of the later rows depends on a Belief: by the mean as `score`, and by the covariance as
/// (score scoreᵀ - information) / 2. These are the recursions of Bryson and Frazier.
template <std::size_t kStates>
struct Adjoint {
  struct Row {
    double weight;
    double inverseDiagonal;
  };

  /// Goes back to before an observation, and returns its entries of K⁻¹ y and K⁻¹.
  Row undo(const Innovation<kStates>& news) {
    const Vector<kStates> pull = dot(news.gain, information);
    const Row row{news.residual * news.precision - dot(news.gain, score),
                  news.precision + dot(news.gain, pull)};
    score = score + row.weight * news.loading;
    information = symmetrised(information - outer(pull, news.loading) +
                              outer(news.loading, row.inverseDiagonal * news.loading - pull));
    return row;
  }

  void undo(const Transition<kStates>& step) {
    score = step.carryBack(score);
    information = symmetrised(step.carryBack(transposed(step.carryBack(information))));
  }

  /// Adds what comes through the variances in `noise`, which has just been added to the belief.
  void addVarianceGradient(const MarkovModel& model, const Square<kStates>& noise,
                           std::span<double> gradient) const {
    const Square<kStates> slopes = outer(score, score) - information;
    Vector<kStates> byState;
    for (std::size_t i = 0; i < kStates; ++i) byState[i] = dot(slopes[i], noise[i]) / 2;
    for (const MarkovTerm& term : model.terms) {
      double sum = 0;
      for (int i = 0; i < term.order; ++i) sum += byState[term.first + i];
      for (const int slot : term.varianceSlots) gradient[slot] += sum;
    }
  }

  /// Adds what comes through the lengths, in the step over `distance` that led to `predicted`. A longer
  /// length is a shorter step for that chain, so this is the chain's own equation of motion.
  void addLengthGradient(const MarkovModel& model, double distance, const Belief<kStates>& predicted,
                         std::span<double> gradient) const {
    const Square<kStates> slopes = outer(score, score) - information;
    const auto moment = [&](std::size_t from, std::size_t to) {
      return dot(predicted.covariance[from], slopes[to]) + predicted.mean[from] * score[to];
    };
    Vector<kStates> decay;
    Vector<kStates> inflow{};
    for (std::size_t i = 0; i < kStates; ++i) decay[i] = moment(i, i);
    for (std::size_t i = 0; i + 1 < kStates; ++i) inflow[i] = moment(i + 1, i);
    for (const MarkovTerm& term : model.terms) {
      const double x = term.rate * distance;
      if (x == 0 || x >= ChainStep::kForgotten) continue;
      const int last = term.first + term.order - 1;
      double slope = term.drive() * slopes[last][last] / 2 - decay[last];
      for (int i = term.first; i < last; ++i) slope += inflow[i] - decay[i];
      gradient[term.lengthSlot] -= x * slope;
    }
  }

  Vector<kStates> score{};
  Square<kStates> information{};
};

/// Joins the beliefs of a filter from the left and of one from the right. Their precisions add, less the
/// prior's, which each has. The adjoint would give the same, but with a cancellation that ruins small
/// variances.
template <std::size_t kStates>
class Fusion {
 public:
  explicit Fusion(const MarkovModel& model)
      : priorPrecision_(Factored(Belief<kStates>::prior(model).covariance).inverse()) {
    // Seen from the other side, the derivatives in (1 + d/dx)^i f change sign.
    constexpr std::array<std::array<double, 3>, 3> kReversal{{{1, 0, 0}, {2, -1, 0}, {4, -4, 1}}};
    for (const MarkovTerm& term : model.terms) {
      for (int i = 0; i < term.order; ++i)
        std::copy_n(kReversal[i].begin(), term.order, &reversal_[term.first + i][term.first]);
    }
  }

  struct Result {
    double mean;
    double variance;
    Vector<kStates>
        influence;  ///< Cov(anything earlier, function) = its filtered covariance with the state · this
  };

  /// NaN if a covariance has lost its digits.
  Result operator()(const Belief<kStates>& left, const Belief<kStates>& right,
                    const Vector<kStates>& loading) const {
    const Factored leftFactor(left.covariance);
    const Square<kStates> weighted = Factored(right.covariance).solve(reversal_);
    const Factored precision(leftFactor.inverse() + product(transposed(reversal_), weighted) -
                             priorPrecision_);
    const Vector<kStates> withFunction = precision.solve(loading);
    const Vector<kStates> disagreement = right.mean - dot(left.mean, transposed(reversal_));
    const Vector<kStates> pull = dot(disagreement, weighted) + dot(left.mean, priorPrecision_);
    return {dot(loading, left.mean) + dot(withFunction, pull), dot(loading, withFunction),
            leftFactor.solve(withFunction)};
  }

 private:
  Square<kStates> priorPrecision_;
  Square<kStates> reversal_ = identity<kStates>();
};

}  // namespace gpscope::small
