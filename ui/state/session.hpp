#pragma once

#include <atomic>
#include <exception>
#include <vector>

#include "ui/state/history.hpp"
#include "ui/state/job.hpp"
#include "ui/state/watched.hpp"
#include "ui/timeline/trace_log.hpp"

namespace gpscope::ui {

/// The open document and its results. It keeps the results up to date on a thread of its own, and no member
/// waits for that thread. It knows nothing of widgets: they call it, and redraw when it tells them.
class Session : public Watched {
 public:
  enum class Activity {
    idle,
    computing,
    optimising,
    halted,  ///< cancelled or failed, and waiting for a change or resume()
  };

  Session(Post post, RunOptions run);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  const Document& document() const { return document_; }
  /// The document's, or the best so far while it is being optimised.
  const Model& model() const;
  /// That model tied to the data's inputs, once they are known and if it suits them.
  std::optional<Model> boundModel() const;
  const RunOptions& run() const { return run_; }
  const OptimiserOptions& optimiser() const { return optimiser_; }
  /// The newest of each part. They lag behind the document unless the session is idle.
  const Results& results() const { return shown_; }
  /// Only the parts that hold for the data and the model as they are.
  const Results& currentResults() const { return current_; }
  /// Plain sentences on the data, the fit and the curve.
  std::vector<std::string> notes() const;
  Activity activity() const;
  bool isBusy() const { return worker_.busy(); }
  /// Of the computation in hand, from 0 to 1.
  double progress() const { return isBusy() ? monitor_->progress() : 0; }
  double secondsLeft() const { return isBusy() ? monitor_->secondsLeft() : 0; }
  double secondsBusy() const { return isBusy() ? monitor_->seconds() : 0; }
  /// Of the latest fit, as of the last collectTrace().
  const TraceLog& trace() const { return trace_; }
  void collectTrace() { trace_.collect(); }
  /// For work that is not the session's own, as in TraceLog.
  void followTrace(std::shared_ptr<Monitor> monitor) { trace_.follow(std::move(monitor)); }
  void focusTrace(double seconds) { trace_.focus(seconds); }
  /// What halted the session, unless the user did.
  const std::exception_ptr& failure() const { return failure_; }
  /// Counts the user's changes to the data and the model.
  std::uint64_t edits() const { return edits_; }
  const UndoStack& undoStack() const { return undoStack_; }
  /// Every optimised model, the one that was opened, and those that the user has kept.
  const FitHistory& history() const { return history_; }

  /// Replaces the document. If `isUndoable`, the undo stack and the history are kept, and undo() restores it.
  void open(Document document, const OptimiserOptions& optimiser, bool isUndoable = false);
  /// Fits the model anew. A table, if given, replaces the document's.
  void setData(const DataOptions& data, std::shared_ptr<const Table> table = nullptr);
  /// Keeps the model's values, so that the rows' influence can be seen.
  void setExcludedRows(std::vector<Index> rows);
  void toggleRow(Index row);
  /// A model with values left out is optimised, and a complete one is taken as it is.
  void setModel(Model model);
  void setRun(const RunOptions& run);
  void setOptimiser(const OptimiserOptions& optimiser);
  void setView(const ViewSettings& view);

  void undo();
  void redo();
  void keepFit();
  void returnTo(const PastFit& fit);

  void optimise();
  /// Ends an optimisation, and computes the results of its best model.
  void stop();
  /// Ends any computation. An optimisation leaves its best model.
  void cancel();
  void resume();

 private:
  enum class Stale { data, model, values };

  void beginEdit(std::optional<Index> gesture = std::nullopt);
  Snapshot snapshot() const;
  void restore(const Snapshot& snapshot);
  void invalidate(Stale stale);
  bool jobEndsSoon() const;
  void update();
  void startJob();
  Channel channelFor(const Post& deliver, std::uint64_t revision);
  void receive(const Results& results, std::uint64_t revision);
  void show(const Results& results);
  void finishJob(const std::exception_ptr& failure, std::uint64_t revision);
  void keepBestSoFar();

  Document document_;
  RunOptions run_;
  OptimiserOptions optimiser_;
  std::uint64_t edits_ = 0;
  std::uint64_t revision_ = 0;  // counts the changes that outdate a fit

  UndoStack undoStack_;
  FitHistory history_;

  Results current_;  // the parts that hold for the document as it is
  Results shown_;
  TraceLog trace_;
  std::exception_ptr failure_;
  bool wantsOptimum_ = false;
  bool wasStopped_ = false;
  bool isHalted_ = false;
  double lastJobSeconds_ = 0;

  std::shared_ptr<Monitor> monitor_;
  std::atomic<std::shared_ptr<const ViewSettings>> sharedView_;
  Regressor regressor_;  // for the worker's thread alone
  Worker worker_;        // last, so that its thread ends first
};

}  // namespace gpscope::ui
