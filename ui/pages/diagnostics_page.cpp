#include "ui/pages/diagnostics_page.hpp"

#include <QBoxLayout>
#include <QTableWidget>

#include "core/text.hpp"
#include "ui/figures/figures.hpp"
#include "ui/plot/chart_grid.hpp"
#include "ui/plot/ticks.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

QString percent(double share) { return QString::number(100 * share, 'f', 1) + "%"; }

QStringList scoreRow(const QString& title, const ClassValidation& validation) {
  return {title, toQt(countOf(std::ssize(validation.actual), "row")), percent(validation.accuracy()),
          toQt(formatValue(validation.nll()))};
}

QStringList scoreRow(const QString& title, const Validation& validation) {
  const Scores scores = validation.scores();
  return {title, toQt(countOf(std::ssize(validation.actual), "row")), toQt(formatValue(scores.rmse)),
          toQt(formatValue(scores.nll)), percent(scores.coverage95)};
}

}  // namespace

DiagnosticsPage::DiagnosticsPage(Session& session)
    : session_(session),
      scores_(readOnlyTable("Scores")),
      charts_(new ChartGrid),
      doubtful_(readOnlyTable("Least certain rows")) {
  scores_->setToolTip("RMSE is the typical error. NLL also judges the bands; lower is better for both.");
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(6, 6, 6, 6);
  column->addWidget(scores_);
  column->addWidget(charts_, 3);
  column->addWidget(doubtful_, 1);
  doubtful_->setToolTip("The fitted rows whose class is least certain when they are left out");
  doubtful_->hide();
  fitHeightToRows(scores_);
  session.watch([this] { refreshIfShown(); });
}

Sheet DiagnosticsPage::sheet() const { return charts_->sheet(); }

void DiagnosticsPage::refresh() {
  if (!changes(shown_, session_.results().diagnostics)) return;
  charts_->setSheet(shown_ ? diagnosticsSheet(*shown_) : Sheet());
  doubtful_->setVisible(shown_ && shown_->classes);
  if (!shown_) return scores_->setRowCount(0);
  shown_->classes ? showClasses(*shown_->classes, shown_->data->dataset) : showScores(*shown_);
}

void DiagnosticsPage::showClasses(const ClassDiagnostics& diagnostics, const Dataset& dataset) {
  constexpr Index kMostDoubtful = 50;
  QList<QStringList> rows{scoreRow("Leave-one-out", diagnostics.leaveOneOut)};
  if (!diagnostics.heldOut.actual.empty()) rows.push_back(scoreRow("Held out", diagnostics.heldOut));
  fillTable(scores_, {"Validation", "On", "Accuracy", "NLL"}, rows);
  fitHeightToRows(scores_);

  const ClassValidation& all = diagnostics.leaveOneOut;
  rows.clear();
  for (const Index place : all.byConfidence()) {
    if (rows.size() == kMostDoubtful) break;
    rows.push_back({QString::number(all.rows[place] + 1), toQt(dataset.targetNames[all.predicted[place]]),
                    percent(all.confidence(place)), toQt(dataset.targetNames[all.actual[place]]),
                    percent(all.probabilities(place, all.actual[place]))});
  }
  fillTable(doubtful_, {"Least certain row", "Predicted", "Its probability", "Actual", "Its probability"},
            rows);
}

void DiagnosticsPage::showScores(const Diagnostics& diagnostics) {
  QList<QStringList> rows{scoreRow("Leave-one-out", diagnostics.leaveOneOut)};
  if (!diagnostics.heldOut.actual.empty()) rows.push_back(scoreRow("Held out", diagnostics.heldOut));
  fillTable(scores_,
            {"Validation", "On", "RMSE of " + toQt(modelledName(diagnostics.data->dataset)), "NLL",
             "Inside the 95% band"},
            rows);
  fitHeightToRows(scores_);
}

}  // namespace gpscope::ui
