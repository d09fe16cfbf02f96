#include "ui/panels/messages.hpp"

#include <fmt/core.h>

#include <QAbstractTextDocumentLayout>
#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

constexpr int kMostNoteLines = 4;
/// For a shorter job, a progress bar would only flicker.
constexpr double kNoticeableSeconds = 0.25;

std::string summaryOf(const Fitted& fitted) {
  const Lanes& lanes = fitted.fit.method.lanes;
  const std::optional<Tiling>& tiling = fitted.fit.method.tiling;
  return fmt::format(
      "{}  ·  {}{}  ·  {}, {}  ·  {}  ·  log marginal likelihood {:.3f}", countOf(fitted.rows, "row"),
      nameOf(fitted.fit.method.solver()),
      tiling ? fmt::format(", {} of {}", countOf(tiling->count(), "tile"), tiling->tileSize) : "",
      lanes.device, countOf(lanes.count, lanes.noun()), formatDuration(fitted.fit.seconds),
      fitted.fit.logLikelihood);
}

}  // namespace

Banner::Banner(Session& session, Files& files)
    : session_(session),
      files_(files),
      message_(errorLabel("Banner")),
      retry_(button("Import settings…", "Read the file with other settings")),
      dismiss_(button("Dismiss", {})) {
  QHBoxLayout* row = inRow({message_, retry_, dismiss_});
  row->setContentsMargins({});
  row->setStretch(0, 1);
  setLayout(row);
  hide();
  connect(retry_, &QPushButton::clicked, this, [this] { files_.retry(); });
  connect(dismiss_, &QPushButton::clicked, this, [this] { files_.dismissFailure(); });
  session.watch([this] { refresh(); });
  files.watch([this] { refresh(); });
}

// A failed computation cannot be dismissed: it explains why the plot is not that of the settings.
void Banner::refresh() {
  const std::exception_ptr failure = files_.failure() ? files_.failure() : session_.failure();
  showError(message_, failure ? messageOf(failure) : "");
  retry_->setVisible(files_.canRetry());
  dismiss_->setVisible(files_.failure() != nullptr);
  setVisible(failure != nullptr);
}

NotesView::NotesView(Session& session) {
  named(this, "Notes");
  setReadOnly(true);
  setFrameShape(NoFrame);
  viewport()->setAutoFillBackground(false);
  document()->setDocumentMargin(2);
  fitHeight();
  connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
          &NotesView::fitHeight);
  session.watch([this, &session] {
    if (!changes(shown_, session.notes())) return;
    setPlainText(toQt(shown_).join("  "));
    fitHeight();
  });
}

void NotesView::fitHeight() {
  const int line = fontMetrics().height();
  setFixedHeight(document()->isEmpty()
                     ? 0
                     : std::clamp(qCeil(document()->size().height()), line + 4, kMostNoteLines * line + 4));
}

StatusLine::StatusLine(Session& session, Files& files, Lab& lab)
    : session_(session),
      lab_(lab),
      files_(files),
      label_(plainLabel("Status")),
      progress_(progressBar("Progress")),
      cancel_(button("Cancel", "End what is under way (Esc)")),
      resume_(button("Update", "Compute the results for the settings shown")) {
  label_->setWordWrap(false);
  label_->setIndent(6);
  label_->setMinimumHeight(cancel_->sizeHint().height());  // so that the buttons come and go without a jolt
  setSizeGripEnabled(false);
  addWidget(label_, 1);
  for (QWidget* widget : std::initializer_list<QWidget*>{progress_, cancel_, resume_})
    addPermanentWidget(widget);
  connect(cancel_, &QPushButton::clicked, this, &StatusLine::cancel);
  connect(resume_, &QPushButton::clicked, this, [this] { session_.resume(); });
  refresh();
}

void StatusLine::cancel() {
  if (files_.isReading()) return files_.cancelReading();
  lab_.isBusy() ? lab_.cancel() : session_.cancel();
}

void StatusLine::refresh() {
  // An optimiser's steps are many, so the time left of one would only mislead.
  const double left = session_.activity() == Session::Activity::computing ? session_.secondsLeft() : 0;
  label_->setText(toQt(left >= 1 ? fmt::format("Computing: about {:.0f} s more", left) : text()));
  const Monitor* other = files_.isReading()                         ? &files_.monitor()
                         : lab_.isBusy() && !lab_.devices().empty() ? &lab_.monitor()
                                                                    : nullptr;
  const bool isSlow = (other != nullptr ? other->seconds() : session_.secondsBusy()) > kNoticeableSeconds;
  showProgress(progress_, other != nullptr ? other->progress() : session_.progress(), isSlow);
  cancel_->setVisible(isSlow);
  resume_->setVisible(session_.activity() == Session::Activity::halted);
}

std::string StatusLine::text() const {
  const Results& results = session_.results();
  if (files_.isBusy()) return files_.isReading() ? "Reading…" : "Working on a file…";
  if (lab_.isBusy() && !lab_.devices().empty()) return "Measuring…";
  if (session_.activity() == Session::Activity::halted) {
    return fmt::format("{}: the results are not up to date.", session_.failure() ? "Failed" : "Cancelled");
  }
  if (session_.activity() == Session::Activity::optimising) {
    if (!results.progress || results.fitted) return "Optimising…";
    return fmt::format("Optimising: step {}, loss {:.5f}", results.progress->losses.size(),
                       results.progress->losses.back());
  }
  if (results.fitted) return summaryOf(*results.fitted);
  return session_.isBusy() ? "Computing…" : "Open or drop a data file or a project, or paste a table.";
}

}  // namespace gpscope::ui
