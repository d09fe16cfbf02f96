#include "import/mat_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "import/array_reader.hpp"
#include "import/names.hpp"
#include "import/reader_module.hpp"
#include "import/workbook.hpp"

namespace gpscope {
namespace {

/// Indices of variables.
using Selection = std::vector<Index>;

// A row vector is read as a column, since MATLAB's ranges and SciPy's one-dimensional arrays are rows.
Index getRowCount(const MatVariable& matrix) { return matrix.dimensions[matrix.dimensions[0] == 1 ? 1 : 0]; }
Index getColumnCount(const MatVariable& matrix) {
  return matrix.dimensions[0] == 1 ? 1 : matrix.dimensions[1];
}

/// Returns why the variable cannot supply columns, with the remedy, or an empty string if it can.
std::string getUnsupportedReason(const MatVariable& variable) {
  switch (variable.type) {
    case MatVariableType::complexArray: return "is complex (convert it with real, imag or abs)";
    case MatVariableType::sparseMatrix: return "is sparse (convert it with full)";
    case MatVariableType::text: return "is text";
    case MatVariableType::cellArray: return "is a cell array (convert it with cell2mat)";
    case MatVariableType::structArray: return "is a struct array (save each field as a vector)";
    case MatVariableType::object: return "is an object (export a table with writetable)";
    case MatVariableType::realArray: break;
  }
  if (std::ranges::contains(variable.dimensions, 0)) return "is empty";
  if (std::ranges::any_of(variable.dimensions | std::views::drop(2), [](Index size) { return size != 1; }))
    return fmt::format("has {} dimensions (convert it with reshape)", variable.dimensions.size());
  return getRowCount(variable) == 1 ? "is a scalar" : "";
}

class MatTableReader {
 public:
  MatTableReader(MatFile& file, const std::string& source, const ReadRequest& request)
      : file_(file), variables_(file.getVariables()), request_(request), table_{source} {}

  Table read() && {
    const std::vector<Selection> groups = groupByRowCount();
    const std::optional<std::string>& option = request_.options.sheet;
    if (variables_.empty()) throw InputError(table_.source + " holds no data.");
    if (groups.empty() && !option) {
      throw InputError(
          fmt::format("{} has no real vector or matrix: {}.", table_.source, listOf(describeUnsupported())));
    }
    const Selection selection = option ? parseSelection(*option) : groups.front();
    readColumns(selection);
    for (const Selection& group : groups) table_.reading.sheets.push_back(formatSelection(group));
    table_.reading.found.sheet = formatSelection(selection);
    if (!option) reportDefaultSelection(groups);
    return std::move(table_);
  }

 private:
  /// Returns the supported variables in groups of equal row count, the longest first. In a group, vectors
  /// follow matrices, so that the default target is `y` and not a column of `X`.
  std::vector<Selection> groupByRowCount() const {
    std::map<Index, Selection, std::greater<>> groups;
    for (const auto& [index, variable] : std::views::enumerate(variables_)) {
      if (getUnsupportedReason(variable).empty()) groups[getRowCount(variable)].push_back(index);
    }
    for (Selection& group : std::views::values(groups))
      std::ranges::stable_partition(group,
                                    [&](Index index) { return getColumnCount(variables_[index]) > 1; });
    return std::views::values(groups) | std::ranges::to<std::vector>();
  }

  Selection parseSelection(std::string_view option) const {
    Selection selection;
    for (const auto reference : std::views::split(option, ','))
      selection.append_range(resolveReference(trim(std::string_view(reference))));
    if (selection.empty()) throw InputError("--sheet must name a variable, but is empty.");
    for (const Index index : selection) {
      const MatVariable& variable = variables_[index];
      std::string reason = getUnsupportedReason(variable);
      if (std::ranges::count(selection, index) > 1) reason = "is selected twice";
      if (!reason.empty())
        throw InputError(fmt::format("In {}, {} {}.", table_.source, quote(variable.name), reason));
      if (getRowCount(variable) != getRowCount(variables_[selection.front()])) {
        throw InputError(fmt::format("In {}, {} and {} differ in their row counts.", table_.source,
                                     describeShape(selection.front()), describeShape(index)));
      }
    }
    return selection;
  }

