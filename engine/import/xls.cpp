#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

#include "core/errors.hpp"
#include "import/biff_reader.hpp"
#include "import/cell_formats.hpp"
#include "import/string_decoder.hpp"
#include "import/workbook.hpp"

namespace gpscope {
namespace {

constexpr Index kMaxXlsColumnCount = 256;

/// An RK value is a 30-bit integer or the high 30 bits of a double, optionally times 100.
double decodeRk(std::uint32_t rk) {
  const bool isTimes100 = (rk & 1) != 0;
  const bool isInteger = (rk & 2) != 0;
  const double value =
      isInteger ? static_cast<std::int32_t>(rk) >> 2 : std::bit_cast<double>(std::uint64_t{rk & ~3U} << 32);
  return isTimes100 ? value / 100 : value;
}

std::string formatBooleanOrError(std::uint8_t value, bool isError) {
  if (!isError) return value != 0 ? "TRUE" : "FALSE";
  switch (value) {
    case 0x00: return "#NULL!";
    case 0x07: return "#DIV/0!";
    case 0x0F: return "#VALUE!";
    case 0x17: return "#REF!";
    case 0x1D: return "#NAME?";
    case 0x24: return "#NUM!";
    case 0x2A: return "#N/A";
    default: return "#ERROR!";
  }
}

/// Returns iconv's name for the value of a CODEPAGE record.
std::string getEncodingName(unsigned codePage) {
  switch (codePage) {
    case 367:
    case 1200:
    case 32769: return "CP1252";
    case 10000:
    case 32768: return "MACINTOSH";
    default: return fmt::format("CP{}", codePage);
  }
}

/// The content of the first substream, which all sheets share.
class WorkbookGlobals {
 public:
  WorkbookGlobals(std::string_view stream, const std::string& source)
      : source_(source), decoder_("UTF-16LE", source) {
    BiffReader reader(stream, source);
    readVersion(reader);
    for (BiffRecord type = reader.readRecordHeader(); type != BiffRecord::eof;
         type = reader.readRecordHeader())
      readRecord(type, reader);
  }

  /// Reads the string that follows a length field with the value `length`.
  std::string readString(BiffReader& reader, std::size_t length) const {
    return decoder_.decode(isBiff8_ ? reader.readUnicodeString(length) : reader.readBytes(length));
  }

  std::vector<SheetInfo> sheets;
  std::vector<std::size_t> sheetOffsets;
  std::vector<std::string> sharedStrings;
  CellFormats formats;
  /// Spreadsheet programs record the version of their calculation engine, and libraries do not.
  bool hasRecalcId = false;

 private:
  void readVersion(BiffReader& reader) {
    constexpr unsigned kBiff5 = 0x0500;
    constexpr unsigned kBiff8 = 0x0600;
    const unsigned version = reader.readRecordHeader() == BiffRecord::bof ? reader.readUint16() : 0;
    if (version != kBiff5 && version != kBiff8) reader.fail("it does not start as a BIFF5 or BIFF8 workbook");
    isBiff8_ = version == kBiff8;
    if (!isBiff8_) decoder_ = {"CP1252", source_};
  }

  void readRecord(BiffRecord type, BiffReader& reader) {
    switch (type) {
      case BiffRecord::filePass: throwEncryptedWorkbookError(source_);
      case BiffRecord::codePage:
        if (!isBiff8_) decoder_ = {getEncodingName(reader.readUint16()), source_};
        break;
      case BiffRecord::date1904: formats.setDateSystem1904(reader.readUint16() != 0); break;
      case BiffRecord::recalcId: hasRecalcId = true; break;
      case BiffRecord::format: readFormat(reader); break;
      case BiffRecord::xf:
        reader.readUint16();  // the font
        formats.addStyle(reader.readUint16());
        break;
      case BiffRecord::boundSheet: readSheetInfo(reader); break;
      case BiffRecord::sst: readSharedStrings(reader); break;
      default: break;
    }
  }

  void readFormat(BiffReader& reader) {
    const Index formatId = reader.readUint16();
    formats.defineFormat(formatId, readString(reader, isBiff8_ ? reader.readUint16() : reader.readUint8()));
  }

