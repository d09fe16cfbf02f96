#include "ui/pages/history_page.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QTableWidget>

#include "ui/figures/figures.hpp"
#include "ui/plot/interactive_chart.hpp"
#include "ui/plot/ticks.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

QStringList rowOf(const PastFit& fit) {
  const Fitted& fitted = *fit.results.fitted;
  const Model& model = fitted.fit.model;
  const auto score = [&](double Scores::* member) {
    const double value = fit.leaveOneOut ? *fit.leaveOneOut.*member : kMissing;
    return std::isnan(value) ? "" : toQt(formatValue(value));
  };
  return {QString::number(fit.number),
          toQt(modelledName(fit.results.data->dataset)),
          QString::number(fit.results.data->dataset.variables.size()),
          QString::number(fitted.rows),
          QString::number(fitted.fit.logLikelihood, 'f', 3),
          score(&Scores::rmse),
          score(&Scores::nll),
          toQt(toString(model.noise, 3)),
          toQt(toString(model.kernel, 3))};
}

}  // namespace

HistoryPage::HistoryPage(Session& session)
    : session_(session),
      table_(readOnlyTable("Models")),
      keep_(button("Keep this model",
                   "Add the model as it is now. Those that Fit finds are added by themselves.")),
      return_(button("Return to it", "Go back to the selected model, with its choice of data")),
      chart_(new InteractiveChart) {
  table_->setSelectionBehavior(QTableWidget::SelectRows);
  table_->setSelectionMode(QTableWidget::SingleSelection);
  table_->setToolTip(
      "A higher likelihood is better, on the same rows and target. RMSE and NLL are by leave-one-out; lower "
      "is better.");
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(6, 6, 6, 6);
  column->addLayout(inRow({return_, keep_, nullptr}));
  column->addWidget(table_, 1);
  column->addWidget(chart_, 2);
  connect(keep_, &QPushButton::clicked, this, [this] { session_.keepFit(); });
  connect(return_, &QPushButton::clicked, this, &HistoryPage::returnToSelected);
  connect(table_, &QTableWidget::activated, this, &HistoryPage::returnToSelected);
  session.watch([this] { refreshIfShown(); });
}

Sheet HistoryPage::sheet() const { return {{chart_->figure()}}; }

void HistoryPage::returnToSelected() {
  const auto& fits = session_.history().fits();
  if (const int row = table_->currentRow(); row >= 0 && row < std::ssize(fits))
    session_.returnTo(PastFit(fits.end()[-1 - row]));
}

void HistoryPage::refresh() {
  const FitHistory& history = session_.history();
  keep_->setEnabled(session_.currentResults().fitted != nullptr);
  return_->setEnabled(!history.fits().empty());
  if (!changes(shown_, std::pair(history.revision(), session_.results().curve))) return;
  QList<QStringList> rows;
  for (const PastFit& fit : history.fits()) rows.push_front(rowOf(fit));
  fillTable(table_, {"Model", "Target", "Inputs", "Rows", "Log likelihood", "RMSE", "NLL", "Noise", "Kernel"},
            rows);
  if (table_->currentRow() < 0) table_->selectRow(0);
  chart_->setFigure(historyFigure(history, session_.results(), session_.document().view));
  chart_->setVisible(!chart_->figure().layers.empty());
}

}  // namespace gpscope::ui
