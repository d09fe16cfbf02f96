#include "ui/state/session.hpp"

#include <utility>

#include "core/errors.hpp"
#include "ui/state/parameters.hpp"

namespace gpscope::ui {
namespace {

/// A job shorter than this may finish though it is stale. Otherwise a moving slider would never see a result.
constexpr double kShortJobSeconds = 0.4;

}  // namespace

Session::Session(Post post, RunOptions run) : run_(std::move(run)), worker_(std::move(post)) {}

Session::~Session() { worker_.abandon(); }

const Model& Session::model() const {
  return wantsOptimum_ && current_.progress ? current_.progress->best : document_.model;
}

std::optional<Model> Session::boundModel() const {
  if (!shown_.data || shown_.data->table != document_.table) return std::nullopt;
  try {
    return bindToInputs(model(), shown_.data->dataset);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::vector<std::string> Session::notes() const {
  std::vector<std::string> notes;
  const auto add = [&](const auto& more) { notes.append_range(more); };
  if (wasStopped_) notes.emplace_back("The optimiser was stopped; this is the best model that it had found.");
  if (shown_.data) add(shown_.data->dataset.notes);
  if (shown_.fitted) add(shown_.fitted->fit.notes);
  if (shown_.curve) add(shown_.curve->notes);
  return notes;
}

Session::Activity Session::activity() const {
  if (!isBusy()) return isHalted_ ? Activity::halted : Activity::idle;
  return wantsOptimum_ ? Activity::optimising : Activity::computing;
}

void Session::open(Document document, const OptimiserOptions& optimiser, bool isUndoable) {
  if (isUndoable && document_.table) {
    undoStack_.record(snapshot());
  } else {
    undoStack_ = {};
    history_ = {};
  }
  document_ = std::move(document);
  optimiser_ = optimiser;
  wantsOptimum_ = optimiser.method != Optimiser::none;
  if (!wantsOptimum_) optimiser_.method = Optimiser::lbfgs;
  shown_ = {};
  invalidate(Stale::data);
}

void Session::setData(const DataOptions& data, std::shared_ptr<const Table> table) {
  if (!table && data == document_.data) return;
  beginEdit();
  const bool keepsAxes = haveSameAxes(data, document_.data);
  document_.model = withoutFreeValues(document_.model, keepsAxes ? Lengths::keepLocked : Lengths::drop);
  if (!keepsAxes) document_.view.curve.forgetAxes();
  if (table) document_.view.curve.point.clear();
  document_.view.landscape = {};
  if (table) document_.table = std::move(table);
  document_.data = data;
  wantsOptimum_ = true;
  invalidate(Stale::data);
}

void Session::setExcludedRows(std::vector<Index> rows) {
  beginEdit();
  document_.data.excludedRows = std::move(rows);
  document_.model.jitter = 0;
  invalidate(Stale::data);
}

void Session::toggleRow(Index row) {
  std::vector<Index> rows = document_.data.excludedRows;
  if (std::erase(rows, row) == 0) rows.push_back(row);
  setExcludedRows(std::move(rows));
}

void Session::setModel(Model model) {
  beginEdit(onlyValueChanged(this->model(), model));
  if (current_.fitted && differOnlyInLocks(model, document_.model)) {
    document_.model = std::move(model);
    notify();
    return;
  }
  const bool isAdjustment = !wantsOptimum_ && hasEveryValue(model);
  wantsOptimum_ = !hasEveryValue(model);
  if (parameterNames(model) != parameterNames(document_.model)) document_.view.landscape = {};
  document_.model = std::move(model);
  document_.model.jitter = 0;
  invalidate(isAdjustment ? Stale::values : Stale::model);
}

void Session::setRun(const RunOptions& run) {
  if (run == run_) return;
  run_ = run;
  invalidate(Stale::model);
}

void Session::setOptimiser(const OptimiserOptions& optimiser) {
  optimiser_ = optimiser;
  notify();
}

void Session::setView(const ViewSettings& view) {
  if (view == document_.view) return;
  document_.view = view;
  // A job that is still fitting will read the new view when it is done.
  if (current_.fitted) {
    if (!jobEndsSoon()) worker_.abandon();
    isHalted_ = false;
  }
  update();
}

void Session::undo() {
  if (undoStack_.canUndo()) restore(undoStack_.undo(snapshot()));
}

void Session::redo() {
  if (undoStack_.canRedo()) restore(undoStack_.redo(snapshot()));
}

void Session::keepFit() {
  if (current_.fitted) history_.keep(document_, current_);
  notify();
}

void Session::returnTo(const PastFit& fit) {
  undoStack_.record(snapshot());
  restore({fit.document});
}

void Session::optimise() {
  beginEdit();
  wantsOptimum_ = true;
  invalidate(Stale::model);
}

void Session::stop() {
  if (activity() == Activity::optimising) worker_.interrupt();
}

void Session::cancel() {
  if (!isBusy()) return;
  isHalted_ = true;
  worker_.interrupt();
}

void Session::resume() {
  isHalted_ = false;
  update();
}

void Session::beginEdit(std::optional<Index> gesture) {
  undoStack_.record(snapshot(), gesture);
  ++edits_;
}

Snapshot Session::snapshot() const { return {document_, wantsOptimum_}; }

// The view stays as it is, as far as it still applies.
void Session::restore(const Snapshot& snapshot) {
  const Document& earlier = snapshot.document;
  const bool hasSameData = earlier.table == document_.table && earlier.data == document_.data;
  if (!haveSameAxes(earlier.data, document_.data)) document_.view.curve = earlier.view.curve;
  if (earlier.origin != document_.origin) {
    document_.view = earlier.view;
    shown_ = {};
  }
  document_ = {earlier.table, earlier.data, earlier.model, document_.view, earlier.origin};
  wantsOptimum_ = snapshot.wantsOptimum;
  ++edits_;
  invalidate(hasSameData ? Stale::model : Stale::data);
}

void Session::invalidate(Stale stale) {
  if (stale != Stale::values || !jobEndsSoon()) worker_.abandon();
  ++revision_;
  current_ = {.data = stale == Stale::data ? nullptr : current_.data};
  if (document_.view.page != Page::diagnostics) shown_.diagnostics.reset();
  if (stale != Stale::values) shown_.landscape.reset();
  if (!document_.view.goal) shown_.nextPoints.reset();
  wasStopped_ = false;
  resume();
}

bool Session::jobEndsSoon() const {
  return isBusy() && !monitor_->cancelled() && std::max(lastJobSeconds_, secondsBusy()) < kShortJobSeconds;
}

void Session::update() {
  sharedView_ = std::make_shared<const ViewSettings>(document_.view);
  if (!isHalted_) failure_ = nullptr;
  if (document_.table && !isBusy() && !isHalted_ && !current_.satisfy(document_.view)) startJob();
  notify();
}

void Session::startJob() {
  Order order{document_, run_, optimiser_, current_, history_.pathOf(document_), shown_.landscape};
  if (!wantsOptimum_) order.optimiser.method = Optimiser::none;
  monitor_ = worker_.submit(
      [this, order = std::move(order), revision = revision_](Monitor& monitor, const Post& deliver) {
        runJob(order, channelFor(deliver, revision), regressor_, monitor);
      },
      [this, revision = revision_](const std::exception_ptr& failure) { finishJob(failure, revision); },
      current_.fitted ? Tracing::off : Tracing::on);
  if (monitor_->tracing()) trace_.follow(monitor_);
  // An optimisation says nothing of how long one evaluation takes, so the first one is given its chance.
  if (wantsOptimum_) lastJobSeconds_ = 0;
}

Channel Session::channelFor(const Post& deliver, std::uint64_t revision) {
  const auto preview = [this](const std::shared_ptr<const Curve>& curve) {
    shown_.curve = curve;
    notify();
  };
  return {
      .view = [this] { return *sharedView_.load(); },
      .publish = [=, this](const Results& results) { deliver([=, this] { receive(results, revision); }); },
      .preview = [=](const auto& curve) { deliver([=] { preview(curve); }); },
      .focusTrace = [=, this](double from) { deliver([=, this] { trace_.focus(from); }); }};
}

void Session::receive(const Results& results, std::uint64_t revision) {
  if (revision == revision_) {
    if (results.fitted && !current_.fitted) {
      document_.model = results.fitted->fit.model;
      document_.view.curve.axis = document_.view.curve.axis.value_or(results.fitted->leadingAxis);
      sharedView_ = std::make_shared<const ViewSettings>(document_.view);
      if (std::exchange(wantsOptimum_, false) || wasStopped_ || history_.fits().empty())
        history_.keep(document_, results);
    }
    current_ = results;
    history_.update(results);
  }
  show(results);
  notify();
}

// An old part stays until its successor comes, so that nothing blinks, unless it would mislead.
void Session::show(const Results& results) {
  if (shown_.data && !shown_.data->sharesAxesWith(*results.data)) shown_ = {};
  const auto take = [&](auto part) {
    if (results.*part) shown_.*part = results.*part;
  };
  if (wantsOptimum_ && results.progress) shown_ = {.curve = shown_.curve};
  take(&Results::data);
  take(&Results::progress);
  take(&Results::fitted);
  take(&Results::curve);
  take(&Results::nextPoints);
  take(&Results::diagnostics);
  take(&Results::landscape);
}

void Session::finishJob(const std::exception_ptr& failure, std::uint64_t revision) {
  if (!failure && !current_.progress) lastJobSeconds_ = monitor_->seconds();
  if (failure && revision == revision_) {
    if (isCancellation(failure)) {
      keepBestSoFar();
    } else {
      failure_ = failure;
      isHalted_ = true;
    }
  }
  if (current_.satisfy(document_.view)) isHalted_ = false;
  update();
}

void Session::keepBestSoFar() {
  if (!wantsOptimum_) return;
  document_.model = model();
  wasStopped_ = current_.progress != nullptr;
  wantsOptimum_ = false;
}

}  // namespace gpscope::ui
