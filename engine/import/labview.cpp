#include "import/labview.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <ranges>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "import/spaces.hpp"
#include "import/written_dates.hpp"

namespace gpscope {
namespace {

constexpr std::string_view kSignature = "LabVIEW Measurement";
constexpr std::string_view kXName = "X_Value";
constexpr std::string_view kCommentName = "Comment";

/// Decodes the escapes of separators and line endings: a backslash and two hexadecimal digits.
std::string unescapeField(std::string_view field) {
  std::string text;
  for (; !field.empty(); field.remove_prefix(1)) {
    unsigned char code = 0;
    const bool isEscape = field.size() > 2 && field[0] == '\\' &&
                          std::from_chars(&field[1], field.data() + 3, code, 16).ptr == field.data() + 3 &&
                          std::string_view("\t\n\r,\\").contains(static_cast<char>(code));
    text += isEscape ? static_cast<char>(code) : field[0];
    if (isEscape) field.remove_prefix(2);
  }
  return normalizeSpaces(text);
}

std::vector<std::string> splitLine(std::string_view line, char separator) {
  std::vector<std::string> fields;
  for (const auto field : std::views::split(line, separator))
    fields.push_back(unescapeField(std::string_view(field)));
  return fields;
}

/// LabVIEW writes no thousands separators, so either mark is a decimal mark.
std::string replaceDecimalMark(std::string text, char mark) {
  std::ranges::replace_if(text, [](char c) { return c == '.' || c == ','; }, mark);
  return text;
}

/// The latest header line of each tag. A value's index is that of its channel's column.
class Tags {
 public:
  void add(std::vector<std::string> fields) {
    const std::string tag = fields[0];
    lines_[tag] = std::move(fields);
  }

  /// Returns an empty string if the value is absent.
  std::string getValue(const std::string& tag, std::size_t column = 1) const {
    const auto line = lines_.find(tag);
    return line != lines_.end() && column < line->second.size() ? line->second[column] : "";
  }

  /// Returns the number that the channels among the first `columnCount` columns share, if they do.
  std::optional<double> getCommonNumber(const std::string& tag, std::size_t columnCount) const {
    const std::string first = getValue(tag);
    for (std::size_t column = 2; column < columnCount; ++column) {
      const std::string value = getValue(tag, column);
      if (!value.empty() && value != first && getValue("Samples", column) != "0") return std::nullopt;
    }
    return parseNumber(replaceDecimalMark(first, '.'));
  }

  bool isTimeAxis() const { return getValue("X_Dimension") == "Time"; }

 private:
  std::map<std::string, std::vector<std::string>> lines_;
};

/// The evenly spaced X values of one segment.
struct Axis {
  std::optional<double> origin;
  std::optional<double> step;
  std::optional<double> startDate;  ///< in days
  std::optional<double> startTime;  ///< of day, in days

  Axis(const Tags& tags, std::size_t columnCount)
      : origin(tags.getCommonNumber("X0", columnCount)), step(tags.getCommonNumber("Delta_X", columnCount)) {
    constexpr std::size_t kMicrosecondTimeLength = 15;
    const std::optional<WrittenDate> date = parseWrittenDate(tags.getValue("Date"));
    if (!date || !tags.isTimeAxis()) return;
    startDate = date->days(DateOrder::yearFirst);
    startTime = parseTime(replaceDecimalMark(tags.getValue("Time").substr(0, kMicrosecondTimeLength), '.'));
  }

  /// If X0 restarts in each segment, adds the seconds since the start of the `first` segment.
  void continueFrom(const Axis& first) {
    constexpr double kSecondsPerDay = 86'400;
    if (!origin || origin != first.origin || !startDate || !startTime || !first.startDate || !first.startTime)
      return;
    const double seconds =
        ((*startDate - *first.startDate) + (*startTime - *first.startTime)) * kSecondsPerDay;
    *origin += std::round(seconds * 1e6) / 1e6;
  }
};

class LabViewConverter {
 public:
  LabViewConverter(const std::string& source, char separator, std::optional<char> decimalMark)
      : source_(source), separator_(separator), decimalMark_(decimalMark) {}

  void addLine(std::string_view line, Index lineNumber) {
    lineNumber_ = lineNumber;
    std::vector<std::string> fields = splitLine(line, separator_);
    if (!std::ranges::all_of(fields, &std::string::empty)) addFields(std::move(fields));
    text_ += '\n';
  }

  ConvertedText finish() && {
    if (isInSpecialBlock_) throwError(lineNumber_, "***Start_Special*** has no ***End_Special***");
    requireCompleteHeader();
    if (names_.empty())
      throwError(lineNumber_, "the LabVIEW file ends without an X_Value line of column names");
    Layout layout = createDeclaredLayout(names_, kConvertedDialect, firstRowLineNumber_ - 1, source_);
    layout.units = std::move(units_);
    layout.requiredFields = static_cast<Index>(getNumericColumnCount());
    layout.declarations = {.decimalMark = getDecimalMark(), .isStrict = true};
    layout.declarations.types.resize(getNumericColumnCount(), ColumnType::number);
    layout.declarations.types.resize(names_.size(), ColumnType::text);
    if (segmentCount_ > 1)
      layout.notes.push_back(fmt::format("Joined in order: {}.", countOf(segmentCount_, "segment")));
    if (hasComputedX_) layout.notes.emplace_back("X_Value is computed from the header's X0 and Delta_X.");
    if (hasUnknownX_)
      layout.notes.emplace_back("X_Value is missing where the channels have no common X0 and Delta_X.");
    return {std::move(layout), std::move(text_)};
  }

