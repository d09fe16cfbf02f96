#include "app/fit_report.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace gpscope::app {
namespace {

std::vector<std::string> inputNames(const Dataset& dataset) {
  std::vector<std::string> names(dataset.inputs.size());
  std::ranges::transform(dataset.inputs, names.begin(), &Input::name);
  return names;
}

Json parametersAsJson(const FitReport& report) {
  const std::vector<std::string> names = parameterNames(report.fit.model);
  const std::vector<Parameter> parameters = parametersOf(report.fit.model);
  Json entries = Json::array();
  for (std::size_t i = 0; i < names.size(); ++i) {
    entries.push_back(
        {{"name", names[i]}, {"value", parameters[i].value.value()}, {"fixed", parameters[i].fixed}});
    if (!report.gradient.empty() && !parameters[i].fixed) entries.back()["gradient"] = report.gradient[i];
  }
  return entries;
}

Json scoresAsJson(const Validation& validation) {
  const Scores scores = validation.scores();
  return {{"rows", validation.rows.size()},
          {"rmse", scores.rmse},
          {"nll", scores.nll},
          {"coverage95", scores.coverage95}};
}

/// Those of the first target, and with several also those of each.
Json scoresAsJson(std::span<const Validation> validations, const Dataset& dataset) {
  Json json = scoresAsJson(validations.front());
  for (std::size_t i = 0; validations.size() > 1 && i < validations.size(); ++i)
    json["by_target"][dataset.targetNames[i]] = scoresAsJson(validations[i]);
  return json;
}

Json scoresAsJson(const ClassValidation& validation) {
  Json json{{"rows", validation.rows.size()}, {"accuracy", validation.accuracy()}, {"nll", validation.nll()}};
  const Matrix counts = validation.confusion();
  for (Index actual = 0; actual < counts.rows(); ++actual) {
    for (Index predicted = 0; predicted < counts.columns(); ++predicted)
      json["confusion"][actual][predicted] = std::lround(counts(actual, predicted));
  }
  return json;
}

/// "along \"depth\"", for a length that belongs to one input.
std::string inputOfLength(const FitReport& report, std::size_t parameter) {
  const Kernel& kernel = report.fit.model.kernel;
  const std::vector<ParameterId> ids = parameterIds(kernel);
  if (parameter == ids.size() || ids[parameter].role != Role::length) return {};
  const Term& term = kernel.terms[ids[parameter].term];
  if (term.sharedLength) return {};
  const Input& input = report.dataset.inputs[term.inputs[ids[parameter].length]];
  return fmt::format("  {}along {}", countsDays(input.type) && term.kind != TermKind::periodic ? "days " : "",
                     quote(input.name));
}

std::string parametersAsText(const FitReport& report) {
  const std::vector<std::string> names = parameterNames(report.fit.model);
  const std::vector<Parameter> parameters = parametersOf(report.fit.model);
  const std::size_t width = std::ranges::max(names, {}, &std::string::size).size();
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    text += fmt::format("  {:{}}  {:>12.6g}", names[i], width, parameters[i].value.value());
    if (parameters[i].fixed) {
      text += "  fixed";
    } else if (!report.gradient.empty()) {
      text += fmt::format("  gradient {:<10.3g}", report.gradient[i]);
    }
    text += inputOfLength(report, i) + '\n';
  }
  return text;
}

std::string line(std::string_view label, std::string_view value) {
  return fmt::format("{:16}{}\n", label, value);
}

std::string scoresAsText(std::string_view label, std::span<const Validation> validations,
                         const Dataset& dataset) {
  std::string text;
  for (std::size_t target = 0; const Validation& validation : validations) {
    const auto [rmse, nll, coverage] = validation.scores();
    const std::string name = validations.size() > 1 ? quote(dataset.targetNames[target++]) + ": " : "";
    const std::string rows = countOf(std::ssize(validation.rows), "row");
    text += line(text.empty() ? label : "",
                 std::isnan(nll)
                     ? fmt::format("{}RMSE {:.4g} on {}", name, rmse, rows)
                     : fmt::format("{}RMSE {:.4g}, NLL {:.4g}, {:.1f}% of {} inside the 95% observation band",
                                   name, rmse, nll, 100 * coverage, rows));
  }
  return text;
}

std::string scoresAsText(std::string_view label, const std::optional<ClassValidation>& validation) {
  if (!validation) return {};
  const double nll = validation->nll();
  return line(label, fmt::format("{:.2f}% of {} right{}", 100 * validation->accuracy(),
                                 countOf(std::ssize(validation->rows), "row"),
                                 std::isnan(nll) ? "" : fmt::format(", NLL {:.4g}", nll)));
}