  /// The name of a struct refers to its supported fields.
  Selection resolveReference(std::string_view reference) const {
    const std::string prefix = std::string(reference) + '.';
    Selection fields;
    for (const Selection& group : groupByRowCount()) {
      std::ranges::copy_if(group, std::back_inserter(fields),
                           [&](Index index) { return variables_[index].name.starts_with(prefix); });
    }
    if (!fields.empty()) return fields;
    const auto names =
        variables_ | std::views::transform(&MatVariable::name) | std::ranges::to<std::vector>();
    return {resolveSheetOption(names, reference, table_.source, "variable")};
  }

  void readColumns(const Selection& selection) {
    const Index rowCount = getRowCount(variables_[selection.front()]);
    Index columnCount = 0;
    for (const Index index : selection) {
      requireRoomFor(rowCount, getColumnCount(variables_[index]),
                     table_.source);  // so the sum cannot overflow
      columnCount += getColumnCount(variables_[index]);
    }
    requireRoomFor(rowCount, columnCount, table_.source);
    table_.hasHeader = request_.options.hasHeader.value_or(selection.size() > 1);
    std::vector<std::string> names = distinctNames(
        table_.hasHeader ? makeColumnNames(selection) : std::vector<std::string>(), columnCount);
    for (const Index index : selection) {
      for (std::vector<double>& values : file_.readColumns(index, getColumnCount(variables_[index])))
        table_.columns.push_back({.name = names[table_.columnCount()], .values = std::move(values)});
      if (request_.onProgress)
        request_.onProgress(static_cast<double>(table_.columnCount()) / static_cast<double>(columnCount));
    }
    finishArrayTable(table_, request_.options);
  }

  std::vector<std::string> makeColumnNames(const Selection& selection) const {
    std::vector<std::string> names;
    for (const Index index : selection) {
      const MatVariable& variable = variables_[index];
      const Index columnCount = getColumnCount(variable);
      for (Index number = 1; number <= columnCount; ++number)
        names.push_back(columnCount == 1 ? variable.name : fmt::format("{}_{}", variable.name, number));
    }
    return names;
  }

  /// An ambiguity is the fault of every column, so that `inspect` and the import dialog can offer the groups.
  void reportDefaultSelection(std::span<const Selection> groups) {
    if (const std::vector<std::string> skipped = describeUnsupported(); !skipped.empty())
      table_.notes.push_back(fmt::format("Skipped variables: {}.", listOf(skipped)));
    if (groups.size() == 1) return;
    std::vector<std::string> shapes;
    for (const Index index : std::views::join(groups)) shapes.push_back(describeShape(index));
    const std::string fault = fmt::format(
        "In {}, {} differ in their row counts. Select variables with --sheet, such as --sheet {}.",
        table_.source, listOf(shapes), formatSelection(groups.front()));
    for (Column& column : table_.columns) column.fault = fault;
  }

  std::vector<std::string> describeUnsupported() const {
    std::vector<std::string> descriptions;
    for (const MatVariable& variable : variables_) {
      if (const std::string reason = getUnsupportedReason(variable); !reason.empty())
        descriptions.push_back(quote(variable.name) + ' ' + reason);
    }
    return descriptions;
  }

  std::string describeShape(Index index) const {
    return fmt::format("{} ({})", quote(variables_[index].name),
                       fmt::join(variables_[index].dimensions, "x"));
  }

  std::string formatSelection(const Selection& selection) const {
    std::string text;
    for (const Index index : selection) text += (text.empty() ? "" : ",") + variables_[index].name;
    return text;
  }

  MatFile& file_;
  std::span<const MatVariable> variables_;
  const ReadRequest& request_;
  Table table_;
};

}  // namespace

// The header ends with a 16-bit version and a byte-order mark.
bool isMatHeader(std::string_view header) {
  using namespace std::string_view_literals;
  constexpr std::array kEndings{"\0\1IM"sv, "\1\0MI"sv, "\0\2IM"sv, "\2\0MI"sv};
  return header.size() >= kMatHeaderSize &&
         std::ranges::contains(kEndings, header.substr(kMatHeaderSize - 4, 4));
}

Table readMat(const Source& source, const ReadRequest& request) {
  const std::unique_ptr<MatFile> file = loadReaderModule(source.name()).openMatFile(source);
  return MatTableReader(*file, source.name(), request).read();
}

}  // namespace gpscope
