#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/output.hpp"
#include "app/shared_options.hpp"
#include "core/text.hpp"
#include "data/inspection.hpp"

namespace gpscope::app {
namespace {

/// A column of dates is described as the file has it, before any times were joined to it.
double asWritten(const Table& table, Index column, double value) {
  const auto isJoined = [&](Index i) {
    return i >= 0 && i < table.columnCount() && table.columns[i].isJoined;
  };
  const bool hasTimes =
      table.columns[column].type == ColumnType::date && (isJoined(column - 1) || isJoined(column + 1));
  return hasTimes ? std::floor(value) : value;
}

Json limitAsJson(const Column& column, double value) {
  if (std::isnan(value)) return {};
  return column.type == ColumnType::number ? Json(value) : Json(column.format(value));
}

Json columnAsJson(const Table& table, Index index, const ColumnFindings& findings) {
  const Column& column = table.columns[index];
  Json json{{"name", column.name},
            {"type", nameOf(countsDays(column.type) ? ColumnType::date : column.type)},
            {"missing", findings.missing},
            {"min", limitAsJson(column, asWritten(table, index, findings.minimum))},
            {"max", limitAsJson(column, asWritten(table, index, findings.maximum))},
            {"role", nameOf(findings.role)},
            {"rows_lost", findings.cost}};
  if (column.type == ColumnType::time) json["time_only"] = true;
  if (column.type == ColumnType::text) json["categories"] = column.categories;
  if (!column.unit.empty()) json["unit"] = column.unit;
  if (findings.suspectedCode) json["suspected_missing"] = findings.suspectedCode->value;
  if (!column.fault.empty()) json["problem"] = column.fault;
  return json;
}

Json settingsAsJson(const ImportOptions& found) {
  Json settings = Json::object();
  for (const ImportSetting& setting : importSettings()) {
    if (const std::string text = setting.get(found); text != kAutomatic)
      settings[std::string(setting.name)] = text;
  }
  return settings;
}

Json asJson(const Table& table, const Inspection& inspection) {
  Json json{{"rows", table.rowCount() - table.reading.emptyRows},
            {"complete_rows", inspection.completeRows},
            {"columns", Json::array()},
            {"settings", settingsAsJson(table.reading.found)},
            {"sheets", table.reading.sheets},
            {"rejected_rows", table.reading.rejectedRows},
            {"rejected", Json::array()},
            {"notes", inspection.notes}};
  for (Index i = 0; i < table.columnCount(); ++i)
    json["columns"].push_back(columnAsJson(table, i, inspection.columns[i]));
  for (const auto& [line, problem] : table.reading.rejections)
    json["rejected"].push_back({{"line", line}, {"problem", problem}});
  if (inspection.problem.empty()) return json;
  json["notes"].push_back(inspection.problem);
  json["problem"] = inspection.problem;
  return json;
}

std::string columnsAsText(const Table& table, const Inspection& inspection) {
  constexpr std::string_view kRow = "{:>4}  {:{}}  {:6}  {:6}  {:>9}  {:>9}  {}\n";
  const auto lengthOf = [](const Column& column) { return column.name.size(); };
  const std::size_t width =
      std::clamp<std::size_t>(lengthOf(*std::ranges::max_element(table.columns, {}, lengthOf)), 4, 40);
  std::string text = fmt::format(kRow, "", "Name", width, "Type", "Role", "Missing", "Rows lost", "Values");
  for (Index i = 0; i < table.columnCount(); ++i) {
    const Column& column = table.columns[i];
    const ColumnFindings& findings = inspection.columns[i];
    text += fmt::format(kRow, i + 1, column.name, width, nameOf(column.type), nameOf(findings.role),
                        findings.missing, findings.cost, describeValues(column, findings));
  }
  return text;
}

std::string asText(const Table& table, const Inspection& inspection) {
  constexpr std::size_t kMostListed = 20;
  std::string text =
      fmt::format("{}: {} of {}; {} with every value that is used\nRead with", table.source,
                  countOf(table.rowCount() - table.reading.emptyRows, "row"),
                  countOf(table.columnCount(), "column"), countOf(inspection.completeRows, "row"));
  const Json settings = settingsAsJson(table.reading.found);
  for (const auto& [name, value] : settings.items())
    text += fmt::format(" --{}={}", name, value.get<std::string>());
  text += (settings.empty() ? " no settings\n\n" : "\n\n") + columnsAsText(table, inspection) + '\n';
  const std::span listed =
      std::span(table.reading.rejections).first(std::min(kMostListed, table.reading.rejections.size()));
  for (const auto& [line, problem] : listed) text += fmt::format("Line {}: {}\n", line, problem);
  if (const Index more = table.reading.rejectedRows - std::ssize(listed); more > 0)
    text += fmt::format("... and {}\n", countOf(more, "more bad row"));
  for (const std::string& note : inspection.notes) text += fmt::format("Note: {}\n", note);
  return inspection.problem.empty() ? text : text + "Problem: " + inspection.problem + '\n';
}

class InspectCommand : public Command {
 public:
  void declare(const Options& options) override {
    options.argument("DATA", "A table, or a project", path_);
    options.flag("--json", "Print one JSON object", json_);
    data_.declare(options);
  }

  void run() override {
    requireSeparate({path_, data_.targetsPath()}, {});
    const Project project = data_.open(Source(path_), kDefaultSeed);
    const Inspection inspection = inspect(project.table, project.data);
    json_ ? printJson(asJson(project.table, inspection)) : print(asText(project.table, inspection));
  }

 private:
  std::string path_;
  bool json_ = false;
  DataArguments data_;
};

}  // namespace

NamedCommand inspectCommand() {
  return {"inspect", "Show how a file is read", std::make_unique<InspectCommand>()};
}

}  // namespace gpscope::app