  void readSheetInfo(BiffReader& reader) {
    const std::size_t offset = reader.readUint32();
    const bool isHidden = (reader.readUint8() & 3) != 0;
    const bool isWorksheet = reader.readUint8() == 0;  // as opposed to a chart or macros
    if (!isWorksheet) return;
    sheets.push_back({readString(reader, reader.readUint8()), isHidden});
    sheetOffsets.push_back(offset);
  }

  void readSharedStrings(BiffReader& reader) {
    reader.readUint32();  // the number of references
    for (std::uint32_t count = reader.readUint32(); count > 0 && reader.hasData(); --count)
      sharedStrings.push_back(readString(reader, reader.readUint16()));
  }

  const std::string& source_;
  StringDecoder decoder_;
  bool isBiff8_ = true;
};

/// Parses the substream of one worksheet.
class SheetParser {
 public:
  SheetParser(BiffReader reader, const WorkbookGlobals& globals, const Workbook::CellVisitor& visitor)
      : reader_(reader), globals_(globals), visitor_(visitor) {}

  /// Returns the merged ranges.
  std::vector<CellRange> parse(const ProgressObserver& onProgress) && {
    constexpr Index kProgressInterval = 1 << 14;
    const auto totalSize = static_cast<double>(reader_.remainingStreamSize());
    if (reader_.readRecordHeader() != BiffRecord::bof)
      reader_.fail("a sheet does not start with a BOF record");
    // An embedded chart is a nested substream, with cell records of its own.
    for (Index depth = 1, recordCount = 1; depth > 0 && !isStopped_; ++recordCount) {
      const BiffRecord type = reader_.readRecordHeader();
      if (type == BiffRecord::bof) ++depth;
      if (type == BiffRecord::eof) --depth;
      if (depth == 1) readRecord(type);
      if (onProgress && recordCount % kProgressInterval == 0)
        onProgress(1 - static_cast<double>(reader_.remainingStreamSize()) / totalSize);
    }
    return std::move(mergedRanges_);
  }

 private:
  void readRecord(BiffRecord type) {
    switch (type) {
      case BiffRecord::number: return readCell(&SheetParser::readNumber);
      case BiffRecord::rk: return readCell(&SheetParser::readRk);
      case BiffRecord::label:
      case BiffRecord::rString: return readCell(&SheetParser::readLabel);
      case BiffRecord::labelSst: return readCell(&SheetParser::readSharedLabel);
      case BiffRecord::boolErr: return readCell(&SheetParser::readBooleanOrError);
      case BiffRecord::formula: return readCell(&SheetParser::readFormula);
      case BiffRecord::mulRk: return readMulRk();
      case BiffRecord::mergeCells: return readMergedRanges();
      default: return;
    }
  }

  using ValueReader = void (SheetParser::*)(SheetCell& cell, Index styleIndex);

  void readCell(ValueReader readValue) {
    const Index row = reader_.readUint16();
    emitCell(row, reader_.readUint16(), readValue);
  }

  void readMulRk() {
    constexpr std::size_t kCellSize = 6;
    const Index row = reader_.readUint16();
    for (Index column = reader_.readUint16(); reader_.remainingRecordSize() >= kCellSize && !isStopped_;
         ++column)
      emitCell(row, column, &SheetParser::readRk);
  }

  void emitCell(Index row, Index column, ValueReader readValue) {
    if (column >= kMaxXlsColumnCount) reader_.fail(fmt::format("column {} is out of range", column + 1));
    SheetCell cell{row, column};
    const Index styleIndex = reader_.readUint16();
    (this->*readValue)(cell, styleIndex);
    isStopped_ = !cell.isBlank() && !visitor_(cell);
  }

  void setNumber(SheetCell& cell, Index styleIndex, double value) const {
    const std::optional<std::string> dateOrTime = globals_.formats.formatDateOrTime(styleIndex, value);
    cell.isNumber = !dateOrTime;
    cell.text = dateOrTime ? *dateOrTime : fmt::format("{}", value);
  }

  void readNumber(SheetCell& cell, Index styleIndex) {
    setNumber(cell, styleIndex, std::bit_cast<double>(reader_.readUint64()));
  }

  void readRk(SheetCell& cell, Index styleIndex) {
    setNumber(cell, styleIndex, decodeRk(reader_.readUint32()));
  }

  void readLabel(SheetCell& cell, Index /*styleIndex*/) {
    cell.text = globals_.readString(reader_, reader_.readUint16());
  }

