#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>
#include <utility>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "import/cell_formats.hpp"
#include "import/string_decoder.hpp"
#include "import/workbook.hpp"
#include "import/zipped_xml.hpp"

namespace gpscope {
namespace {

constexpr Index kMaxXlsxRowCount = 1 << 20;
constexpr auto kWorkbookPart = "xl/workbook.xml";

bool isTrue(std::string_view attribute) { return attribute == "1" || attribute == "true"; }

/// Returns the zero-based column of a reference such as `AB12`.
std::optional<Index> parseColumn(std::string_view reference) {
  Index number = 0;
  for (const char letter : reference.substr(0, 3)) {
    if (letter >= 'A' && letter <= 'Z') number = 26 * number + (letter - 'A' + 1);
  }
  return number > 0 ? std::optional(number - 1) : std::nullopt;
}

/// Returns the zero-based row of a reference such as `AB12`.
std::optional<Index> parseRow(std::string_view reference) {
  const Index number =
      parseInteger(reference.substr(reference.find_last_not_of("0123456789") + 1)).value_or(0);
  return number >= 1 && number <= kMaxXlsxRowCount ? std::optional(number - 1) : std::nullopt;
}

/// Parses a reference such as `A2:B8` or `A2`.
std::optional<CellRange> parseCellRange(std::string_view reference) {
  const std::string_view first = reference.substr(0, reference.find(':'));
  const std::string_view last = reference.substr(reference.find(':') + 1);
  const std::optional<Index> top = parseRow(first);
  const std::optional<Index> bottom = parseRow(last);
  const std::optional<Index> left = parseColumn(first);
  const std::optional<Index> right = parseColumn(last);
  if (!top || !bottom || !left || !right || *right < *left) return std::nullopt;
  return CellRange{{*top, *bottom + 1}, {*left, *right + 1}};
}

/// Replaces escapes such as `_x000D_`, each of which is a UTF-16 code unit.
class StringUnescaper {
 public:
  explicit StringUnescaper(const std::string& source) : decoder_("UTF-16BE", source) {}

  std::string unescape(std::string_view text) const {
    if (!text.contains("_x")) return std::string(text);
    std::string result;
    while (!text.empty()) {
      std::string utf16;
      while (const std::optional<std::uint16_t> codeUnit = consumeEscape(text))
        utf16 += {static_cast<char>(*codeUnit >> 8), static_cast<char>(*codeUnit)};
      if (utf16.empty()) {
        result += text.front();
        text.remove_prefix(1);
      } else {
        result += decoder_.decode(utf16);
      }
    }
    return result;
  }

 private:
  static std::optional<std::uint16_t> consumeEscape(std::string_view& text) {
    constexpr std::size_t kLength = 7;
    if (text.size() < kLength || !text.starts_with("_x") || text[kLength - 1] != '_') return std::nullopt;
    std::uint16_t codeUnit = 0;
    const char* digitsEnd = &text[kLength - 1];
    if (std::from_chars(&text[2], digitsEnd, codeUnit, 16).ptr != digitsEnd) return std::nullopt;
    text.remove_prefix(kLength);
    return codeUnit;
  }

  StringDecoder decoder_;
};

/// Concatenates the runs of a string, without their phonetic guides.
class RichTextBuilder {
 public:
  void startElement(std::string_view name) { isPhonetic_ = isPhonetic_ || name == "rPh"; }
  void endElement(std::string_view name, std::string_view text) {
    if (name == "t" && !isPhonetic_) text_ += text;
    if (name == "rPh") isPhonetic_ = false;
  }
  std::string takeText() { return std::exchange(text_, {}); }

 private:
  std::string text_;
  bool isPhonetic_ = false;
};

/// What all sheets share.
struct WorkbookContext {
  ZippedXml archive;
  StringUnescaper unescaper;
  std::vector<std::string> sharedStrings{};
  CellFormats formats{};
  bool needsCalculation = false;
};

/// Receives the XML events of one worksheet.
class WorksheetHandler {
 public:
  WorksheetHandler(const WorkbookContext& context, const Workbook::CellVisitor& visitor)
      : context_(context), visitor_(visitor) {}

