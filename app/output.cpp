#include "app/output.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/errors.hpp"
#include "data/csv_writer.hpp"

namespace gpscope::app {
namespace {

Json valuesOf(const Column& column) {
  if (column.type == ColumnType::number) return column.values;
  Json texts = Json::array();
  for (const double value : column.values)
    texts.push_back(std::isnan(value) ? Json() : Json(column.format(value)));
  return texts;
}

}  // namespace

OptionalOutput::OptionalOutput(const std::string& path) {
  if (!path.empty()) file_.emplace(path);
}

void OptionalOutput::save(std::string_view bytes) {
  file().write(bytes);
  file().commit();
}

void requireSeparate(std::initializer_list<std::string> inputs, std::initializer_list<std::string> outputs) {
  requireSeparateFiles(inputs, outputs);
}

std::string getStandardOutputIf(bool isUsed) { return std::string(isUsed ? kStandardStream : ""); }

void print(std::string_view text) { writeFile(std::string(kStandardStream), text); }

void printReport(std::string_view text, std::initializer_list<std::string> outputPaths) {
  std::ranges::any_of(outputPaths, isStandardOutput) ? fmt::print(stderr, "{}", text) : print(text);
}

void printJson(const Json& json) { print(json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'); }

void TableDestination::declare(const Options& options) {
  options.value({"--out", "FILE.csv", "Default: standard output"}, [this](const std::string& text) {
    if (text.empty()) throw InputError("The value is empty.");
    path = isStandardOutput(text) ? "" : text;
  });
  options.flag("--json", "Print one JSON object", json);
}

void TableOutput::write(std::span<const Column> columns, std::span<const std::string> notes,
                        const Method* method) {
  if (file_) file_.save(toCsv(columns));
  if (json_) {
    Json json{{"rows", columns.front().values.size()}, {"notes", std::vector(notes.begin(), notes.end())}};
    if (method != nullptr)
      json.update({{"solver", nameOf(method->solver())}, {"device", method->lanes.device}});
    for (const Column& column : columns.first(file_ ? 0 : columns.size()))
      json["columns"][column.name] = valuesOf(column);
    return printJson(json);
  }
  if (!file_) print(toCsv(columns));
  for (const std::string& note : notes) fmt::print(stderr, "Note: {}\n", note);
}

}  // namespace gpscope::app