  void readSharedLabel(SheetCell& cell, Index /*styleIndex*/) {
    const std::size_t index = reader_.readUint32();
    if (index >= globals_.sharedStrings.size())
      reader_.fail(fmt::format("shared string {} does not exist", index));
    cell.text = globals_.sharedStrings[index];
  }

  void readBooleanOrError(SheetCell& cell, Index /*styleIndex*/) {
    const std::uint8_t value = reader_.readUint8();
    cell.text = formatBooleanOrError(value, reader_.readUint8() != 0);
  }

  // The result is a double, unless its high 16 bits are set. Then byte 0 is a type and byte 2 a value.
  void readFormula(SheetCell& cell, Index styleIndex) {
    enum class ResultType : std::uint8_t { string, boolean, error, emptyString };
    const std::uint64_t result = reader_.readUint64();
    const auto type = static_cast<ResultType>(result & 0xFF);
    const bool isNumber = result >> 48 != 0xFFFF;
    const bool isDefault = isNumber ? result == 0 : type == ResultType::emptyString;
    cell.formulaResult =
        isDefault && !globals_.hasRecalcId ? FormulaResult::possiblePlaceholder : FormulaResult::calculated;
    if (isNumber) {
      setNumber(cell, styleIndex, std::bit_cast<double>(result));
    } else if (type == ResultType::string) {
      readStringResult(cell);
    } else if (type != ResultType::emptyString) {
      cell.text = formatBooleanOrError(result >> 16 & 0xFF, type != ResultType::boolean);
    }
  }

  /// The STRING record follows the FORMULA record and any records that define the formula.
  void readStringResult(SheetCell& cell) const {
    constexpr std::array kDefinitions{BiffRecord::sharedFormula, BiffRecord::array, BiffRecord::table,
                                      BiffRecord::continuation};
    BiffReader lookahead = reader_;
    BiffRecord type = lookahead.readRecordHeader();
    while (std::ranges::contains(kDefinitions, type)) type = lookahead.readRecordHeader();
    if (type == BiffRecord::string) {
      cell.text = globals_.readString(lookahead, lookahead.readUint16());
    } else {
      cell.formulaResult = FormulaResult::absent;
    }
  }

  void readMergedRanges() {
    const auto readRange = [this] {
      const Index first = reader_.readUint16();
      return Range{first, reader_.readUint16() + 1};
    };
    for (int count = reader_.readUint16(); count > 0; --count) {
      const Range rowRange = readRange();
      mergedRanges_.push_back({rowRange, readRange()});
    }
  }

  BiffReader reader_;
  const WorkbookGlobals& globals_;
  const Workbook::CellVisitor& visitor_;
  std::vector<CellRange> mergedRanges_;
  bool isStopped_ = false;
};

class XlsWorkbook : public Workbook {
 public:
  XlsWorkbook(std::string stream, std::string source, ProgressObserver onProgress)
      : stream_(std::move(stream)),
        source_(std::move(source)),
        onProgress_(std::move(onProgress)),
        globals_(stream_, source_),
        boundaries_{stream_.size()} {
    for (const std::size_t offset : globals_.sheetOffsets) {
      if (offset > stream_.size() || !boundaries_.insert(offset).second)
        throw InputError(fmt::format("{} is damaged: the sheet offset {} is invalid.", source_, offset));
    }
  }

  std::span<const SheetInfo> getSheets() const override { return globals_.sheets; }

  std::vector<CellRange> visitCells(Index sheetIndex, const CellVisitor& visitor) override {
    const std::size_t begin = globals_.sheetOffsets[sheetIndex];
    const std::size_t end = *boundaries_.upper_bound(begin);
    const BiffReader reader(std::string_view(stream_).substr(begin, end - begin), source_);
    return SheetParser(reader, globals_, visitor).parse(onProgress_);
  }

 private:
  std::string stream_;
  std::string source_;
  ProgressObserver onProgress_;
  WorkbookGlobals globals_;
  /// The sheets' offsets and the stream's size. Sheets cannot overlap, so parsing them all takes linear time.
  std::set<std::size_t> boundaries_;
};

}  // namespace

std::unique_ptr<Workbook> openXls(std::string stream, const std::string& source,
                                  const ProgressObserver& onProgress) {
  return std::make_unique<XlsWorkbook>(std::move(stream), source, onProgress);
}

}  // namespace gpscope
