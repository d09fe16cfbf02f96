#pragma once

#include <deque>

#include "ui/state/results.hpp"

namespace gpscope::ui {

/// The data and the model at one moment.
struct Snapshot {
  Document document;
  bool wantsOptimum = false;
};

class UndoStack {
 public:
  bool canUndo() const { return !past_.empty(); }
  bool canRedo() const { return !future_.empty(); }

  /// Before a change. Changes in a row with the same `gesture`, such as the moves of one slider, are one
  /// step.
  void record(const Snapshot& present, std::optional<Index> gesture = std::nullopt);
  /// Each takes the present, and gives what is to replace it.
  Snapshot undo(const Snapshot& present) { return move(past_, future_, present); }
  Snapshot redo(const Snapshot& present) { return move(future_, past_, present); }

 private:
  Snapshot move(std::deque<Snapshot>& from, std::deque<Snapshot>& to, const Snapshot& present);

  std::deque<Snapshot> past_;
  std::deque<Snapshot> future_;
  std::optional<Index> gesture_;
};

/// A fitted model that can be compared with others, and returned to.
struct PastFit {
  Index number = 0;
  Document document;
  Results results;  ///< its data and fit, and the widest curve that was drawn of it lately
  std::optional<Scores> leaveOneOut;
};

class FitHistory {
 public:
  const std::deque<PastFit>& fits() const { return fits_; }
  /// Counts the changes.
  std::uint64_t revision() const { return revision_; }

  /// Of the latest optimisation of the same terms on the same data, if there is one.
  Path pathOf(const Document& document) const;

  /// Unless it is there already. The oldest make room.
  void keep(const Document& document, const Results& results);
  /// Takes the curve and the scores, if the results are those of a fit that was kept.
  void update(const Results& results);

 private:
  std::deque<PastFit> fits_;
  std::uint64_t revision_ = 0;
};

}  // namespace gpscope::ui
