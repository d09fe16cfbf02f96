#include "ui/pages/plot_page.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>

#include "core/errors.hpp"
#include "data/csv_writer.hpp"
#include "ui/figures/figures.hpp"
#include "ui/plot/chart_grid.hpp"
#include "ui/plot/ticks.hpp"
#include "ui/state/choices.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

// A list of choices begins with "none of them".
template <class Choice>
std::optional<Choice> choiceAt(int index) {
  return index > 0 ? std::optional(static_cast<Choice>(index - 1)) : std::nullopt;
}

template <class Choice>
int indexOf(std::optional<Choice> choice) {
  return choice ? static_cast<int>(*choice) + 1 : 0;
}

}  // namespace

PlotPage::PlotPage(Session& session)
    : session_(session),
      mode_(
          comboBox("Mode", "A slice along one input, maps over two, or a profiler with a slice for each", 6)),
      axis_(comboBox("Axis", "What the plot runs along")),
      secondAxis_(comboBox("Second axis", "What runs up the maps")),
      component_(comboBox("Component", "The whole model, or one term of the kernel's sum")),
      samples_(comboBox("Samples", "Functions drawn at random, before or after seeing the data")),
      redraw_(button("Redraw", "Draw other samples")),
      goal_(comboBox("Suggest", "Where to measure next")),
      charts_(new ChartGrid),
      range_(new QWidget),
      from_(named(new QLineEdit, "From", "Where the plot starts")),
      to_(named(new QLineEdit, "To", "Where the plot ends. Go past the data for a forecast.")),
      rangeError_(errorLabel("Range error")),
      hint_(plainLabel()),
      restore_(button("Restore all", "Bring back the excluded points")),
      reset_(button("Reset view", "Show all the data, through a typical point (Ctrl+0)")),
      nextPoints_(new QWidget),
      table_(readOnlyTable("Suggested points")),
      copy_(button("Copy", "Copy the table as CSV, with every digit")) {
  mode_->addItems({"Slice", "Map", "Profiler"});
  samples_->addItems({"No samples", "Prior samples", "Posterior samples"});
  goal_->addItems({"No suggestions", "Where least known", "For a maximum", "For a minimum"});
  layOut();
  connectControls();
  session.watch([this] { refreshIfShown(); });
}

Sheet PlotPage::sheet() const { return charts_->sheet(); }

void PlotPage::zoom(double factor) {
  if (isVisible() && !charts_->charts().empty()) charts_->charts().front()->zoom(factor);
}

void PlotPage::resetView() {
  edit([](ViewSettings& view) {
    view.curve.range = view.curve.height = std::nullopt;
    view.curve.point.clear();
  });
}

