#include "gp/project.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "covariance/parser.hpp"
#include "data/column_codes.hpp"
#include "data/hold_out.hpp"

namespace gpscope {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kFormatName = "gpscope-project";

void require(bool condition, const char* reason) {
  if (!condition) throw InputError(reason);
}

/// The library would convert any number, however large or fractional.
Json whole(Json json) {
  require(std::ranges::all_of(json, &Json::is_number_integer) && !json.is_null(),
          "A count is not a whole number.");
  return json;
}

/// Of all but the first line. Carriage returns are passed over, since version control may add them.
std::string checksum(std::string_view body) {
  std::string bytes(body);
  std::erase(bytes, '\r');
  return fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

Json toJson(const ImportOptions& options) {
  Json json{{"types", Json::object()}};
  for (const auto& [column, type] : options.types) json["types"][column] = nameOf(type);
  for (const ImportSetting& setting : importSettings()) {
    if (const std::string text = setting.get(options); text != kAutomatic)
      json[std::string(setting.name)] = text;
  }
  return json;
}

ImportOptions importOptionsFrom(const Json& json) {
  ImportOptions options;
  for (const auto& [column, type] : json.at("types").items())
    options.types[column] = parseColumnType(type.get<std::string>());
  for (const ImportSetting& setting : importSettings()) {
    setting.set(options, json.value(std::string(setting.name), std::string(kAutomatic)));
  }
  return options;
}

Json toJson(const Table& table) {
  Json columns = Json::array();
  for (const Column& column : table.columns) {
    columns.push_back({{"name", column.name},
                       {"type", nameOf(column.type)},
                       {"values", column.values},
                       {"categories", column.categories},
                       {"unit", column.unit},
                       {"compact_dates", column.compactDates},
                       {"joined", column.isJoined},
                       {"fault", column.fault}});
  }
  return {{"source", table.source},
          {"has_header", table.hasHeader},
          {"has_joined_target", table.hasJoinedTarget},
          {"import", {{"chosen", toJson(table.reading.chosen)}, {"found", toJson(table.reading.found)}}},
          {"lines", table.lines},
          {"notes", table.notes},
          {"columns", std::move(columns)}};
}

Column columnFrom(const Json& json) {
  Column column{.name = json.at("name"),
                .type = parseColumnType(json.at("type").get<std::string>()),
                .categories = json.at("categories"),
                .unit = json.at("unit"),
                .compactDates = json.at("compact_dates"),
                .isJoined = json.at("joined"),
                .fault = json.at("fault")};
  const auto categoryCount = static_cast<double>(column.categories.size());
  for (const Json& cell : json.at("values")) {
    const double value = column.values.emplace_back(cell.is_null() ? kMissing : cell.get<double>());
    const bool isCategory = value >= 0 && value <= categoryCount && value == std::floor(value);
    require(column.type != ColumnType::text || cell.is_null() || isCategory,
            "A value is not one of its column's categories.");
  }
  return column;
}

Table tableFrom(const Json& json) {
  const Json& options = json.at("import");
  Table table{json.at("source"),
              json.at("has_header"),
              {},
              whole(json.at("lines")),
              json.at("notes"),
              json.at("has_joined_target"),
              {importOptionsFrom(options.at("chosen")), importOptionsFrom(options.at("found"))}};
  for (const Json& column : json.at("columns")) {
    require(table.columns.emplace_back(columnFrom(column)).values.size() == table.lines.size(),
            "Its columns differ in length.");
  }
  require(!table.columns.empty(), "It has no columns.");
  return table;
}

Json toJson(const DataOptions& data) {
  return {{"inputs", data.inputs},
          {"target", data.target},
          {"noise_sd", data.noiseSd},
          {"lags", data.lags},
          {"lag_order", data.lagOrder},
          {"pad_zeros", data.padZeros},
          {"missing", data.missing},
          {"log_target", data.logTarget},
          {"keep_repeats", data.keepRepeats},
          {"more_targets", data.moreTargets},
          {"classify", data.classify},
          {"excluded_rows", data.excludedRows},
          {"hold_out",
           {{"share", data.holdOut.share},
            {"from_end", data.holdOut.fromEnd},
            {"seed", data.holdOut.seed},
            {"rows", data.holdOut.rows}}}};
}

DataOptions dataOptionsFrom(const Json& json) {
  const Json& holdOut = json.at("hold_out");
  return {.inputs = json.at("inputs"),
          .target = json.at("target"),
          .noiseSd = json.at("noise_sd"),
          .lags = whole(json.at("lags")),
          .padZeros = json.at("pad_zeros"),
          .missing = json.at("missing"),
          .logTarget = json.at("log_target"),
          .keepRepeats = json.at("keep_repeats"),
          .excludedRows = whole(json.at("excluded_rows")),
          .holdOut = {holdOut.at("share"), holdOut.at("from_end"), whole(holdOut.at("seed")),
                      whole(holdOut.value("rows", Json::array()))},
          .moreTargets = json.value("more_targets", std::vector<std::string>()),
          .classify = json.value("classify", false),
          .lagOrder = json.value("lag_order", "")};
}

Json toJson(const Model& model) {
  return {{"kernel", toString(model.kernel)},
          {"noise", toString(model.noise)},
          {"mean", nameOf(model.mean)},
          {"jitter", model.jitter}};
}

Model modelFrom(const Json& json) {
  const std::string noise = json.at("noise");
  Model model{parseKernel(json.at("kernel").get<std::string>()),
              noise.empty() ? Parameter() : parseNoise(noise),
              parsePriorMean(json.at("mean").get<std::string>()), json.at("jitter")};
  require(model.jitter >= 0, "Its jitter is negative.");
  return model;
}

/// The first line stands alone, so that a newer version is recognised whatever it does with the rest.
Json readHeading(std::string_view text) {
  std::string line(text.substr(0, text.find('\n')));
  if (const std::size_t comma = line.find_last_not_of('\r'); comma != std::string::npos && line[comma] == ',')
    line[comma] = '}';
  Json heading = Json::parse(line, nullptr, /*allow_exceptions=*/false);
  // A file that another program has laid out anew still says what it is.
  if (heading.is_discarded()) heading = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  return heading;
}

/// Version 1 takes lags in file order. That is made explicit where the table's times would give other lags.
void migrateLagOrderFromVersion1(Project& project) try {
  if (project.data.lags == 1) return;
  std::vector<std::string> notes;
  const std::optional<TimeAxis> axis = findTimeAxis(project.table, project.data, notes);
  if (RowHistory(project.table, axis) != RowHistory(project.table, std::nullopt))
    project.data.lagOrder = kFileOrder;
} catch (const InputError&) {
  project.data.lagOrder = kFileOrder;
}

/// Version 1 draws the hold-out from the usable rows alone. Where that selects other rows than the current
/// rule, they are listed, so that the model keeps its training rows.
void migrateHoldOutFromVersion1(Project& project) try {
  DataOptions& options = project.data;
  if (options.holdOut.share == 0) return;
  DataOptions withoutHoldOut = options;
  withoutHoldOut.holdOut = {};
  const Dataset usable = makeDataset(project.table, withoutHoldOut);
  std::vector<Index> rows = drawHeldOutRows(project.table, usable.columns, options, usable.training.rows);
  if (rows != selectHeldOutRows(project.table, usable.columns, options))
    options.holdOut.rows = std::move(rows);
} catch (const InputError&) {
  return;  // The saved options give no dataset, so there is no split to preserve.
}

Project readContent(std::string_view text, const Json& heading) {
  const std::string_view body = text.substr(std::min(text.find('\n'), text.size()));
  require(heading.at("crc32").is_null() || heading["crc32"] == checksum(body),
          "Its checksum does not match, so it was cut short or altered.");
  const Json json = Json::parse(text);
  Project project{tableFrom(json.at("table")), dataOptionsFrom(json.at("data")), modelFrom(json.at("model")),
                  json.at("view")};
  require(std::ranges::is_sorted(project.data.holdOut.rows), "Its held-out rows are not in ascending order.");
  if (heading.at("version") == 1) {
    escapePlainCodes(project.table, project.data.missing);  // in version 1, "=" in a code names no column
    migrateLagOrderFromVersion1(project);
    migrateHoldOutFromVersion1(project);
  }
  return project;
}

}  // namespace

std::string serialise(const Project& project) {
  const auto dump = [](const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  const std::string body =
      fmt::format("\n\"model\":{},\n\"data\":{},\n\"view\":{},\n\"table\":{}}}\n",
                  dump(toJson(project.model)), dump(toJson(withColumnsNamed(project.data, project.table))),
                  dump(project.view), dump(toJson(project.table)));
  return fmt::format(R"({{"format":"{}","version":{},"crc32":"{}",{})", kFormatName, kProjectVersion,
                     checksum(body), body);
}

Project parseProject(std::string_view text, const std::string& source) {
  const auto damaged = [&](const char* reason) {
    return InputError(fmt::format("{} is damaged. {}", source, reason));
  };
  const Json heading = readHeading(text);
  if (!heading.is_object() || heading.value("format", Json()) != kFormatName) {
    throw InputError(fmt::format("{} is not a GPScope project, or its start is damaged.", source));
  }
  const Json version = heading.value("version", Json());
  if (!version.is_number_unsigned() || version == 0) throw damaged("It has no version.");
  if (version > kProjectVersion) {
    throw InputError(
        fmt::format("{} was saved by a newer GPScope, in format version {}. This one reads up to version {}.",
                    source, version.dump(), kProjectVersion));
  }
  try {
    return readContent(text, heading);
  } catch (const Json::exception& error) {
    throw damaged(error.what());
  } catch (const InputError& error) {
    throw damaged(error.what());
  }
}

Project loadProject(const std::string& path) { return parseProject(readFile(path), path); }

Model fittedModel(const Project& project, const Dataset& dataset, const std::string& source) {
  Model model = bindToInputs(project.model, dataset);
  if (!isComplete(model))
    throw InputError(source + " has not been fitted. Run gpscope fit on it, with --save.");
  return model;
}

bool isProjectPath(const std::string& path) { return path.ends_with(".gpscope"); }

bool holdsProject(const std::string& path) {
  std::error_code ignored;
  std::string start(32, ' ');
  if (std::filesystem::is_regular_file(path, ignored))
    std::ifstream(path).read(start.data(), std::ssize(start));
  return isProjectPath(path) || start.starts_with(fmt::format(R"({{"format":"{}")", kFormatName));
}

}  // namespace gpscope
