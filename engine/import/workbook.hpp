#pragma once

#include "import/read_request.hpp"

namespace gpscope {

/// What the file stores as the result of a cell's formula.
enum class FormulaResult : std::uint8_t {
  notFormula,
  calculated,
  /// Zero or empty text in a workbook that no spreadsheet program has calculated. Libraries that write
  /// workbooks store these values by default.
  possiblePlaceholder,
  absent
};

/// Numbers have a decimal point, dates and times are ISO 8601, and errors are codes such as `#N/A`.
struct SheetCell {
  Index row = 0;     ///< zero-based
  Index column = 0;  ///< zero-based
  std::string text{};
  bool isNumber = false;
  FormulaResult formulaResult = FormulaResult::notFormula;

  bool isBlank() const;
};

struct CellRange {
  Range rowRange;
  Range columnRange;
};

struct SheetInfo {
  std::string name;
  bool isHidden = false;
};

/// A spreadsheet file. Every failure throws InputError.
class Workbook {
 public:
  /// Returns whether to continue.
  using CellVisitor = std::function<bool(const SheetCell&)>;

  Workbook() = default;
  Workbook(const Workbook&) = delete;
  Workbook& operator=(const Workbook&) = delete;
  virtual ~Workbook() = default;

  virtual std::span<const SheetInfo> getSheets() const = 0;
  /// Calls `visitor` on the cells that are not blank, in file order. Returns the sheet's merged ranges.
  virtual std::vector<CellRange> visitCells(Index sheetIndex, const CellVisitor& visitor) = 0;
};

std::unique_ptr<Workbook> openXlsx(const Source& source, const ProgressObserver& onProgress);
/// `stream` is the BIFF5 or BIFF8 record stream of an .xls file, without the compound file around it.
std::unique_ptr<Workbook> openXls(std::string stream, const std::string& source,
                                  const ProgressObserver& onProgress);

[[noreturn]] void throwEncryptedWorkbookError(const std::string& source);

/// Reads the sheet that the options specify, or else the first visible one with content, by the rules of
/// delimited text. Throws InputError.
Table readSheet(Workbook& workbook, const std::string& source, ReadRequest request);

/// Returns the index in `names` of `reference`, which is a name or a one-based number. Throws InputError, in
/// which `noun` says what the names refer to.
Index resolveSheetOption(std::span<const std::string> names, std::string_view reference,
                         const std::string& source, std::string_view noun);

}  // namespace gpscope
