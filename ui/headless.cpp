#include "ui/headless.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "ui/application.hpp"
#include "ui/figures/figures.hpp"
#include "ui/figures/timeline_figures.hpp"
#include "ui/plot/ticks.hpp"
#include "ui/state/analyses.hpp"
#include "ui/state/job.hpp"
#include "ui/state/parameters.hpp"

namespace gpscope::ui {
namespace {

/// The place of a figure in the sheet of diagnostics, or past its end.
std::size_t placeAmongDiagnostics(std::string_view figure) {
  const std::span names = std::span(kFigureNames).subspan(4, 5);
  return std::ranges::find(names, figure) - names.begin();
}

Index variableCalled(const std::string& name, const Prepared& data) {
  Table headings{"The model"};
  for (const Variable& variable : data.dataset.variables) headings.columns.push_back(variable.heading);
  return headings.resolve(name);
}

void moveTo(CurveChoice& curve, const std::string& assignment, const Prepared& data) {
  const std::size_t equals = assignment.rfind('=');
  if (equals == std::string::npos) throw InputError(quote(assignment) + " is not of the form INPUT=VALUE.");
  const Index variable = variableCalled(assignment.substr(0, equals), data);
  curve.point = pointOf(curve, data);
  curve.point[variable] =
      parseValue(assignment.substr(equals + 1), axisFor(data.dataset.variables[variable].heading));
}

CurveChoice choiceFor(CurveChoice curve, const FigureRequest& request, const Prepared& data) {
  const auto* mode = std::ranges::find(kModeNames, request.figure);
  const CurveChoice saved = curve;
  if (mode != kModeNames.end()) curve.mode = static_cast<Mode>(mode - kModeNames.begin());
  if (mode != kModeNames.end() && curve.mode != modeOf(curve, data))
    throw InputError("A " + request.figure + " needs two inputs or more.");
  if (!request.along.empty())
    curve.axis = request.along == "rows" ? kRowAxis : variableCalled(request.along, data);
  if (!request.against.empty()) curve.secondAxis = variableCalled(request.against, data);
  if (mode == kModeNames.end() && !request.along.empty())
    curve.mode = request.against.empty() ? Mode::slice : Mode::map;
  if (curve.axis != saved.axis || curve.secondAxis != saved.secondAxis ||
      modeOf(curve, data) != modeOf(saved, data))
    curve.range = curve.height = std::nullopt;
  for (const std::string& assignment : request.at) moveTo(curve, assignment, data);
  if (request.component) curve.component = request.component;
  if (!request.samples.empty())
    curve.samples = request.samples == "prior" ? Belief::prior : Belief::posterior;
  if (request.from.empty() && request.to.empty()) return curve;

  curve.axis = modeOf(curve, data) == Mode::map ? mapAxesOf(curve, data).first : axisOf(curve, data);
  const Axis axis = curve.axis == kRowAxis ? Axis() : axisFor(data.dataset.variables[*curve.axis].heading);
  const Limits usual = rangeOf(curve, data);
  curve.range = {request.from.empty() ? usual.low : parseValue(request.from, axis),
                 request.to.empty() ? usual.high : parseValue(request.to, axis)};
  if (!curve.range->isDrawable()) throw InputError("The plot must end after it starts.");
  return curve;
}

Sheet traceSheet(std::string_view figure, const Lanes& lanes, Monitor& monitor) {
  constexpr int kColumns = 2000;
  const std::vector<TraceEvent> events = monitor.drain();
  Track track{events, lanes, {}};
  for (const TraceEvent& event : events) track.span.include(std::array{event.start, event.end});
  if (figure == "tiles") return {{tileFigure(tilesAt(events, track.span.high))}};
  return {{timelineFigure({&track, 1}, {}, kColumns, LaneLabels::withIdleShare)}};
}

Sheet sheetFor(std::string_view figure, const Results& results, const ViewSettings& view, Monitor& monitor) {
  if (figure == "timeline" || figure == "tiles")
    return traceSheet(figure, results.fitted->fit.method.lanes, monitor);
  if (view.page == Page::likelihood) return {{landscapeFigure(*results.landscape)}};
  if (view.page != Page::diagnostics) return modelSheet(results, view);
  Sheet sheet = diagnosticsSheet(*results.diagnostics);
  if (figure == "diagnostics") return sheet;
  if (results.diagnostics->classes)
    throw InputError("For classes, the figures of the diagnostics come together, as --figure diagnostics.");
  if (placeAmongDiagnostics(figure) == sheet.figures.size())
    throw InputError("Relevance needs two inputs or more.");
  return {{sheet.figures[placeAmongDiagnostics(figure)]}};
}

}  // namespace

std::string drawFigure(Project project, const FigureRequest& request, const RunOptions& run,
                       Monitor& monitor) {
  const Document document = toDocument(std::move(project));
  if (!hasEveryValue(document.model))
    throw InputError("The project has not been fitted. Run gpscope fit on it, with --save.");
  Results results{std::make_shared<const Prepared>(prepare(document))};
  ViewSettings view = document.view;
  view.curve = choiceFor(view.curve, request, *results.data);
  if (request.component && !componentOf(view.curve, document.model.kernel))
    throw InputError("The kernel is not a sum with that many components.");
  view.page = request.figure == "diagnostics" || placeAmongDiagnostics(request.figure) < 5 ? Page::diagnostics
                                                                                           : Page::plot;
  if (request.figure == "likelihood") view.page = Page::likelihood;

  Regressor regressor;
  const Channel channel{
      [&] { return view; }, [&](const Results& latest) { results = latest; }, {}, [](double) {}};
  RunOptions options = run;
  options.needsTiles = request.figure == "tiles";
  runJob({document, options, {Optimiser::none}, results}, channel, regressor, monitor);
  const Sheet sheet = sheetFor(request.figure, results, view, monitor);
  const Application application(Application::Display::unused);
  return render(sheet, request.image);
}

}  // namespace gpscope::ui