std::string relevanceAsText(const FitReport& report) {
  std::vector<Index> order = sequence(std::ssize(report.relevance));
  std::ranges::stable_sort(order, std::greater(), [&](Index i) { return report.relevance[i]; });
  std::string text;
  for (const Index i : order) {
    text +=
        line(text.empty() ? "Relevance" : "", fmt::format("{:5.1f}%  {}", 100 * report.relevance[i],
                                                          quote(report.dataset.variables[i].heading.name)));
  }
  return text;
}

}  // namespace

std::vector<std::string> FitReport::notes() const {
  std::vector<std::string> all = dataset.notes;
  all.append_range(fit.notes);
  const auto& scored = classesLeftOut ? classesLeftOut : classesInFolds ? classesInFolds : testClasses;
  if (const std::vector<Index> missed = scored ? scored->neverFound() : std::vector<Index>(); !missed.empty())
    all.push_back(fmt::format("No scored row of {} is predicted rightly.", dataset.listOfClasses(missed)));
  if (dataset.logTarget)
    all.emplace_back("The likelihood, the variances and any scores are those of the target's logarithm.");
  return all;
}

Json asJson(const FitReport& report) {
  const Model& model = report.fit.model;
  Json json{{"rows", report.dataset.training.count()},
            {"inputs", inputNames(report.dataset)},
            {"target", report.dataset.targetName},
            {"kernel", toString(model.kernel)},
            {"noise", model.noise.value.value()},
            {"jitter", model.jitter},
            {"log_marginal_likelihood", report.fit.logLikelihood},
            {"parameters", parametersAsJson(report)},
            {"solver", nameOf(report.fit.method.solver())},
            {"device", report.fit.method.lanes.device},
            {"tile_size", report.fit.method.tiling ? report.fit.method.tiling->tileSize : 0},
            {"streamed", report.fit.method.isStreamed},
            {"choice", report.fit.method.reason},
            {"seconds", report.fit.seconds},
            {"notes", report.notes()}};
  const Dataset& dataset = report.dataset;
  if (dataset.targetNames.size() > 1)
    json[dataset.hasClasses() ? "classes" : "targets"] = dataset.targetNames;
  if (!report.leaveOneOut.empty()) json["loo"] = scoresAsJson(report.leaveOneOut, dataset);
  if (!report.folds.empty()) json["folds"] = scoresAsJson(report.folds, dataset);
  if (!report.test.empty()) json["test"] = scoresAsJson(report.test, dataset);
  if (report.classesLeftOut) json["loo"] = scoresAsJson(*report.classesLeftOut);
  if (report.classesInFolds) json["folds"] = scoresAsJson(*report.classesInFolds);
  if (report.testClasses) json["test"] = scoresAsJson(*report.testClasses);
  for (std::size_t i = 0; i < report.relevance.size(); ++i)
    json["relevance"][report.dataset.variables[i].heading.name] = report.relevance[i];
  if (report.optimised) json["losses"] = report.fit.losses;
  return json;
}

std::string asText(const FitReport& report) {
  const Dataset& dataset = report.dataset;
  std::vector<std::string> inputs = inputNames(dataset);
  std::ranges::transform(inputs, inputs.begin(), quote);
  std::vector<std::string> targets = dataset.targetNames;
  std::ranges::transform(targets, targets.begin(), quote);
  const std::string subject = dataset.hasClasses()
                                  ? fmt::format("{} classes of {}", targets.size(), quote(dataset.targetName))
                                  : listOf(targets);
  std::string text = line(
      "Data", fmt::format("{} on {}, {}", subject, listOf(inputs), countOf(dataset.training.count(), "row")));
  text += line("Kernel", toString(report.fit.model.kernel, 6)) + parametersAsText(report);
  if (!std::isnan(report.fit.logLikelihood))
    text += line("Log likelihood", fmt::format("{:.3f}", report.fit.logLikelihood));
  text += scoresAsText("Leave-one-out", report.leaveOneOut, dataset) +
          scoresAsText("Leave-one-out", report.classesLeftOut);
  text += scoresAsText("Folds", report.folds, dataset) + scoresAsText("Folds", report.classesInFolds);
  text += scoresAsText("Held out", report.test, dataset) + scoresAsText("Held out", report.testClasses);
  text += relevanceAsText(report);
  const Method& method = report.fit.method;
  text += line("Computed",
               fmt::format("in {} on {}, by the {} solver{}{}", formatDuration(report.fit.seconds),
                           method.lanes.device, nameOf(method.solver()),
                           method.tiling ? fmt::format(" with tiles of {}", method.tiling->tileSize) : "",
                           method.isStreamed ? ", streamed from host memory" : ""));
  for (const std::string& note : report.notes()) text += line("Note", note);
  return text;
}

}  // namespace gpscope::app
