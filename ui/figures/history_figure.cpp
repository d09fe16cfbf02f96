#include "ui/figures/model_layers.hpp"
#include "ui/state/history.hpp"

namespace gpscope::ui {

Figure historyFigure(const FitHistory& history, const Results& present, const ViewSettings& view) {
  constexpr std::size_t kMostCurves = 6;
  const Curve* curve = present.curve.get();
  if (curve == nullptr || curve->mode != Mode::slice || !curve->component.empty()) return {.name = "Means"};
  Figure figure = modelSheet(present, view).figures.front();
  figure.name = "Means";
  std::erase_if(figure.layers, [](const Layer& layer) { return layer.ink != Ink::data; });
  for (auto fit = history.fits().rbegin();
       fit != history.fits().rend() && figure.layers.size() <= kMostCurves; ++fit) {
    const Curve* own = fit->results.curveFor(Mode::slice, curve->axis);
    if (own == nullptr || !own->component.empty() || !own->data->sharesAxesWith(*curve->data)) continue;
    Layer line{Mark::line, Ink::series, "Model " + std::to_string(fit->number), own->positions,
               own->prediction.median};
    line.hue = static_cast<int>(fit->number - 1);
    figure.layers.push_back(std::move(line));
  }
  return figure;
}

}  // namespace gpscope::ui
