#include "ui/pages/likelihood_page.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>

#include "ui/figures/figures.hpp"
#include "ui/plot/interactive_chart.hpp"
#include "ui/state/landscape.hpp"
#include "ui/state/parameters.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {

LikelihoodPage::LikelihoodPage(Session& session)
    : session_(session),
      parameters_{comboBox("Parameter across", "The hyperparameter along the horizontal axis", 22),
                  comboBox("Parameter up", "The hyperparameter along the vertical axis", 22)},
      allRows_(checkBox("All rows", "Use every row for each of the map's 1,024 fits, and not a sample")),
      chart_(new InteractiveChart) {
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(6, 6, 6, 6);
  column->addLayout(inRow({new QLabel("Across"), parameters_[0], new QLabel("Up"), parameters_[1], allRows_,
                           nullptr, new QLabel("Click the map to set the model.")}));
  column->addWidget(chart_, 1);
  for (const std::size_t axis : {0, 1})
    connect(parameters_.at(axis), &QComboBox::activated, this,
            [this, axis](int index) { chooseParameter(axis, index); });
  connect(allRows_, &QCheckBox::clicked, this,
          [this](bool isOn) { edit([&](LandscapeChoice& choice) { choice.hasAllRows = isOn; }); });
  const auto zoom = [this](std::optional<Limits> range, std::optional<Limits> height) {
    edit([&](LandscapeChoice& choice) { std::tie(choice.range, choice.height) = std::pair(range, height); });
  };
  chart_->setGestures(
      {.zoom = zoom, .movesBothAxes = true, .click = [this](double x, double y) { moveModel(x, y); }});
  session.watch([this] { refreshIfShown(); });
}

Sheet LikelihoodPage::sheet() const { return {{chart_->figure()}}; }

void LikelihoodPage::chooseParameter(std::size_t axis, Index parameter) {
  const std::optional<Model> model = session_.boundModel();
  if (!model) return;
  edit([&](LandscapeChoice& choice) {
    choice = {parametersShown(choice, *model), choice.hasAllRows};
    Index& other = choice.parameters.at(1 - axis);
    const Index before = std::exchange(choice.parameters.at(axis), parameter);
    if (other == parameter) other = before;
  });
}

void LikelihoodPage::edit(const std::function<void(LandscapeChoice&)>& change) {
  ViewSettings view = session_.document().view;
  change(view.landscape);
  session_.setView(view);
}

void LikelihoodPage::moveModel(double across, double up) {
  const std::shared_ptr<const Landscape>& landscape = session_.results().landscape;
  const std::optional<Model> model = session_.boundModel();
  if (landscape && model && parameterNames(*model) == parameterNames(landscape->model))
    session_.setModel(modelAt(*landscape, *model, across, up));
}

void LikelihoodPage::refresh() {
  const LandscapeChoice& choice = session_.document().view.landscape;
  if (const std::optional<Model> model = session_.boundModel()) {
    const Prepared& data = *session_.results().data;
    QStringList titles;
    for (const ParameterInfo& info : describeParameters(*model, data)) titles.push_back(toQt(info.title()));
    for (const std::size_t axis : {0, 1})
      showChoices(parameters_.at(axis), titles, static_cast<int>(parametersShown(choice, *model).at(axis)));
    allRows_->setVisible(data.dataset.training.count() > kLandscapeRows);
  }
  allRows_->setChecked(choice.hasAllRows);
  const std::shared_ptr<const Landscape>& landscape = session_.results().landscape;
  if (changes(shown_, landscape))
    chart_->setFigure(orHint(landscape ? landscapeFigure(*landscape) : Figure{.name = "Likelihood map"},
                             "The map appears once the model has been fitted."));
}

}  // namespace gpscope::ui
