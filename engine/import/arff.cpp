#include "import/arff.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "import/spaces.hpp"

namespace gpscope {
namespace {

bool isBlankOrComment(std::string_view line) { return trim(line).empty() || trim(line).starts_with('%'); }

/// Removes the text before the first of `delimiters` from `line`, and returns it trimmed.
std::string_view takeUntil(std::string_view& line, std::string_view delimiters) {
  const std::string_view token = line.substr(0, line.find_first_of(delimiters));
  line = trim(line.substr(token.size()));
  return trim(token);
}

/// Returns the order that a Java date pattern gives to dates that do not start with a four-digit year.
std::optional<DateOrder> findDateOrder(std::string_view pattern) {
  if (!pattern.contains('d') || !pattern.contains('M') || pattern.starts_with("yyyy")) return std::nullopt;
  if (pattern.starts_with('y')) return DateOrder::yearFirst;
  return pattern.find('d') < pattern.find('M') ? DateOrder::dayFirst : DateOrder::monthFirst;
}

class ArffConverter {
 public:
  explicit ArffConverter(const std::string& source) : source_(source) {}

  void addLine(std::string_view line, Index lineNumber) {
    lineNumber_ = lineNumber;
    line = trim(line);
    if (isBlankOrComment(line)) {
      if (!line.empty()) text_ += kConvertedDialect.commentMark;
    } else if (dataLineNumber_ == 0) {
      addDeclaration(line);
    } else {
      addRow(line);
    }
    text_ += '\n';
  }

  ConvertedText finish() && {
    if (dataLineNumber_ == 0) throwError("the ARFF file ends without a @data line");
    Layout layout = createDeclaredLayout(std::move(names_), kConvertedDialect, dataLineNumber_, source_);
    layout.declarations = std::move(declarations_);
    return {std::move(layout), std::move(text_)};
  }

 private:
  [[noreturn]] void throwError(std::string_view problem) const {
    throw InputError(fmt::format("{}, line {}: {}.", source_, lineNumber_, problem));
  }

  /// Removes the next token from `line`. It is either quoted, with backslash escapes, or ends at a delimiter.
  std::string takeToken(std::string_view& line, std::string_view delimiters) const {
    if (line.find_first_of("'\"") != 0) return std::string(takeUntil(line, delimiters));
    std::string token;
    std::size_t index = 1;
    for (; index < line.size() && line[index] != line[0]; ++index) {
      const bool isEscape = line[index] == '\\' && index + 1 < line.size();
      if (isEscape) ++index;
      token += isEscape && std::string_view("nrt").contains(line[index]) ? ' ' : line[index];
    }
    if (index == line.size()) throwError("a quote is not closed");
    line = trim(line.substr(index + 1));
    return token;
  }

  void addDeclaration(std::string_view line) {
    const std::string keyword = lowercase(takeUntil(line, " \t%"));
    if (keyword == "@attribute") {
      names_.push_back(normalizeSpaces(takeToken(line, " \t{")));
      declarations_.types.push_back(parseType(line));
    } else if (keyword == "@data") {
      if (names_.empty()) throwError("@data must follow at least one @attribute");
      if (!isBlankOrComment(line)) throwError("the first row must start on the line after @data");
      dataLineNumber_ = lineNumber_;
    } else if (keyword != "@relation") {
      throwError(fmt::format("expected @attribute or @data, got {}", quote(keyword)));
    }
  }

  ColumnType parseType(std::string_view line) {
    if (line.starts_with('{')) return ColumnType::text;
    const std::string type = lowercase(takeUntil(line, " \t%[("));
    if (type == "numeric" || type == "real" || type == "integer") return ColumnType::number;
    if (type == "string") return ColumnType::text;
    if (type == "date") return parseDatePattern(takeToken(line, "%"));
    throwError(
        fmt::format("attribute {} has type {}; the supported types are numeric, nominal, string and date",
                    quote(names_.back()), quote(type)));
  }

  ColumnType parseDatePattern(std::string_view pattern) {
    if (const std::optional<DateOrder> order = findDateOrder(pattern)) {
      if (declarations_.dateOrder.value_or(*order) != *order)
        throwError(
            "the date attributes differ in their order of day, month and year, which is not supported");
      declarations_.dateOrder = order;
    }
    if (pattern.empty() || pattern.contains('M')) return ColumnType::date;
    return pattern.contains(':') ? ColumnType::time : ColumnType::number;
  }

  void addRow(std::string_view line) {
    if (line.starts_with('{'))
      throwError("sparse ARFF rows are not supported. Convert the file with Weka's SparseToNonSparse filter");
    // Weka also accepts white space between values.
    const std::string_view delimiters = names_.size() == 1 || line.contains(',') ? ",%" : " \t%";
    std::vector<std::string> fields;
    while (!isBlankOrComment(line)) {
      if (line.starts_with('{')) throwError("ARFF instance weights are not supported");
      fields.push_back(takeToken(line, delimiters));
      if (line.starts_with(',')) line = trim(line.substr(1));
    }
    appendFields(text_, fields);
  }

  const std::string& source_;
  std::vector<std::string> names_;
  Declarations declarations_{.decimalMark = '.', .isStrict = true};
  std::string text_;
  Index lineNumber_ = 0;
  Index dataLineNumber_ = 0;  // 0 within the header
};

}  // namespace

bool isArff(std::string_view head) {
  while (!head.empty()) {
    std::string_view line = trim(takeLine(head));
    if (!isBlankOrComment(line)) return lowercase(takeUntil(line, " \t")) == "@relation";
  }
  return false;
}

ConvertedText convertArff(Blocks& blocks, const ReadRequest& request) {
  ArffConverter converter(blocks.name());
  forEachLine(blocks, request.onProgress, std::bind_front(&ArffConverter::addLine, &converter));
  return std::move(converter).finish();
}

}  // namespace gpscope