void PlotPage::layOut() {
  for (QComboBox* box : {samples_, goal_}) box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  for (QLineEdit* box : {from_, to_}) box->setFixedWidth(13 * fontMetrics().horizontalAdvance('0'));
  range_->setLayout(inRow({new QLabel("From"), from_, new QLabel("to"), to_}));
  nextPoints_->setLayout(inRow({table_, copy_}));
  for (const QWidget* row : {range_, nextPoints_}) row->layout()->setContentsMargins({});
  nextPoints_->layout()->setAlignment(copy_, Qt::AlignTop);
  for (QWidget* widget :
       std::initializer_list<QWidget*>{mode_, axis_, secondAxis_, component_, redraw_, restore_, nextPoints_})
    widget->hide();
  charts_->setMinimumHeight(10 * fontMetrics().height());
  hint_->setForegroundRole(QPalette::PlaceholderText);
  hint_->setWordWrap(false);
  QHBoxLayout* below = inRow({range_, hint_, restore_, reset_});
  below->setStretchFactor(hint_, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(6, 6, 6, 6);
  column->setSpacing(4);
  column->addLayout(inRow({mode_, axis_, secondAxis_, component_, samples_, redraw_, goal_, nullptr}));
  column->addWidget(charts_, 1);
  column->addWidget(rangeError_);
  column->addLayout(below);
  column->addWidget(nextPoints_);
}

void PlotPage::connectControls() {
  const auto onChoice = [this](QComboBox* box, void (*choose)(ViewSettings&, int)) {
    connect(box, &QComboBox::activated, this,
            [this, choose](int index) { edit([&](ViewSettings& view) { choose(view, index); }); });
  };
  onChoice(mode_, [](ViewSettings& view, int index) {
    view.curve.mode = static_cast<Mode>(index);
    view.curve.range = view.curve.height = std::nullopt;
  });
  onChoice(secondAxis_, [](ViewSettings& view, int index) {
    view.curve.secondAxis = index;
    view.curve.height.reset();
  });
  connect(axis_, &QComboBox::activated, this, [this](int index) {
    const Index axis = index - (mode_->currentIndex() == static_cast<int>(Mode::slice) ? 1 : 0);
    edit([&](ViewSettings& view) {
      if (mode_->currentIndex() == static_cast<int>(Mode::map) && !view.curve.secondAxis)
        view.curve.secondAxis = secondAxis_->currentIndex();
      if (changes(view.curve.axis, axis)) view.curve.range = view.curve.height = std::nullopt;
    });
  });
  for (const QLineEdit* box : {from_, to_})
    connect(box, &QLineEdit::editingFinished, this, &PlotPage::takeTypedRange);
  onChoice(component_, [](ViewSettings& view, int index) { view.curve.component = choiceAt<Index>(index); });
  onChoice(samples_, [](ViewSettings& view, int index) { view.curve.samples = choiceAt<Belief>(index); });
  onChoice(goal_, [](ViewSettings& view, int index) { view.goal = choiceAt<Goal>(index); });
  connect(redraw_, &QPushButton::clicked, this,
          [this] { edit([](ViewSettings& view) { ++view.curve.seed; }); });
  connect(restore_, &QPushButton::clicked, this, [this] { session_.setExcludedRows({}); });
  connect(reset_, &QPushButton::clicked, this, &PlotPage::resetView);
  connect(copy_, &QPushButton::clicked, this, &PlotPage::copyNextPoints);
}

void PlotPage::edit(const std::function<void(ViewSettings&)>& change) {
  ViewSettings view = session_.document().view;
  change(view);
  session_.setView(view);
}

Gestures PlotPage::gesturesFor(Index chart) {
  const Prepared& data = *shownResults_.data;
  const Mode mode = modeOf(shownChoice(), data);
  if (mode == Mode::profiler) {
    return {.drag = [this, variable = profiledVariables(shownChoice(), data).begin + chart](double x) {
      movePoint(variable, x);
    }};
  }
  return {.zoom = [this](std::optional<Limits> range,
                         std::optional<Limits> height) { chooseRange(range, height); },
          .movesBothAxes = mode == Mode::map || shownChoice().height,
          .clickPoint = [this](Index row) { session_.toggleRow(row); }};
}

void PlotPage::chooseRange(std::optional<Limits> range, std::optional<Limits> height) {
  edit([&](ViewSettings& view) {
    view.curve.axis = axisOf(shownChoice(), *shownResults_.data);
    view.curve.range = range;
    view.curve.height = height;
  });
}

void PlotPage::takeTypedRange() {
  if ((!from_->isModified() && !to_->isModified()) || charts_->charts().empty()) return;
  const Axis& axis = charts_->charts().front()->figure().x;
  const auto valueOf = [&](const QLineEdit* box, double shown) {
    return box->isModified() ? parseValue(box->text().toStdString(), axis) : shown;
  };
  try {
    const Limits range{valueOf(from_, axis.limits.low), valueOf(to_, axis.limits.high)};
    if (!range.isDrawable()) throw InputError("The plot must end after it starts.");
    for (QLineEdit* box : {from_, to_}) box->setModified(false);
    showError(rangeError_, {});
    chooseRange(range, shownChoice().height);
  } catch (const InputError& error) {
    showError(rangeError_, error.what());
  }
}

void PlotPage::movePoint(Index variable, double value) {
  const Prepared& data = *shownResults_.data;
  const Limits extent = extentOf(data, variable);
  edit([&](ViewSettings& view) {
    view.curve.point = pointOf(view.curve, data);
    view.curve.point[variable] =
        allowedValue(data.dataset.variables[variable], std::clamp(value, extent.low, extent.high));
  });
}

void PlotPage::copyNextPoints() const {
  QGuiApplication::clipboard()->setText(toQt(toCsv(shownResults_.nextPoints->columns)));
}

void PlotPage::refresh() {
  const Results& results = session_.results();
  const ViewSettings& view = session_.document().view;
  const bool hasNewResults = changes(
      shownResults_, {.data = results.data, .curve = results.curve, .nextPoints = results.nextPoints});
  if (changes(shownView_, view) || hasNewResults) {
    charts_->setSheet(modelSheet(results, view));
    for (Index i = 0; InteractiveChart* chart : charts_->charts()) chart->setGestures(gesturesFor(i++));
    if (results.data) showRange(modeOf(shownChoice(), *results.data));
    if (results.nextPoints) showNextPoints(*results.nextPoints);
    nextPoints_->setVisible(view.goal && results.nextPoints);
  }
  if (!results.data) return;
  showAxes(*results.data);
  showControls(*results.data, view);
}

void PlotPage::showAxes(const Prepared& data) {
  const Mode mode = modeOf(shownChoice(), data);
  const Index count = std::ssize(data.dataset.variables);
  mode_->setCurrentIndex(static_cast<int>(mode));
  mode_->setVisible(count > 1);
  QStringList along(mode == Mode::slice ? 1 : 0, "Over the rows");
  QStringList against;
  for (const Variable& variable : data.dataset.variables) {
    along.push_back((mode == Mode::profiler ? "Around " : "Along ") + toQt(variable.heading.name));
    against.push_back("Against " + toQt(variable.heading.name));
  }
  const Index axis = mode == Mode::map ? mapAxesOf(shownChoice(), data).first : axisOf(shownChoice(), data);
  showChoices(axis_, along,
              static_cast<int>(mode == Mode::slice ? axis - kRowAxis : std::max<Index>(axis, 0)));
  axis_->setVisible(mode == Mode::profiler ? profiledVariables(shownChoice(), data).size() < count
                                           : count > 1 || axis == kRowAxis);
  if (mode == Mode::map)
    showChoices(secondAxis_, against, static_cast<int>(mapAxesOf(shownChoice(), data).second));
  secondAxis_->setVisible(mode == Mode::map);
}

void PlotPage::showRange(Mode mode) {
  const Axis& axis = charts_->charts().front()->figure().x;
  range_->setVisible(mode == Mode::slice && axis.categories.empty());
  hint_->setText(mode == Mode::profiler ? "Drag in any plot to move the point."
                                        : "Scroll or right-drag to zoom; drag to pan.");
  for (const auto& [box, value] : {std::pair(from_, axis.limits.low), {to_, axis.limits.high}}) {
    if (box->isModified() && box->hasFocus()) continue;
    box->setText(toQt(formatValue(value, axis)));
    box->setCursorPosition(0);
  }
}

void PlotPage::showControls(const Prepared& data, const ViewSettings& view) {
  const Kernel& kernel = session_.model().kernel;
  QStringList parts{"Whole model"};
  for (const Expression& part : components(kernel)) parts.push_back(toQt(componentName(kernel, part)));
  const std::optional<Index> component = componentOf(view.curve, kernel);
  showChoices(component_, parts, indexOf(component));
  component_->setVisible(components(kernel).size() > 1);

  samples_->setCurrentIndex(indexOf(view.curve.samples));
  samples_->setEnabled(!component);
  samples_->setVisible(modeOf(shownChoice(), data) == Mode::slice);
  redraw_->setVisible(view.curve.samples && !component && !samples_->isHidden());
  goal_->setCurrentIndex(indexOf(view.goal));
  goal_->setVisible(!data.dataset.hasClasses());
  restore_->setVisible(!session_.document().data.excludedRows.empty());
  reset_->setEnabled(view.curve.range || view.curve.height || !view.curve.point.empty());
}

void PlotPage::showNextPoints(const NextPoints& next) {
  QStringList headings;
  QList<QStringList> rows(std::ssize(next.columns.front().values));
  for (const Column& column : next.columns) {
    headings.push_back(toQt(column.name));
    for (Index i = 0; i < rows.size(); ++i) {
      rows[i].push_back(toQt(formatValue(column.values[i], axisFor(column))));
    }
  }
  fillTable(table_, headings, rows);
  fitHeightToRows(table_);
}

}  // namespace gpscope::ui
