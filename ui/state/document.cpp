#include "ui/state/document.hpp"

#include <fmt/format.h>

#include <array>

#include "core/text.hpp"
#include "import/records.hpp"

namespace gpscope::ui {
namespace {

using Entries = std::map<std::string, std::string>;

// In the order of each enumeration.
constexpr std::array<std::string_view, 2> kBeliefNames{"prior", "posterior"};
constexpr std::array<std::string_view, 3> kGoalNames{"uncertainty", "maximum", "minimum"};
constexpr std::array<std::string_view, 8> kPageNames{"plot",      "diagnostics", "likelihood", "history",
                                                     "baselines", "timeline",    "compare",    "hardware"};

template <class Enum>
std::optional<Enum> named(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

std::optional<Limits> limitsFrom(const std::string& low, const std::string& high) {
  const Limits limits{parseNumber(low).value_or(kMissing), parseNumber(high).value_or(kMissing)};
  return limits.isDrawable() ? std::optional(limits) : std::nullopt;
}

std::vector<double> numbersIn(const std::string& text) {
  std::vector<double> numbers;
  RecordReader record(text, {});
  record.next();
  for (const std::string_view field : record.fields()) numbers.push_back(parseNumber(field).value_or(0));
  return numbers;
}

ViewSettings viewFrom(Entries entries) {
  return {.curve = {.axis = entries["axis"] == "rows" ? kRowAxis : parseInteger(entries["axis"]),
                    .range = limitsFrom(entries["from"], entries["to"]),
                    .component = parseInteger(entries["component"]),
                    .samples = named<Belief>(kBeliefNames, entries["samples"]),
                    .seed = static_cast<std::uint64_t>(parseInteger(entries["seed"]).value_or(kDefaultSeed)),
                    .mode = named<Mode>(kModeNames, entries["mode"]),
                    .secondAxis = parseInteger(entries["second_axis"]),
                    .height = limitsFrom(entries["bottom"], entries["top"]),
                    .point = numbersIn(entries["point"])},
          .goal = named<Goal>(kGoalNames, entries["suggest"]),
          .page = named<Page>(kPageNames, entries["page"]).value_or(Page::plot),
          .landscape = {{parseInteger(entries["likelihood_across"]).value_or(-1),
                         parseInteger(entries["likelihood_up"]).value_or(-1)}}};
}

Entries entriesOf(const ViewSettings& view) {
  const CurveChoice& curve = view.curve;
  Entries entries;
  entries["page"] = kPageNames.at(static_cast<std::size_t>(view.page));
  entries["seed"] = std::to_string(static_cast<Index>(curve.seed));
  if (curve.axis) entries["axis"] = curve.axis == kRowAxis ? "rows" : std::to_string(*curve.axis);
  if (curve.range) entries["from"] = fmt::format("{}", curve.range->low);
  if (curve.range) entries["to"] = fmt::format("{}", curve.range->high);
  if (curve.height) entries["bottom"] = fmt::format("{}", curve.height->low);
  if (curve.height) entries["top"] = fmt::format("{}", curve.height->high);
  if (curve.mode) entries["mode"] = kModeNames.at(static_cast<std::size_t>(*curve.mode));
  if (curve.secondAxis) entries["second_axis"] = std::to_string(*curve.secondAxis);
  if (!curve.point.empty()) entries["point"] = fmt::format("{}", fmt::join(curve.point, ","));
  if (curve.component) entries["component"] = std::to_string(*curve.component);
  if (curve.samples) entries["samples"] = kBeliefNames.at(static_cast<std::size_t>(*curve.samples));
  if (view.goal) entries["suggest"] = kGoalNames.at(static_cast<std::size_t>(*view.goal));
  if (const auto [across, up] = view.landscape.parameters; across >= 0) {
    entries["likelihood_across"] = std::to_string(across);
    entries["likelihood_up"] = std::to_string(up);
  }
  return entries;
}

}  // namespace

Document toDocument(Project project) {
  return {std::make_shared<const Table>(std::move(project.table)), std::move(project.data),
          std::move(project.model), viewFrom(std::move(project.view))};
}

Project toProject(const Document& document) {
  return {*document.table, document.data, document.model, entriesOf(document.view)};
}

bool haveSameAxes(const DataOptions& a, const DataOptions& b) {
  return a.inputs == b.inputs && a.target == b.target && a.classify == b.classify && a.noiseSd == b.noiseSd &&
         a.lags == b.lags;
}

}  // namespace gpscope::ui