  void startElement(const XmlElement& element) {
    const std::string_view name = element.name();
    inlineText_.startElement(name);
    if (name == "c") {
      cell_ = {std::max<Index>(cell_.row, 0), parseColumn(element["r"]).value_or(cell_.column + 1),
               std::string(element["t"]), parseInteger(element["s"]).value_or(0)};
    } else if (name == "row") {
      const Index number = parseInteger(element["r"]).value_or(cell_.row + 2);
      if (number < 1 || number > kMaxXlsxRowCount)
        context_.archive.fail(fmt::format("row {} is out of range", number));
      cell_ = {number - 1};
    } else if (name == "f") {
      cell_.hasFormula = true;
      if (element["t"] == "array") addArrayFormula(element["ref"]);
    } else if (name == "mergeCell") {
      if (const auto range = parseCellRange(element["ref"])) mergedRanges.push_back(*range);
    }
  }

  /// Returns whether to continue.
  bool endElement(std::string_view name, std::string_view text) {
    inlineText_.endElement(name, text);
    if (name == "v") cell_.value = text;
    if (name == "is") cell_.value = inlineText_.takeText();
    if (name != "c") return true;
    const SheetCell cell = convertCell();
    return cell.isBlank() || visitor_(cell);
  }

  std::vector<CellRange> mergedRanges;

 private:
  struct RawCell {
    Index row = -1;
    Index column = -1;
    std::string type{};
    Index styleIndex = 0;
    std::string value{};
    bool hasFormula = false;
  };

  /// Only the first cell of an array formula has an `f` element.
  void addArrayFormula(std::string_view reference) {
    const std::optional<CellRange> range = parseCellRange(reference);
    if (!range) return;
    const auto [firstColumn, endColumn] = range->columnRange;
    arrayEndRows_.resize(std::max(std::ssize(arrayEndRows_), endColumn));
    std::fill(arrayEndRows_.begin() + firstColumn, arrayEndRows_.begin() + endColumn, range->rowRange.end);
  }

  FormulaResult classifyFormulaResult() const {
    const bool isInArray =
        cell_.column < std::ssize(arrayEndRows_) && cell_.row < arrayEndRows_[cell_.column];
    if (!cell_.hasFormula && !isInArray) return FormulaResult::notFormula;
    if (cell_.value.empty() && cell_.type != "str") return FormulaResult::absent;
    const bool isDefault = cell_.value.empty() || (isNumeric() && parseNumber(cell_.value) == 0);
    return isDefault && context_.needsCalculation ? FormulaResult::possiblePlaceholder
                                                  : FormulaResult::calculated;
  }

  bool isNumeric() const { return cell_.type.empty() || cell_.type == "n"; }

  SheetCell convertCell() const {
    SheetCell cell{.row = cell_.row, .column = cell_.column, .formulaResult = classifyFormulaResult()};
    if (cell_.value.empty()) return cell;
    if (isNumeric()) {
      const std::optional<std::string> dateOrTime = parseNumber(cell_.value).and_then([this](double value) {
        return context_.formats.formatDateOrTime(cell_.styleIndex, value);
      });
      cell.isNumber = !dateOrTime;
      cell.text = dateOrTime.value_or(cell_.value);
    } else if (cell_.type == "s") {
      const Index index = parseInteger(cell_.value).value_or(-1);
      if (index < 0 || index >= std::ssize(context_.sharedStrings))
        context_.archive.fail(fmt::format("shared string {} does not exist", quote(cell_.value)));
      cell.text = context_.sharedStrings[index];
    } else if (cell_.type == "b") {
      cell.text = isTrue(cell_.value) ? "TRUE" : "FALSE";
    } else {
      cell.text = context_.unescaper.unescape(cell_.value);
    }
    return cell;
  }