 private:
  [[noreturn]] void throwError(Index lineNumber, std::string_view problem) const {
    throw InputError(fmt::format("{}, line {}: {}.", source_, lineNumber, problem));
  }

  std::size_t getNumericColumnCount() const {
    return names_.size() - (names_.back() == kCommentName ? 1 : 0);
  }
  char getDecimalMark() const { return decimalMark_.value_or('.'); }

  void addFields(std::vector<std::string> fields) {
    const std::string& first = fields[0];
    if (isInSpecialBlock_ || first == "***Start_Special***") {
      isInSpecialBlock_ = first != "***End_Special***";
    } else if (first == "***End_of_Header***") {
      headerLineNumber_ = 0;
      axis_.reset();
    } else if (first == kXName) {
      setNames(std::move(fields));
    } else if (isValue(first) || isFailedValue(first) || MissingWords().contains(first)) {
      addRow(std::move(fields));
    } else {
      if (headerLineNumber_ == 0) headerLineNumber_ = lineNumber_;
      tags_.add(std::move(fields));
    }
  }

  /// Without this check, a row with a corrupt X value would be skipped as an unknown tag.
  void requireCompleteHeader() const {
    if (headerLineNumber_ != 0)
      throwError(headerLineNumber_,
                 "it is neither a row nor part of a header that ends with ***End_of_Header***");
  }

  void setNames(std::vector<std::string> names) {
    while (names.back().empty()) names.pop_back();
    if (!names_.empty() && names != names_)
      throwError(lineNumber_,
                 "this segment has other channels than the first. Save each segment to its own file");
    names_ = std::move(names);
  }

  std::vector<std::string> collectUnits() const {
    std::vector<std::string> units;
    for (std::size_t i = 0; i < getNumericColumnCount(); ++i) {
      const bool isX = names_[i] == kXName;
      units.push_back(isX ? tags_.getValue("X_Unit_Label", i + 1) : tags_.getValue("Y_Unit_Label", i));
      if (isX && units.back().empty() && tags_.isTimeAxis()) units.back() = "s";
    }
    return units;
  }

  void startSegment() {
    if (names_.empty())
      throwError(lineNumber_, "expected an X_Value line of column names before the first row");
    axis_.emplace(tags_, getNumericColumnCount());
    sampleIndex_ = 0;
    if (++segmentCount_ == 1) {
      firstAxis_ = axis_;
      firstRowLineNumber_ = lineNumber_;
      units_ = collectUnits();
      if (!decimalMark_ && tags_.getValue("Decimal_Separator") == ",") decimalMark_ = ',';
    } else if (collectUnits() != units_) {
      throwError(lineNumber_,
                 "this segment has other units than the first. Save each segment to its own file");
    }
    axis_->continueFrom(*firstAxis_);
  }

  std::string computeX() {
    const bool isKnown = axis_->origin && axis_->step;
    (isKnown ? hasComputedX_ : hasUnknownX_) = true;
    return isKnown ? fmt::format("{:.15g}", *axis_->origin + static_cast<double>(sampleIndex_) * *axis_->step)
                   : "";
  }

  void addRow(std::vector<std::string> fields) {
    requireCompleteHeader();
    if (!axis_) startSegment();
    if (fields[0].empty() && tags_.getValue("X_Columns") == "No") fields[0] = computeX();
    ++sampleIndex_;
    for (std::string& field : fields | std::views::take(getNumericColumnCount()))
      field = replaceDecimalMark(std::move(field), getDecimalMark());
    while (fields.size() > names_.size() && fields.back().empty()) fields.pop_back();
    if (fields.size() > names_.size() && names_.back() == kCommentName) {
      // A comment may contain unescaped separators.
      std::string& comment = fields[names_.size() - 1];
      for (const std::string& field : std::span(fields).subspan(names_.size())) comment += separator_ + field;
      fields.resize(names_.size());
    }
    appendFields(text_, fields);
  }

  const std::string& source_;
  char separator_;
  std::optional<char> decimalMark_;
  Tags tags_;
  std::vector<std::string> names_;
  std::vector<std::string> units_;
  std::optional<Axis> firstAxis_;
  std::optional<Axis> axis_;  // absent between a header and the next row
  std::string text_;
  Index lineNumber_ = 0;
  Index headerLineNumber_ = 0;  // of the first tag of the current header; 0 outside a header
  Index firstRowLineNumber_ = 1;
  Index segmentCount_ = 0;
  Index sampleIndex_ = 0;
  bool isInSpecialBlock_ = false;
  bool hasComputedX_ = false;
  bool hasUnknownX_ = false;
};

}  // namespace

bool isLabView(std::string_view head) {
  return head.starts_with(kSignature) && head.contains("***End_of_Header***");
}

ConvertedText convertLabView(Blocks& blocks, const ReadRequest& request) {
  // The separator follows the signature, or else the tag on the second line.
  const std::string_view head = blocks.peek();
  const std::size_t separatorIndex = head.find_first_of("\t,;");
  const char separator = separatorIndex == std::string_view::npos ? '\t' : head[separatorIndex];
  LabViewConverter converter(blocks.name(), separator, request.options.decimalMark);
  forEachLine(blocks, request.onProgress, std::bind_front(&LabViewConverter::addLine, &converter));
  return std::move(converter).finish();
}

}  // namespace gpscope
