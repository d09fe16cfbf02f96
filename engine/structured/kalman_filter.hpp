#pragma once

#include <utility>

#include "runtime/host_run.hpp"
#include "structured/kalman.hpp"
#include "tiles/solver.hpp"

namespace gpscope::small {

enum class Direction { rightwards, leftwards };

/// A Kalman filter along sorted rows. It keeps a belief only every so many rows, and works out the others
/// again when they are wanted, which is quicker than fetching them from memory.
template <std::size_t kStates>
class Filter {
 public:
  static constexpr Index kRowsPerCheckpoint = 64;
  static constexpr double kFlopsPerRow = 60 + 16 * kStates * kStates;
  static constexpr Index kRowsPerTask = roundUp(static_cast<Index>(4e6 / kFlopsPerRow), kRowsPerCheckpoint);

  /// The belief after some rows, at the last of them.
  struct Cursor {
    Belief<kStates> belief;
    Index rows;
    double position;
  };

  struct Step {
    double distance;
    Transition<kStates> transition;
    Belief<kStates> predicted;
    Innovation<kStates> news;
  };

  /// Both outlive it.
  Filter(const MarkovModel& model, const Problem& problem, Direction direction)
      : model_(model), problem_(problem), direction_(direction) {}

  static Cost costOf(Index rows, TaskKind kind = TaskKind::filter) {
    return {kind, kFlopsPerRow * static_cast<double>(rows), 3 * sizeof(double) * static_cast<double>(rows)};
  }

  bool hasRun() const { return !checkpoints_.empty(); }
  double quadraticForm() const { return quadraticForm_; }
  double logDeterminant() const { return logDeterminant_; }

  void run(HostRun& host) {
    std::vector<Cursor> checkpoints;
    checkpoints.reserve(problem_.inputs.rows / kRowsPerCheckpoint + 2);
    Cursor cursor =
        checkpoints.emplace_back(Cursor{Belief<kStates>::prior(model_), 0, positionOf(rowAfter(0))});
    quadraticForm_ = logDeterminant_ = 0;
    for (const Range rows : split({0, problem_.inputs.rows}, kRowsPerTask)) {
      host.task(costOf(rows.size()), rows.begin / kRowsPerTask, [&] {
        while (cursor.rows < rows.end) {
          addToLikelihood(cursor, std::min(rows.end, cursor.rows + kRowsPerCheckpoint));
          checkpoints.push_back(cursor);
        }
      });
    }
    checkpoints_ = std::move(checkpoints);
  }

  /// The last checkpoint with no more than so many rows behind it.
  const Cursor& checkpointFor(Index rows) const { return checkpoints_[rows / kRowsPerCheckpoint]; }

  /// Takes in rows until it has `rows` of them, and shows each Step to `visit`.
  [[gnu::flatten]] void walk(Cursor& cursor, Index rows, auto visit) const {
    Cursor local = cursor;  // which can stay in registers
    for (; local.rows < rows; ++local.rows) {
      const Index row = rowAfter(local.rows);
      const double position = positionOf(row);
      const double distance = std::abs(position - std::exchange(local.position, position));
      const Transition<kStates> transition(model_, distance);
      local.belief.advance(transition);
      const Belief<kStates> predicted = local.belief;
      const Vector<kStates> loading = loadingAt<kStates>(model_.terms, position);
      visit(Step{distance, transition, predicted,
                 local.belief.observe(loading, problem_.targets(row, 0), problem_.noise[row])});
    }
    cursor = local;
  }

  /// Moves on to a position before the next row, and returns the transition.
  Transition<kStates> moveTo(Cursor& cursor, double position) const {
    const Transition<kStates> transition(model_,
                                         std::abs(position - std::exchange(cursor.position, position)));
    cursor.belief.advance(transition);
    return transition;
  }

  /// The belief at a position that comes after so many rows. The cursor moves there, by a checkpoint if it
  /// can.
  const Belief<kStates>& seek(Cursor& cursor, Index rows, double position) const {
    if (checkpointFor(rows).rows > cursor.rows) cursor = checkpointFor(rows);
    walk(cursor, rows, [](const Step&) {});
    moveTo(cursor, position);
    return cursor.belief;
  }

 private:
  Index rowAfter(Index rows) const {
    return direction_ == Direction::rightwards ? rows : problem_.inputs.rows - 1 - rows;
  }
  double positionOf(Index row) const { return problem_.inputs(row, model_.input); }

  /// Summing a stretch apart keeps the rounding of a million terms small.
  void addToLikelihood(Cursor& cursor, Index rows) {
    double squares = 0;
    double logarithms = 0;
    double product = 1;  // of precisions, which is cheaper than a logarithm of each
    walk(cursor, rows, [&](const Step& step) {
      squares += step.news.residual * step.news.residual * step.news.precision;
      product *= step.news.precision;
      if (product > 1e100 || product < 1e-100) logarithms -= std::log(std::exchange(product, 1));
    });
    quadraticForm_ += squares;
    logDeterminant_ += logarithms - std::log(product);
  }

  const MarkovModel& model_;
  const Problem& problem_;
  Direction direction_;
  std::vector<Cursor> checkpoints_;
  double quadraticForm_ = 0;
  double logDeterminant_ = 0;
};

}  // namespace gpscope::small
