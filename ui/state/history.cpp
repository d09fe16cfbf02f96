#include "ui/state/history.hpp"

namespace gpscope::ui {
namespace {

constexpr std::size_t kMostSteps = 200;
constexpr std::size_t kMostFits = 50;

/// Whether `b` is only a closer look at `a`.
bool covers(const Curve& a, const Curve& b) {
  return a.mode == b.mode && a.axis == b.axis && a.component.empty() && a.choice.point == b.choice.point &&
         !a.positions.empty() && !b.positions.empty() && a.positions.front() <= b.positions.front() &&
         a.positions.back() >= b.positions.back();
}

}  // namespace

void UndoStack::record(const Snapshot& present, std::optional<Index> gesture) {
  if (!gesture || gesture != gesture_) past_.push_back(present);
  if (past_.size() > kMostSteps) past_.pop_front();
  future_.clear();
  gesture_ = gesture;
}

Snapshot UndoStack::move(std::deque<Snapshot>& from, std::deque<Snapshot>& to, const Snapshot& present) {
  Snapshot next = std::move(from.back());
  from.pop_back();
  to.push_back(present);
  gesture_.reset();
  return next;
}

Path FitHistory::pathOf(const Document& document) const {
  const auto latest = std::ranges::find_if(fits_.rbegin(), fits_.rend(), [&](const PastFit& fit) {
    return fit.document.table == document.table && fit.document.data == document.data &&
           !fit.results.fitted->fit.path.empty() &&
           parameterNames(fit.document.model) == parameterNames(document.model);
  });
  return latest != fits_.rend() ? latest->results.fitted->fit.path : Path();
}

void FitHistory::keep(const Document& document, const Results& results) {
  const auto isSame = [&](const PastFit& fit) {
    return fit.document.table == document.table && fit.document.data == document.data &&
           fit.document.model == document.model;
  };
  if (std::ranges::any_of(fits_, isSame)) return;
  fits_.push_back({fits_.empty() ? 1 : fits_.back().number + 1,
                   document,
                   {results.data, nullptr, results.fitted, results.curve},
                   results.fitted->leaveOneOut});
  if (fits_.size() > kMostFits) fits_.pop_front();
  ++revision_;
  update(results);
}

void FitHistory::update(const Results& results) {
  for (PastFit& fit : fits_) {
    if (fit.results.fitted != results.fitted) continue;
    if (results.curve && !(fit.results.curve && covers(*fit.results.curve, *results.curve)))
      fit.results.curve = results.curve;
    if (const auto& found = results.diagnostics)
      fit.leaveOneOut = found->classes ? found->classes->leaveOneOut.scores() : found->leaveOneOut.scores();
    ++revision_;
  }
}

}  // namespace gpscope::ui