  const WorkbookContext& context_;
  const Workbook::CellVisitor& visitor_;
  RawCell cell_;
  RichTextBuilder inlineText_;
  std::vector<Index> arrayEndRows_;  ///< by column: the exclusive end of the latest array formula
};

/// Whether a `calcPr` element says that the stored results of formulas are not from a calculation. In manual
/// mode, XlsxWriter omits `fullCalcOnLoad`, and only its `calcId` tells it from Excel.
bool needsCalculation(const XmlElement& properties) {
  return isTrue(properties["fullCalcOnLoad"]) ||
         (properties["calcOnSave"] == "0" && properties["calcId"] == "124519");
}

class XlsxWorkbook : public Workbook {
 public:
  XlsxWorkbook(const Source& source, const ProgressObserver& onProgress)
      : context_{{source, onProgress}, StringUnescaper(source.name())} {
    if (!context_.archive.has(kWorkbookPart)) {
      throw InputError(
          source.name() +
          " is a zip archive, but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV.");
    }
    readWorkbookPart(readRelationships());
  }

  std::span<const SheetInfo> getSheets() const override { return sheets_; }

  std::vector<CellRange> visitCells(Index sheetIndex, const CellVisitor& visitor) override {
    WorksheetHandler handler(context_, visitor);
    context_.archive.parse(sheetParts_[sheetIndex],
                           {std::bind_front(&WorksheetHandler::startElement, &handler),
                            std::bind_front(&WorksheetHandler::endElement, &handler)});
    return std::move(handler.mergedRanges);
  }

 private:
  using PartsById = std::map<std::string, std::string, std::less<>>;

  /// Reads the shared strings and the styles, and returns the worksheets' parts.
  PartsById readRelationships() {
    PartsById worksheetParts;
    std::set<std::string> visitedParts;
    const auto startElement = [&](const XmlElement& element) {
      const std::string part =
          (std::filesystem::path("/xl") / element["Target"]).lexically_normal().relative_path();
      if (!visitedParts.insert(lowercase(part)).second) return;
      if (element["Type"].ends_with("/worksheet")) worksheetParts.emplace(element["Id"], part);
      if (element["Type"].ends_with("/sharedStrings")) readSharedStrings(part);
      if (element["Type"].ends_with("/styles")) readStyles(part);
    };
    context_.archive.parse("xl/_rels/workbook.xml.rels", {startElement});
    return worksheetParts;
  }

  void readWorkbookPart(PartsById worksheetParts) {
    const auto startElement = [&](const XmlElement& element) {
      if (element.name() == "workbookPr") context_.formats.setDateSystem1904(isTrue(element["date1904"]));
      if (element.name() == "calcPr") context_.needsCalculation = needsCalculation(element);
      const auto part = worksheetParts.find(element["id"]);
      if (element.name() != "sheet" || part == worksheetParts.end()) return;
      const bool isHidden = element["state"] == "hidden" || element["state"] == "veryHidden";
      sheets_.push_back({context_.unescaper.unescape(element["name"]), isHidden});
      sheetParts_.push_back(worksheetParts.extract(part).mapped());
    };
    context_.archive.parse(kWorkbookPart, {startElement});
  }

  void readSharedStrings(const std::string& part) {
    RichTextBuilder builder;
    const auto startElement = [&](const XmlElement& element) { builder.startElement(element.name()); };
    const auto endElement = [&](std::string_view name, std::string_view text) {
      builder.endElement(name, text);
      if (name == "si") context_.sharedStrings.push_back(context_.unescaper.unescape(builder.takeText()));
      return true;
    };
    context_.archive.parse(part, {startElement, endElement});
  }

  void readStyles(const std::string& part) {
    bool isInCellStyles = false;
    const auto startElement = [&](const XmlElement& element) {
      const Index formatId = parseInteger(element["numFmtId"]).value_or(0);
      if (element.name() == "numFmt") context_.formats.defineFormat(formatId, element["formatCode"]);
      if (element.name() == "cellXfs") isInCellStyles = true;
      if (element.name() == "xf" && isInCellStyles) context_.formats.addStyle(formatId);
    };
    const auto endElement = [](std::string_view name, std::string_view) { return name != "cellXfs"; };
    context_.archive.parse(part, {startElement, endElement});
  }

  WorkbookContext context_;
  std::vector<SheetInfo> sheets_;
  std::vector<std::string> sheetParts_;
};

}  // namespace

std::unique_ptr<Workbook> openXlsx(const Source& source, const ProgressObserver& onProgress) {
  return std::make_unique<XlsxWorkbook>(source, onProgress);
}

}  // namespace gpscope
